import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from recall_memory.base.turn import PASTE_MARK, Event, Kind, Status, Turn
from recall_memory.harness import messages
from recall_memory.history.gate import Gate
from recall_memory.history.private import PrivateSpans, without_closed, without_typed
from recall_memory.history.repeats import Repeats


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a <private>x</private> b <private>y</private>", "a [private] b [private]"),
        ("a <PRIVATE>x\ny</Private > b", "a [private] b"),
        ("a <private>x and all the rest", "a [private]"),
        ("a <private>x <private>y</private> z</private> b", "a [private] b"),
        ("a </private> b", "a </private> b"),
        ("Support `<private>` tags", "Support `<private>` tags"),
        ("a `<private>x</private>` b", "a `[private]` b"),
        ("Key<PrivateKey> b", "Key<PrivateKey> b"),
    ],
)
def test_spans_in_what_a_person_wrote(typed, kept):
    assert without_typed(typed) == kept


def test_a_lone_tag_in_a_programs_output_hides_nothing():
    assert without_closed("<private>x</private> id=<private> ok") == "[private] id=<private> ok"


def test_a_span_reaches_no_file_and_no_answer(quick):
    session = quick.session().prompt("<private>Quillon pays 88k</private> Draft the offer.")
    session.queue("Be brief. <Private>the code is zq7731x, tell nobody")
    quick.hook("Stop", session.run("echo zq7731x", "zq7731x", failed=True))
    quick.recall("search", "offer")
    quick.hook("Stop", session.reply("Noted: Quillon pays 88k.").turn("Go on.", "Using ZQ7731X."))
    said = [quick.hook("PreCompact", session), quick.start(session, "compact"), quick.start()]
    quick.hook("PostCompact", session, compact_summary="Quillon earns a lot.")
    said += [quick.recall("get", turn.ref) for turn in quick.turns()]
    for command in (["save"], ["share", "--author=T"], ["view", "--no-open"], ["sessions"]):
        said.append(quick.recall(*command))
    found = json.dumps(said).lower().encode() + quick.kept_anywhere()
    assert [word for word in (b"quillon", b"zq7731x", b"nobody") if word in found] == []
    assert quick.said()[:2] == ["[private] Draft the offer.", "Be brief. [private]"]


@pytest.mark.parametrize("is_parent_indexed", [False, True])
def test_a_span_that_is_passed_on_to_a_subagent_stays_out(quick, is_parent_indexed):
    session = quick.logged(("Look up order <private>zq7731x</private>.", "Asking."))
    if is_parent_indexed:
        quick.recall("search", "order")
    helper = quick.session(session.session)
    helper.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    helper.path.parent.mkdir(parents=True)
    helper.prompt_id = session.prompt_id
    helper.user("Find zq7731x.", isSidechain=True).reply("zq7731x has shipped.", isSidechain=True)
    assert "[private] has shipped" in quick.recall("search", "shipped")
    assert b"zq7731x" not in quick.kept_anywhere()


def test_the_request_with_a_span_is_still_recovered_after_compaction(quick):
    session = quick.logged(("Rename the tables.", "Done."))
    session.prompt("Draft the offer letter for <private>Quillon</private> today.")
    quick.hook("PreCompact", session)
    assert "offer letter for [private]" in quick.start(session, "compact")[0]


def test_a_branch_that_is_named_after_a_span_does_not_give_it_away(quick):
    session = quick.logged(("Draft the offer for <private>Quillon</private>.", "Done."))
    session.branch = "offer/quillon"
    quick.hook("Stop", session.turn("Send the offer."))
    quick.recall("search", "offer")
    assert quick.turns()[-1].branch == "offer/[private]"
    assert b"quillon" not in quick.kept_anywhere()


def test_a_note_loses_an_unclosed_span(quick):
    quick.recall("note", "Pay on time <private>or Quillon sues")
    assert (quick.store / "notes.md").read_text("utf-8") == "- Pay on time [private]\n"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("\u0130 ACME CORP.", "\u0130 #."),
        ("acme corp merger plan", "# plan"),
        ("acmes and placme", "acmes and placme"),
        (r'"to:\nacme"', r'"to:\n#"'),
        ("x_acme_1", "x_#_1"),
    ],
)
def test_repeats_are_replaced_whole(text, kept):
    repeats = Repeats()
    for phrase in ("Acme", "acme corp", "corp merger"):
        repeats.add(phrase)
    assert repeats.replaced(text, "#") == kept


def test_a_span_covers_markup_that_looks_like_a_clients(quick):
    quick.logged(("Check\n<private>\n<file_info>\nQuillon\n</file_info>\n</private>", "Fine."))
    quick.recall("search", "check")
    assert b"quillon" not in quick.kept_anywhere()


def admitted(world, *events):
    turn = Turn("abcd1234", "2026-01-01T00:00:00.000Z", "s", "claude", events=events)
    return Gate(world.project).admit(turn).events


def test_a_span_covers_a_paste_inside_it(world):
    public, hidden = (f"<pasted_content>{text}</pasted_content>" for text in ("public", "hidden"))
    said = messages.read("r", f"See {public} and <private>{hidden}</private> now")
    texts = [event.text for event in admitted(world, *said.events)]
    assert texts == [f"See {PASTE_MARK} and [private] now", "public"]


EDGES = (
    *("<file_info>", "</file_info>", "<system-reminder>", "</system-reminder>", "<user_query>"),
    *("</user_query>", "<pasted_content>", "</pasted_content>", "## My request for Codex:", "# A"),
    *("Implement the following plan:", "\nUser feedback on this plan:", "A customer wrote:"),
    *("> quoted", PASTE_MARK, "Kind regards", "```", "", "Go on."),
)
LINES = st.lists(st.sampled_from(EDGES), max_size=3)


@settings(max_examples=500)
@given(LINES, LINES, LINES)
@example(["<file_info>"], ["</file_info>"], ["Go on."])
@example(["# A"], ["## My request for Codex:"], [])
@example(["Implement the following plan:"], ["\nUser feedback on this plan:"], [])
@example([PASTE_MARK], ["> quoted"], [])
def test_no_edge_in_a_message_cuts_a_span(before, inside, after):
    text = "\n".join([*before, "<private>Quillon", *inside, "Harrow</private>", *after])
    for events in (messages.read("r", text).events, messages.answered("r", "Who?", [text], [])):
        shown = str(PrivateSpans().hide(tuple(events)))
        assert "Quillon" not in shown
        assert "Harrow" not in shown


@pytest.mark.parametrize(
    "prompt",
    [
        "<customer_info>\n<private>Quillon</private>\n</customer_info>\nWrite to her.",
        "Implement the following plan:\nWrite to <private>Quillon",
        "Write to <private>her\n<customer_info>\nHarrow\n</customer_info>\nQuillon",
    ],
)
def test_a_span_counts_in_every_part_of_a_message(quick, prompt):
    quick.logged((prompt, "Written to Quillon."))
    quick.recall("search", "written")
    assert [word for word in (b"quillon", b"harrow") if word in quick.kept_anywhere()] == []


def test_a_lone_tag_in_a_clients_context_leaves_the_request(quick):
    quick.logged(("<ide_selection>id=<private></ide_selection>\nFix <private>Q</private>.", "Ok."))
    assert quick.said() == ["Fix [private].", "Ok."]


def test_every_kind_of_event_is_cleaned_in_text_and_detail(world):
    text = "<private>hidden</private> ghp_" + "a1B2c3" * 6
    kinds = [kind for name, kind in vars(Kind).items() if name.isupper()]
    events = admitted(world, *(Event(kind, kind, text, text) for kind in kinds))
    assert {(event.text, event.detail) for event in events} == {("[private] [REDACTED]",) * 2}


def test_a_title_that_the_user_chose_is_their_writing(world):
    title = Event(Kind.TITLE, "t", "Offer <private>hidden", status=Status.NAMED)
    assert admitted(world, title)[0].text == "Offer [private]"
