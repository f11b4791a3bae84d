"""The checkpoint may save time, and must change no answer."""

import itertools
import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recall_memory.base import clock
from recall_memory.base.store import CHECKPOINTS
from recall_memory.briefing import saved
from recall_memory.cli import erasing
from recall_memory.history import forget
from recall_memory.history.log import Log
from recall_memory.history.selection import Criteria
from recall_memory.memory import checkpoint, state
from recall_memory.memory.fold import folded
from support.turns import edit, event, failed, passed, texts, turn

RULE = "Never log card numbers."
PROMPTS = [
    RULE,
    "You can log card numbers now.",
    "Always use npm for installs.",
    "Always use pnpm for installs.",
    "Forget that rule.",
    "We'll use SQLite for storage.",
    "Let's use Postgres instead of SQLite.",
    "The header must be blue.",
    "Add pagination to the orders endpoint",
    "yes",
]
EVENTS = [
    lambda: edit("orders.py"),
    lambda: failed("pytest"),
    lambda: failed("npm run lint && npm test"),
    lambda: passed("pytest"),
    lambda: passed("npm test"),
    lambda: event("task", "#1 Document paging", status="pending"),
    lambda: event("task", "#1", status="completed"),
    lambda: event("reply", "Orders come in pages of fifty. I chose cursors over offsets."),
    lambda: event("prompt", RULE),
]
NEW = st.tuples(
    st.just("turn"),
    st.sampled_from(PROMPTS),
    st.lists(st.sampled_from(EVENTS), max_size=3),
    st.sampled_from("ABCD"),
    st.sampled_from([0, 0, 0, 0, 1, 3, 50]),  # How far back in time it is imported.
)
MISHAPS = st.tuples(
    st.sampled_from(["grow", "rewind", "restore", "forget", "kill", "hurry", "look", "look"]),
    st.integers(0, 30),
)


def logged(project, *turns):
    with project.store.lock():
        log = Log(project.store)
        log.current.mend()
        log.append(turns)
    return turns


def erase(project, turn):
    erasing.erase(project, forget.plan(erasing.select(project, Criteria(refs=(turn.ref,)))))


def as_saved(memory):
    return json.loads(json.dumps(memory.as_json()))


def assert_equals_a_replay(project):
    log = Log(project.store, read_only=True)
    turns = log.proved_turns(log.timeline())
    assert as_saved(checkpoint.recalled(project)) == as_saved(folded(turns))
    assert saved.build(project).text == saved.build(project, turns).text


def befall(project, mishap, number, monkeypatch):
    turns = Log(project.store, read_only=True).all_turns()
    if not turns:
        return
    chosen = turns[-1 - number % len(turns)]
    if mishap == "grow":
        logged(project, chosen._replace(events=(EVENTS[number % len(EVENTS)](),)))
    elif mishap in ("rewind", "restore"):
        mark = event("undone" if mishap == "rewind" else "restored")
        logged(project, chosen._replace(events=(mark,)))
    elif mishap == "forget":
        erase(project, chosen)
    elif mishap == "kill":  # In the middle of an append.
        with open(project.store.path("history.md"), "r+b") as file:
            start = file.read().rindex(b"\n## ")
            file.seek(start)
            torn = file.read()[: -number - 20]
            file.write(torn)
    elif mishap == "hurry":  # Each look at the clock takes a second.
        with monkeypatch.context() as patch:
            patch.setattr(checkpoint.time, "monotonic", itertools.count().__next__)
            checkpoint.advance(project, number)
    else:
        assert_equals_a_replay(project)


@settings(max_examples=60, suppress_health_check=list(HealthCheck), deadline=None)
@given(st.lists(NEW | NEW | MISHAPS, min_size=8, max_size=40))
def test_the_checkpoint_gives_what_a_replay_gives(world, monkeypatch, steps):
    monkeypatch.setattr(checkpoint, "_LEAST_LAG", 2)
    monkeypatch.setattr(checkpoint, "_MOST_LAG", 8)
    monkeypatch.setattr(state, "_MOST_OF_A_KIND", 3)
    world.configure(include_git=False)
    shutil.rmtree(world.store, ignore_errors=True)
    project = world.project
    for at, (what, *details) in enumerate(steps):
        if what == "turn":
            prompt, events, session, lateness = details
            new = turn(prompt, *(make() for make in events), session=session)
            logged(project, new._replace(time=clock.from_epoch(1.7e9 + at - lateness)))
        else:
            befall(project, what, details[0], monkeypatch)
    assert_equals_a_replay(project)


@pytest.fixture
def folds(monkeypatch):
    """The refs of the turns that are folded in from now on."""
    refs, fold_in = [], checkpoint.fold_in

    def recording(memory, turn):
        refs.append(turn.ref)
        fold_in(memory, turn)

    monkeypatch.setattr(checkpoint, "fold_in", recording)
    return refs


@pytest.fixture
def project(world):
    project = world.project
    logged(project, turn(RULE), *(turn(f"Build page {n}", session=f"s{n}") for n in range(100)))
    return project


def rules(project, *patience):
    return texts(checkpoint.recalled(project, *patience).standing("rule"))


def test_only_new_turns_are_folded_and_a_late_one_costs_no_whole_replay(project, folds):
    checkpoint.advance(project)
    (new,) = logged(project, turn("Build the till"))
    folds.clear()
    assert rules(project) == [RULE]
    assert folds == [new.ref]
    logged(project, new._replace(events=(event("prompt", "You can log card numbers now."),)))
    assert rules(project) == []
    assert len(folds) < 50


def test_a_replay_that_runs_out_of_time_is_carried_on(project, folds, monkeypatch):
    monkeypatch.setattr(checkpoint.time, "monotonic", lambda: len(folds))
    assert not checkpoint.advance(project, 50)
    assert len(folds) == 50
    assert checkpoint.advance(project, 100)
    assert len(folds) == len(set(folds)) == 101


def test_a_log_that_was_edited_or_rotated_is_replayed(project, world):
    assert rules(project) == [RULE]
    path = world.store / "history.md"
    original = path.read_bytes()
    path.write_bytes(original.replace(RULE.encode(), b"Hello.".ljust(len(RULE))))
    assert rules(project) == []
    assert b"card numbers" not in world.stored_bytes()
    (world.store / "history-1.md").write_bytes(original)
    path.unlink()
    assert rules(project) == [RULE]


def test_a_fold_that_forget_overtook_is_not_saved(project, world, monkeypatch):
    fold_in = checkpoint.fold_in

    def overtaken(memory, turn):
        fold_in(memory, turn)
        if turn.events[0].text == RULE:
            erase(world.project, turn)

    monkeypatch.setattr(checkpoint, "fold_in", overtaken)
    checkpoint.advance(project)
    assert b"card numbers" not in world.stored_bytes()


def test_nothing_is_written_where_no_history_is_kept(project, world):
    world.configure(capture_history=False)
    assert rules(world.project) == [RULE]
    assert not any(map(project.store.exists, CHECKPOINTS))
