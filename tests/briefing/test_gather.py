import pytest

from recall_memory.briefing.gather import CACHE, gather, rule_refs
from recall_memory.briefing.sessions import is_real_work
from recall_memory.history.log import Log
from support.turns import digest, edit, event, turn

RULE = "Never log card numbers."


@pytest.fixture
def store(world):
    return world.project.store


def logged(store, *turns):
    with store.lock():
        Log(store).append(turns)
    return turns


def busy_month(store):
    days = [turn(f"Build page {n} of the shop", edit("a.py"), session=f"s{n}") for n in range(30)]
    return logged(store, *days)


def test_an_old_rule_and_decision_are_gathered_without_the_sessions_between(store):
    old = logged(store, turn(RULE), turn("We'll use SQLite for storage.", session="two"))
    busy_month(store)
    turns = gather(Log(store), "main")
    assert {t.ref for t in old} <= {t.ref for t in turns}
    assert len(turns) < 10
    assert digest(*turns, branch="main") == digest(*Log(store).all_turns(), branch="main")


def test_a_rule_too_old_to_be_shown_still_overturns_a_choice(store):
    logged(store, turn("Let's use Redis for the queue."))
    logged(store, turn("Don't use Redis for the queue.", session="two"))
    logged(store, *(turn(f"Don't touch the part{n} folder.", session=f"r{n}") for n in range(30)))
    busy_month(store)
    assert "Redis" not in digest(*gather(Log(store), "main"))


@pytest.mark.parametrize(
    "news", [[(RULE, "s29")], [("Build the cart", "s28"), ("Build the till", "s29")]]
)
def test_a_new_rule_or_a_second_growing_session_is_written_down(store, news):
    busy_month(store)
    gather(Log(store), "main")
    logged(store, *(turn(prompt, session=session) for prompt, session in news))
    gather(Log(store), "main")
    assert store.load(CACHE)["position"] == Log(store).position()


def test_a_session_that_only_grows_is_seen_without_a_write(store):
    busy_month(store)
    gather(Log(store), "main")
    before = store.read(CACHE)
    for page in ("cart", "till"):
        (new,) = logged(store, turn(f"Build the {page}", edit("a.py"), session="s29"))
        assert new.ref in [t.ref for t in gather(Log(store), "main")]
    assert store.read(CACHE) == before


def test_this_branchs_work_is_found_however_old(store):
    (old,) = logged(store, turn("Port the cart to Vue", edit("cart.vue"), branch="vue"))
    busy_month(store)
    assert old.ref in [t.ref for t in gather(Log(store), "vue")]


def test_the_cache_follows_the_log_and_holds_no_text(store):
    (given,) = logged(store, turn(RULE))
    assert rule_refs(Log(store)) == [given.ref]
    assert "card" not in store.read(CACHE)
    (withdrawn,) = logged(store, turn("You can log card numbers now.", session="two"))
    assert rule_refs(Log(store)) == []
    logged(store, withdrawn._replace(events=(event("undone"),)))
    assert rule_refs(Log(store)) == [given.ref]


def test_a_rule_added_to_a_logged_turn_is_seen(store):
    (first,) = logged(store, turn("Actually, start with the cart instead."))
    assert rule_refs(Log(store)) == []
    logged(store, first._replace(events=(event("prompt", RULE),)))
    assert rule_refs(Log(store)) == [first.ref]


def test_unchanged_sessions_are_not_read_again(store, monkeypatch):
    busy_month(store)
    rule_refs(Log(store))
    (new,) = logged(store, turn(RULE, session="new"))
    log, read = Log(store), set()
    turns = log.turns

    def recording(*arguments):
        found = turns(*arguments)
        read.update(t.ref for t in found)
        return found

    monkeypatch.setattr(log, "turns", recording)
    assert rule_refs(log) == [new.ref]
    assert read == {new.ref}


def test_a_log_that_was_edited_or_rotated_is_surveyed_again(store, world):
    (given,) = logged(store, turn(RULE))
    assert rule_refs(Log(store)) == [given.ref]
    path = world.store / "history.md"
    original = path.read_bytes()
    path.write_bytes(original.replace(RULE.encode(), b"Hello."))
    assert rule_refs(Log(store)) == []
    (world.store / "history-1.md").write_bytes(original)
    path.unlink()
    assert rule_refs(Log(store)) == [given.ref]


def test_a_read_only_log_gets_no_cache(store):
    logged(store, turn(RULE))
    assert len(gather(Log(store, read_only=True), "")) == 1
    assert not store.exists(CACHE)


def test_an_empty_log_gives_nothing(store):
    assert gather(Log(store), "main") == []


def test_real_work_is_a_persons_and_more_than_a_question():
    assert is_real_work([turn("Fix it", edit("a.py"))])
    assert is_real_work([turn("Compare the two queue designs.", "Done.") for _ in range(3)])
    assert is_real_work([turn("How are refunds sent to banks?", "By file.") for _ in range(6)])
    assert not is_real_work([turn("What port does Redis use?", "6379.") for _ in range(3)])
    assert not is_real_work(list(map(turn, ["what port does redis use?", "and pg?", "thanks"])))
    assert not is_real_work([turn("Why?", "Because.")])
    assert not is_real_work([turn("Fix it", edit("a.py"), by="script")])
    assert not is_real_work([turn("Fix it", edit("a.py"), event("undone"))])
