"""A pause and a `forget` outlive the store, and do not depend on the clock."""

import time

import pytest

from recall_memory.base import clock


def lose_store(world, how):
    if how == "output_dir":
        world.configure(output_dir=".memory")
        return
    if how == "rename, then git clean":
        world.move("renamed")
    world.clean()


@pytest.mark.parametrize("how", ["git clean", "output_dir", "rename, then git clean"])
def test_a_pause_and_a_forget_outlive_the_store(quick, how):
    session = quick.logged(("Before.", "Yes."), ("hidden and forgotten", "Yes."))
    quick.recall("forget", "--match", "forgotten", "--yes")
    quick.recall("pause")
    quick.hook("Stop", session.turn("hidden in the pause"))
    lose_store(quick, how)
    session.folder = quick.root
    quick.hook("Stop", session.turn("hidden, as the pause goes on"))
    assert "paused" in quick.start()[1]
    quick.recall("unpause")
    quick.hook("Stop", session.turn("After.", "Yes."))
    quick.recall("import")
    assert "pause" not in quick.recall("search", "hidden")
    assert b"hidden" not in quick.kept_anywhere()
    assert quick.said() == ["Before.", "Yes.", "After.", "Yes."]


def test_a_restored_marker_can_be_removed_by_hand(quick):
    session = quick.logged(("Before.", "Yes."))
    quick.recall("pause")
    quick.clean()
    quick.hook("Stop", session.turn("hidden"))
    time.sleep(0.02)
    (quick.store / ".capture-paused").unlink()
    quick.hook("Stop", session.turn("After.", "Yes."))
    assert quick.said() == ["Before.", "Yes.", "After.", "Yes."]


def test_a_pause_that_ended_under_another_output_dir_stays_ended(quick):
    quick.recall("pause")
    quick.configure(output_dir=".memory")
    time.sleep(0.02)
    quick.recall("unpause")
    quick.configure()
    quick.logged(("After.", "Yes."))
    assert quick.said() == ["After.", "Yes."]


def test_the_latest_choice_about_a_session_holds_after_a_clean(quick):
    session = quick.logged(("hidden", "Yes."))
    for command in ("pause", "unpause", "pause"):
        quick.recall(command, "--session", session.session)
    quick.clean()
    quick.hook("Stop", session.turn("hidden too"))
    assert quick.said() == []


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("shift", [-90, 90])
@pytest.mark.parametrize("ending", ["Stop", "Esc", "Esc, with the prompt written late"])
def test_a_turn_seen_in_a_pause_is_paused_whatever_its_time(quick, by_hand, shift, ending):
    session, marker = quick.logged(("Before.", "Yes.")), quick.store / ".capture-paused"
    time.sleep(0.02)
    marker.touch() if by_hand else quick.recall("pause")
    session.seconds = clock.to_epoch(clock.now()) + shift
    if "late" in ending:
        quick.hook("UserPromptSubmit", session)
    session.prompt("hidden")
    if "late" not in ending:
        quick.hook("UserPromptSubmit" if ending == "Esc" else "Stop", session)
    session.reply("hidden reply")
    quick.recall("unpause")
    session.seconds = None
    quick.hook("Stop", session.turn("After.", "Yes."))
    quick.clean()
    quick.recall("import")
    assert "reply" not in quick.recall("search", "hidden")
    assert b"hidden" not in quick.kept_anywhere()
    assert quick.said() == ["Before.", "Yes.", "After.", "Yes."]


def test_a_turn_that_ended_in_esc_before_the_pause_is_kept(quick):
    session = quick.logged(("One.", "1")).turn("Two.", "2")
    time.sleep(0.02)
    (quick.store / ".capture-paused").touch()
    quick.hook("UserPromptSubmit", session)
    quick.hook("Stop", session.turn("hidden"))
    quick.recall("unpause")
    assert quick.said() == ["One.", "1", "Two.", "2"]


def test_the_state_folder_holds_no_conversation(quick):
    quick.logged(("Feed the wombat.", "Fed."), branch="wombat-work")
    quick.recall("note", "The wombat bites")
    quick.start()
    quick.recall("forget", "--match", "bites", "--yes")
    quick.clean()
    assert b"wombat" not in quick.kept_anywhere()
