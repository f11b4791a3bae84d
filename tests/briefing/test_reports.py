from recall_memory.base.config import Config
from support.turns import digest, edit, event, passed, section, turn

WORKAROUND = "Added a sleep of two seconds before the upload starts."
LAST = "Rename the settings page", edit("settings.html"), "The page is now called Preferences."


def test_a_report_stands_until_its_files_are_changed_again():
    first = turn("Fix the flaky upload", edit("upload.py"), WORKAROUND)
    assert WORKAROUND in section(digest(first, turn(*LAST)), "Done")
    again = turn("Not good", edit("upload.py"), "It waits for the lock.")
    assert WORKAROUND not in digest(first, again, turn(*LAST))


def test_only_the_latest_word_on_a_subject_stands():
    first = turn("Was ist das Limit?", "Das Upload-Limit beträgt zehn Megabyte pro Datei.")
    again = turn("Sicher?", "Das Upload-Limit beträgt fünfzig Megabyte pro Datei.")
    assert "zehn" in digest(first, turn(*LAST))
    text = digest(first, again, turn(*LAST))
    assert "fünfzig" in text
    assert "zehn" not in text


def test_a_diagnosis_goes_once_it_is_acted_on():
    diagnosis = "The bug is an unescaped quote in the query builder."
    first = turn("Search returns nothing", event("read", "query.py"), diagnosis)
    assert diagnosis in digest(first)
    assert diagnosis not in digest(first, turn("fix it", edit("query.py"), "Done."))


def test_an_offer_is_open_only_while_it_is_the_last_word():
    offer = "Want me to add a retry around the upload?"
    first = turn("Why does the upload fail?", f"The link drops packets. {offer}")
    assert offer in section(digest(first), "Next steps")
    assert "Next steps" not in digest(first, turn("yes", edit("upload.py")))
    assert offer not in digest(first, turn("yes", edit("upload.py"), "Added."), turn(*LAST))


def test_narration_is_left_out():
    text = digest(turn("Fix the parser", "Let me look at the lexer.", edit("a.py"), "It compiles."))
    assert "lexer" not in text
    assert "It compiles." in section(text, "Where it left off")


def test_an_interrupted_turn_says_so():
    text = digest(turn("Fix the parser", "Now the lexer.", passed("ls"), event("interrupt")))
    assert "Stopped in mid-turn, after saying: Now the lexer." in text


def test_a_turn_stopped_before_any_reply_does_not_read_as_finished():
    done = turn("Add an index", edit("a.sql"), "Index added.")
    stopped = turn("Run the slow job", event("interrupt"), event("command", "job", "", "stopped"))
    text = digest(done, stopped)
    assert section(text, "Where it left off").endswith(
        f"- The last turn was stopped before any reply, at `job`. [{stopped.ref}]"
    )


ANSWERS = [
    "Invoices are numbered per calendar year.",
    "Refunds travel through the original gateway.",
    "Taxes come from a nightly rate table.",
    "Coupons expire after ninety days.",
]


def discussion():
    return [*(turn("tell me more", answer) for answer in ANSWERS), turn("thanks", "Bye for now.")]


def test_the_summary_keeps_its_number_of_sentences_in_their_order():
    def summary(count):
        text = section(digest(*discussion(), config=Config(summary_sentences=count)), "Summary")
        return [line[2:].rpartition(" [")[0] for line in text.splitlines()]

    assert summary(8) == ANSWERS
    assert len(summary(2)) == 2
    assert summary(0) == []


def test_the_oldest_text_is_dropped_past_max_input_chars():
    text = digest(*discussion(), config=Config(max_input_chars=45))
    assert [answer for answer in ANSWERS if answer in text] == ANSWERS[-1:]


def test_of_two_statements_in_the_same_place_the_more_central_is_chosen():
    aside = "The office plant was watered on Tuesday morning."
    central = "The retry queue stores failed webhook deliveries."
    related = [
        "Each webhook is signed before the first attempt.",
        "Operators can drain the retry queue by hand.",
        "Failed deliveries appear in the audit trail.",
    ]
    turns = [
        turn("Look into the next item on the list", reply)
        for reply in ("\n\n".join(["Here is more.", *related]), central, aside, "That is all.")
    ]
    summary = section(digest(*turns, config=Config(summary_sentences=1)), "Summary")
    assert summary.startswith(f"- {central}")
