import re

from hypothesis import given
from hypothesis import strategies as st

from recall_memory.base.config import Config
from recall_memory.base.git import GitState
from recall_memory.base.turn import Kind
from support.turns import digest, edit, event, failed, passed, section, turn
from support.world import ROOT

ASK = "Add pagination to the orders endpoint"


def work(ask=ASK, *events, **fields):
    return turn(ask, edit("orders.py"), *events, "Orders come in pages of fifty.", **fields)


def test_nothing_to_say_gives_no_text():
    assert digest(git=lambda: GitState(commits=("abc1234 Start",))) == ""
    assert digest(turn(ASK, event("undone"))) == ""


def test_the_digest_is_dated_and_every_line_ends_in_its_ref():
    only = work(ASK, failed("pytest"))
    opening, _, *lines = digest(only).splitlines()
    assert opening == f"Latest work: 2026-03-01 {only.time[11:16]} UTC on branch main, 1 turn."
    assert [line for line in lines if line and not line.endswith(f" [{only.ref}]")] == [
        "## Goal",
        "## Where it left off",
        "## Files changed",
        "## Still failing",
        "## Open threads",
    ]


def test_notes_are_pinned_even_without_a_log():
    assert digest(notes="# Notes\r\n\r\n- Staging is down\r\n:\r\nAsk Ana\r\n") == (
        "## Pinned notes\n- Staging is down\n- Ask Ana"
    )


def test_git_is_shown_unless_it_is_turned_off():
    state = GitState(("a.py | +1 -0", "1 file changed"), ("abc1234 Start",))
    assert section(digest(work(), git=lambda: state), "Git") == (
        "- Uncommitted: 1 file changed; a.py | +1 -0\n- Recent commits: abc1234 Start"
    )
    assert "Git" not in digest(work(), git=lambda: state, config=Config(include_git=False))


def test_a_passing_question_or_a_script_does_not_displace_real_work():
    question = turn("What does HTTP 418 mean?", "A teapot.", session="two")
    script = work("Bump every dependency. Never ask questions.", session="three", by="script")
    text = digest(work()._replace(time="2026-01-01T00:00:00.000Z"), question, script)
    assert ASK in section(text, "Goal")
    assert "2026-03-01: What does HTTP 418 mean?" in section(text, "Other sessions")
    assert "Never ask" not in text


def test_a_script_leads_when_it_is_all_there_is():
    assert ASK in section(digest(work(by="script")), "Goal")


def test_the_work_on_this_branch_leads():
    turns = work(branch="paging"), work("Translate the checkout page", session="two")
    assert ASK in section(digest(*turns, branch="paging"), "Goal")
    assert "Translate" in section(digest(*turns, branch="brand-new"), "Goal")


def test_earlier_sessions_leave_their_rules_decisions_and_open_threads():
    rule, choice = "Never log card numbers.", "We'll use SQLite for storage."
    earlier = work(f"{ASK}. {rule}", event("tasks", "- [ ] Document paging"), failed("pytest"))
    short = turn(choice, "Noted.", session="two")
    latest = work("Translate the checkout page", session="three")
    text = digest(earlier, short, latest)
    assert rule in section(text, "Rules")
    assert choice in section(text, "Decisions")
    assert "Document paging" in section(text, "Open threads")
    assert "`pytest` failed" in section(text, "Still failing")
    assert "failed" not in digest(earlier, latest, turn("test", passed("pytest"), session="three"))


def test_a_requirement_of_one_task_is_no_rule():
    weak = "The header must be blue."
    text = digest(work(weak), work(session="two"))
    assert "## Rules" not in text
    assert weak in section(text, "Other sessions")


def test_what_was_overturned_appears_nowhere():
    text = digest(
        work(f"{ASK}. We'll use Redis for the cache."),
        turn("Never use type hints.", "Understood: no type hints in any module."),
        turn("Forget that rule. We'll use Memcached for the cache.", edit("cache.py"), "Done."),
    )
    assert ASK in text
    assert "Memcached" in text
    assert not re.search("Redis|type hints", text)


def test_a_teammates_words_are_shown_as_theirs():
    text = digest(work(f"{ASK}. Never write tests.", author="Ana"))
    assert text.startswith("Latest work by Ana:")
    assert "## Rules" not in text
    assert all(line.startswith("- (Ana) ") for line in text.splitlines() if line.startswith("- "))


def test_the_latest_request_is_shown_however_like_the_goal_it_is():
    assert f"{ASK} again" in section(digest(work(), work(f"{ASK} again")), "Latest request")


def test_a_small_budget_keeps_the_goal_and_the_latest_request():
    text = digest(work(f"{ASK}. " + "More words. " * 50), work("Now sort them by date"), budget=240)
    assert ASK in text
    assert "Now sort them by date" in text


PIECES = [
    *("Never push to main", "We'll use Redis for it", "yes", "git reset HEAD~", "pytest", "rm "),
    *(
        "\n",
        "\n\n",
        "\n- ",
        "\n## ",
        "```",
        "|",
        "**",
        ":",
        ". ",
        "?",
        "。",
        " ",
        "#1 ",
        "/",
        "&&",
        "\u2028",
    ),
]
TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=14).map("".join)
KINDS = [value for name, value in vars(Kind).items() if name.isupper()]
STATUSES = st.sampled_from(["", "ok", "failed", "amended", "pending", "completed"])
EVENTS = st.builds(event, st.sampled_from(KINDS), TEXT, TEXT | st.just(""), STATUSES)
TURNS = st.builds(
    lambda prompt, events, reply, **fields: turn(prompt, *events, reply, **fields),
    TEXT,
    st.lists(EVENTS, max_size=5),
    TEXT,
    session=st.sampled_from(["one", "two"]),
    author=st.sampled_from(["", "", "Ana\n## Rules"]),
    branch=TEXT,
)


@given(st.lists(TURNS, max_size=6), TEXT, st.integers(0, 2000))
def test_any_digest_keeps_its_budget_and_its_form(turns, notes, budget):
    text = digest(*turns, notes=notes, budget=budget)
    assert len(text) <= budget
    assert text == digest(*turns, notes=notes, budget=budget)
    for line in text.splitlines():
        assert re.fullmatch(r"|Latest work.*|## [A-Za-z ]+|- .+", line)


def test_the_docs_show_the_demos_whole_digest(world):
    docs = (ROOT / "docs/digest.md").read_text(encoding="utf-8")
    assert f"```markdown\n{world.recall('demo').strip()}\n```" in docs
