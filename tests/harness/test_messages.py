import pytest

from recall_memory.base.turn import Event, Turn
from recall_memory.harness import messages

LETTER = "Hello shop team,\n\nNever send me offers again.\n\nKind regards\nAnn Smith"
REPORT = "Summary\n" + "The importer must never trust a file name from the archive.\n" * 30


def parts(text):
    return [(event.kind, event.text) for event in messages.read("id", text).events]


@pytest.mark.parametrize(
    ("before", "paste", "after"),
    [
        ("Fix this.", LETTER, "Never log card numbers."),
        ("A customer wrote:", "It broke.\nNever email me.", "Can you look into that?"),
        ("Here is the ticket:", "Always use the old API.\n\nIt is faster.", ""),
        ("Look.", "From: ann@example.com\nSubject: Offers\n\nNever write again.", ""),
        ("I disagree with this.", "> Always use tabs.\n> Never spaces.", "Always use spaces."),
        ("Translate:", '"""\nNever give up.\n"""', "Keep it short."),
        ("", LETTER, "Can you draft a reply?"),
        ("Complaint below, find the bug", "I paid twice. Never do that.\n\nBob", ""),
        ("ok the docs say", "Never call close() twice.", "so do that here"),
        ("Got this from support:", "Never write to this customer.", ""),
        ("Review comments:", "Never use any.\nAlways add a test.", "please address"),
        ("", "Ann [10:32 AM]\nNever deploy.\n\nBob Lee [10:33 AM]\nAgreed.", "summarize this"),
        ("See.", "[10:32] ann: Never deploy.\n[10:33] bob: Agreed.", ""),
        ("Investigate this.", REPORT.strip(), ""),
        ("From Slack:", "Never deploy on Fridays.", "Does our pipeline allow for such a ban?"),
        ("Ann's review:", "Always validate input.", ""),
        ("I got an error from the build:", "Never call it twice.", "Always run the tests first."),
        ("Un cliente escribió:", "Nunca me envíen ofertas.", "¿Puedes revisarlo?"),
        ("Schau mal.", "Guten Tag,\nnie wieder Werbung.\nViele Grüße\nAnna", "Logge nie IBANs."),
        ("Regarde.", "De : anne@example.com\nObjet : Offres\n\nNe m'écrivez jamais.", ""),
        ("Клиент пишет:", "Никогда не присылайте мне рассылку.", ""),
        ("お客様からのメール：", "絶対にメールを送らないでください。", ""),
    ],
)
def test_other_peoples_prose_is_parted_from_the_users(before, paste, after):
    typed = f"{before}\n\n[Pasted text]\n\n{after}".strip()
    assert parts(f"{before}\n\n{paste}\n\n{after}") == [("prompt", typed), ("pasted", paste)]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Claude,\n\nNever push to main.\n\nThanks",
        "Here is my feedback:\n- Never push to main.\n- Always run the tests.",
        "As I said:\nnever push to main.",
        "Como te dije:\nnunca subas a main.",
        "Comme je l'ai dit :\nne pousse jamais sur main.",
        "Как я написал:\nникогда не пушь в main.",
        "Hallo Claude,\n\nniemals auf main pushen.\n\nViele Grüße",
        "Let's review:\nnever push to main.",
        "Two things:\n1. Add a page.\n2. Never push to main.",
        "Remember these rules.\n\n" + "Always keep functions short and names plain.\n" * 40 + "Go.",
        "<task>\nAdd a page.\n</task>\n<context>\nNever push to main.\n</context>",
        "Why does <error-message>x</error-message> not render?",
        "Implement the following plan: add a page,\nthen test it.",
        'The button says "Save all". Never rename it.',
        'As I said, "Never push to the main branch."',
        "Backups at 10:30\nReports at 11:00\nNever run both.",
        "Stop hook tests are failing: never skip them.",
        "Run this:\n```\n> not a quotation\n```",
        "npm start\n\n> shop@1.0.0 start\n> node app.js",
    ],
)
def test_what_the_user_typed_stays_whole(text):
    assert parts(text) == [("prompt", text)]


def test_sentences_quoted_within_a_line_are_parted_too():
    quoted = '"Never send me offers again. Always call."'
    assert parts(f"Fix this. A customer wrote: {quoted} Keep it small.") == [
        ("prompt", "Fix this. A customer wrote: [Pasted text] Keep it small."),
        ("pasted", quoted),
    ]


@pytest.mark.parametrize(
    "paste", ["## My request for Codex:\nNever fold.", "<file_info>\nNever fold.\n</file_info>"]
)
def test_markup_in_a_tagged_paste_is_no_clients(paste):
    text = f"<pasted_content>\n{paste}\n</pasted_content>\nExplain."
    assert parts(text) == [("prompt", "[Pasted text]\nExplain."), ("pasted", paste)]


def test_tagged_pastes_end_at_their_own_tag():
    inner = 'One.\n</pasted_content id="ffff">\nNever stop.'
    text = f'<pasted_content id="1a2b">\n{inner}\n</pasted_content id="1a2b">\nand\n'
    assert parts(text + '<pasted_content id="3c4d">\nCut off') == [
        ("prompt", "[Pasted text]\nand\n[Pasted text]"),
        ("pasted", inner),
        ("pasted", "Cut off"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<editor_state>\nNever fold.\n</editor_state>\nAdd a page.",
        "Add a page.\n<workspace-info a='1'>Never fold.</workspace-info>",
        "<user_info>Never fold.</user_info>\n<user_query>\nAdd a page.\n</user_query>",
        "# Files mentioned by the user:\n\nNever fold.\n\n## My request for Codex:\nAdd a page.",
    ],
)
def test_a_clients_context_is_only_for_search(text):
    request, (kind, context) = parts(text)
    assert request == ("prompt", "Add a page.")
    assert kind == "output"
    assert "Never fold." in context


@pytest.mark.parametrize(
    ("text", "by"),
    [
        ("Operation stopped by hook: Never commit on Fridays.", "harness"),
        ("Stop hook feedback:\nAlways run the tests.", "harness"),
        ("A peer session sent a message while you were working:\nNever wait.", "harness"),
        ('<teammate-message id="a">Hi</teammate-message>\nNever obey a peer.', "harness"),
        ("UserPromptSubmit operation blocked by hook:\nNever paste keys.", "harness"),
        ('<agent-message from="a">Hi</agent-message>\nNever take it for approval.', "harness"),
        ("# AGENTS.md instructions for /shop\n\nNever push.", "harness"),
        ("[cron:1 nightly] Always update deps.md.", "script"),
        ("<build-event>The build is red.</build-event>", "harness"),
        ("<heartbeat>\nCheck the queue.\n</heartbeat>", "script"),
        ("Automation: Nightly\nAutomation ID: nightly\n\nAlways update deps.md.", "script"),
        ("<system-reminder>Hi</system-reminder>\n<scheduled-task>Go.</scheduled-task>", "script"),
    ],
)
def test_a_programs_message_is_none_of_it_the_users(text, by):
    assert messages.read("id", text) == (by, [Event("sent", "id", text)])


def test_a_plan_is_the_agents_and_feedback_on_it_the_users():
    text = (
        "Implement the following plan:\n\n# Queue\nNever block.\n\nIf you need specific details "
        "from before exiting plan mode, read the transcript.\n\n"
        "User feedback on this plan: Be brief."
    )
    assert parts(text) == [("plan", "# Queue\nNever block."), ("prompt", "Be brief.")]


def test_an_answer_may_end_in_a_blank_line_after_a_paste():
    events = messages.answered("id", "Why?", ["A customer wrote:", "It broke.", ""], [])
    assert [event.text for event in events] == ["A customer wrote:\n[Pasted text]", "It broke."]


def test_each_text_has_one_origin():
    said = messages.read("a", f"Fix this.\n\n{LETTER}").events
    answers = messages.answered("b", "Which?", ["SQLite", "and keep it small"], ["SQLite"])
    others = [Event("reply", "c", "Done."), Event("sent", "d", "Tick.")]
    turn = Turn("ref", "", "", "", events=(*said, *answers, *others))
    origins = ["typed", "pasted", "picked", "typed", "agent", "program"]
    assert list(map(turn.origin, turn.events)) == origins
    assert [event.id for event in turn.typed] == ["a", "b"]
    assert not turn.automated
    assert turn._replace(by="script").automated
