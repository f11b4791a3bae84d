"""`import` on a log that release 0.1.0 wrote, with the transcripts that it misread."""

import shutil
from urllib.parse import quote

import pytest

from recall_memory.history.log import Log
from support.field import FIELD, place
from support.searching import listed, run, search

GIFT_CARDS, CHAT, FORKS_COPY, PASTED_MAIL = "0qdbornc", "12us66w5", "m870q14q", "0n78xib3"


@pytest.fixture
def upgraded(world):
    key = world.home / ".local/state/recall/key"
    key.parent.mkdir(parents=True)
    shutil.copy(FIELD.parent / "releases/0.1.0/key", key)
    log = (FIELD / "history-0.1.0.md").read_text(encoding="utf-8")
    world.store.mkdir()
    write(world, log.replace("/home/dev/shop", quote(str(world.root), safe="/\\:")))
    world.placed = {path.stem: place(world, path.stem) for path in FIELD.glob("*.jsonl")}
    return world


def write(world, log):
    (world.store / "history.md").write_bytes(log.encode())


def text(world):
    return (world.store / "history.md").read_text(encoding="utf-8")


def by_ref(world):
    return {turn.ref: turn for turn in world.turns()}


def rules(world):
    return sorted(item["text"] for item in listed(world, "memory", "--kind", "rule"))


def test_the_log_becomes_what_a_first_import_writes(upgraded):
    assert "Revised " in run(upgraded, "import")[1]
    revised = {turn.ref: (turn.by, turn.events) for turn in upgraded.turns()}
    shutil.rmtree(upgraded.store)
    run(upgraded, "import")
    assert revised == {turn.ref: (turn.by, turn.events) for turn in upgraded.turns()}


def test_what_was_missed_is_added_under_the_same_ref(upgraded):
    run(upgraded, "import")
    told = [(e.kind, e.status, e.detail or e.text) for e in by_ref(upgraded)[GIFT_CARDS].events]
    assert {
        ("prompt", "", "Never round prices down."),
        ("command", "failed", "error: unknown command 'npm'"),
        ("changed", "removed", "vouchers.py"),
        ("commit", "", "Vouchers are gone."),
        ("failure", "", "Request failed with status code 404"),
        ("title", "named", "Gift cards"),
    } <= set(told)


def test_refs_stay_but_for_a_forks_copy(upgraded):
    before = by_ref(upgraded).keys()
    run(upgraded, "import")
    assert before - by_ref(upgraded).keys() == {FORKS_COPY}
    assert "lost" not in run(upgraded, "doctor")[1]


def test_a_second_import_changes_nothing(upgraded):
    run(upgraded, "import")
    once = text(upgraded)
    assert run(upgraded, "import")[1] == "Logged 0 new turns from 13 sessions.\n"
    assert text(upgraded) == once


def test_only_the_users_words_are_rules_and_they_still_bind(upgraded):
    assert "Never send newsletters to this address again." in rules(upgraded)
    run(upgraded, "import")
    assert rules(upgraded) == [
        "Never email customers from staging.",
        "Never log card numbers.",
        "Never round prices down.",
    ]
    proved = Log(upgraded.project.store).proved_turns([GIFT_CARDS, PASTED_MAIL])
    assert [turn.proved for turn in proved] == [True, True]
    assert search(upgraded, "newsletters")


def test_a_turn_whose_transcript_is_gone_stays_as_it_is(upgraded):
    upgraded.placed["pasted-mail"].unlink()
    before = by_ref(upgraded)[PASTED_MAIL]
    run(upgraded, "import")
    assert by_ref(upgraded)[PASTED_MAIL] == before


def test_an_edit_by_hand_stands(upgraded):
    write(upgraded, text(upgraded).replace("one kettle", "one thing"))
    run(upgraded, "import")
    assert "one thing" in text(upgraded)
    assert "kettle" not in text(upgraded)


def test_a_rotated_log_is_revised_too(upgraded):
    (upgraded.store / "history.md").rename(upgraded.store / "history-old.md")
    run(upgraded, "import")
    assert "Never send newsletters to this address again." not in rules(upgraded)
    assert GIFT_CARDS not in text(upgraded)


def test_a_hook_before_the_import_repeats_nothing(upgraded):
    for name in ("pasted-mail", "many-roads", "chat-channel", "goal-command"):
        upgraded.hook("Stop", upgraded.session(upgraded.placed[name].stem))
    for words in ("kettle", "Never cache the basket", "Two cases remain", "It is sorted"):
        assert text(upgraded).count(words) == 1
    assert "Now sort that page by price." in upgraded.said()
    run(upgraded, "import")
    (turn,) = (turn for turn in upgraded.turns() if "It is sorted" in str(turn))
    assert [event.kind for event in turn.events] == ["prompt", "changed", "reply"]


@pytest.mark.parametrize(("ref", "words"), [(GIFT_CARDS, "round prices"), (CHAT, "cheapest")])
def test_what_the_release_forgot_stays_out(upgraded, ref, words):
    log = text(upgraded)
    write(upgraded, log[: log.index(f"<!-- turn ref={ref}")] + log.partition(f"end {ref} -->")[2])
    (upgraded.store / "excluded").write_text(f"turn {ref}\n")
    run(upgraded, "import")
    assert words not in text(upgraded)
    assert not search(upgraded, f'"{words}"')


def test_a_turn_that_is_forgotten_now_takes_no_other_with_it(upgraded):
    run(upgraded, "import")
    assert run(upgraded, "forget", "--ref", CHAT, "--yes")[0] == 0
    assert "Now sort that page by price." in upgraded.said()
