"""A `save` that is a process of its own remembers nothing but through the file."""

import shutil
import subprocess
import sys

import pytest

from recall_memory.digest import saved
from recall_memory.errors import RecallError
from recall_memory.history.log import Log
from recall_memory.store import MEMO
from support.turns import edit, turn
from support.world import SCRIPTS

SENTENCES = (
    "Never log card numbers for shop {n}.",
    "We'll use SQLite for ledger {n}. It is simpler.",
    "Why does page {n} fail?\n\nTraceback (most recent call last):\nKeyError: 'cart'",
    "请把第{n}页的购物车改成蓝色。",
)
REPORT = "Page {n} lists its wombats.\n\nChanges:\n- a cart\n- a till\n\nI chose a queue for {n}."


@pytest.fixture
def store(world):
    turns = [
        turn(SENTENCES[n % 4].format(n=n), edit(f"{n}.py"), REPORT.format(n=n)) for n in range(60)
    ]
    store = world.project.store
    with store.lock():
        Log(store).append(turns)
    return store


def saved_digest(world):
    world.recall("save")
    return (world.store / "context.md").read_text(encoding="utf-8")


def tamper(store):
    state = store.load(MEMO)
    for key, reading in state["readings"].items():
        for sentence in reading if "_with_terms" in key else ():
            sentence[0] = sentence[0].replace("wombats", "numbats")
    store.save(MEMO, state)


def test_the_digest_is_the_same_with_the_memo_and_without(world, store):
    first = saved_digest(world)
    assert all(part in first for part in ("## Rules", "The agent: I chose", "wombats"))
    assert store.exists(MEMO)
    assert saved_digest(world) == first


def test_texts_that_are_in_it_are_not_read_again(world, store):
    saved_digest(world)
    tamper(store)
    assert "numbats" in saved_digest(world)


def test_an_update_of_the_code_discards_it(world, store, tmp_path):
    scripts = shutil.copytree(SCRIPTS, tmp_path / "plugin")
    save = [sys.executable, scripts / "make_context.py"]
    subprocess.run(save, cwd=world.root, env=world.env, check=True)
    assert "wombats" in store.read(MEMO)
    tamper(store)
    with (scripts / "recall_memory/digest/cues.py").open("a") as module:
        module.write("\n")
    subprocess.run(save, cwd=world.root, env=world.env, check=True)
    assert "numbats" not in store.read("context.md") + store.read(MEMO)


def test_it_is_used_only_under_the_lock(world, store, monkeypatch):
    def build(*_, **__):
        with pytest.raises(RecallError):
            store.lock(patience=0)
        return saved.Context("Built.")

    monkeypatch.setattr(saved, "build", build)
    assert saved.save(world.project)[0].text == "Built."


def test_it_outlasts_a_process_that_had_read_the_texts_already(world, store):
    saved_digest(world)
    saved.build(world.project)
    saved.save(world.project)
    assert "wombats" in store.read(MEMO)


@pytest.mark.parametrize("damage", ["edited", "cut", "folder"])
def test_one_that_is_not_as_recall_left_it_is_passed_over(world, store, damage):
    first = saved_digest(world)
    path = world.store / MEMO
    content = path.read_bytes()
    path.unlink()
    if damage == "folder":
        path.mkdir()
    else:
        path.write_bytes(content[:500] if damage == "cut" else content.replace(b"womb", b"numb"))
    assert saved_digest(world) == first


def test_one_new_turn_does_not_have_it_written_again(world, store):
    saved_digest(world)
    before = (world.store / MEMO).read_bytes()
    with store.lock():
        Log(store).append([turn("Add a footer", edit("footer.py"), "The footer is in place.")])
    assert "The footer is in place." in saved_digest(world)
    assert (world.store / MEMO).read_bytes() == before


@pytest.mark.parametrize("command", [["save"], ["forget", "--match", "Page 59 lists", "--yes"]])
def test_it_lets_go_of_words_that_were_deleted_by_hand(world, store, command):
    saved_digest(world)
    log = world.store / "history.md"
    log.write_bytes(log.read_bytes().replace(b"Page 59 lists", b"xxxx xx xxxxx"))
    (world.store / "context.md").unlink()
    world.recall(*command)
    assert b"Page 59 lists" not in world.stored_bytes()


@pytest.mark.parametrize("is_updated", [False, True])
def test_it_lets_go_of_a_log_that_is_gone(world, store, is_updated):
    saved_digest(world)
    if is_updated:
        store.save(MEMO, store.load(MEMO) | {"code": "older"})
    (world.store / "history.md").unlink()
    world.recall("save")
    assert "wombats" not in store.read(MEMO)


def test_forgetting_reaches_it(world, store):
    saved_digest(world)
    assert "Page 59 lists" in store.read(MEMO)
    world.recall("forget", "--match", "Page 59 lists", "--yes")
    assert b"Page 59 lists" not in world.stored_bytes()


def test_there_is_none_where_no_conversation_may_be_stored(world, store):
    world.configure(capture_history=False)
    assert "wombats" in saved_digest(world)
    assert not store.exists(MEMO)


def test_there_is_none_of_a_transcript_given_by_name(world, store):
    session = world.session()
    for n in range(60):
        session.turn(SENTENCES[0].format(n=n), REPORT.format(n=n))
    world.recall("save", "--transcript", session.path)
    assert not store.exists(MEMO)
