import shutil

import pytest


def lose(world, how):
    if how == "git clean":
        world.clean()
    elif how == "emptied":
        (world.store / "history.md").write_text("")
    elif how == "deleted":
        (world.store / "history.md").unlink()
    else:
        world.configure(output_dir=".memory")


@pytest.mark.parametrize("stop_comes_first", [False, True])
@pytest.mark.parametrize("how", ["git clean", "emptied", "deleted", "output_dir"])
def test_a_loss_is_told_once_and_import_restores_it(quick, how, stop_comes_first):
    quick.start()
    quick.logged(("One.", "1"), ("Two.", "2"))
    quick.logged(("Expired.", "3")).path.unlink()
    assert "lost" not in quick.start()[1]
    lose(quick, how)
    if stop_comes_first:
        quick.logged(("New.", "4"))
    assert "all are logged" not in quick.recall("doctor", status=1)
    notice = quick.start()[1]
    assert "lost 3 turns of 2 sessions" in notice
    assert notice.count("/recall:import") == 1
    assert "started logging" not in notice
    assert "lost" not in quick.start()[1]
    assert "No transcript holds 1 turn" in quick.recall("import")
    assert quick.said()[:4] == ["One.", "1", "Two.", "2"]
    assert "all are logged" in quick.recall("doctor")


def test_rotating_and_forgetting_are_no_loss(quick):
    quick.logged(("One.", "1"), ("Two.", "2"))
    quick.recall("forget", "--match", "Two", "--yes")
    rotated = (quick.store / "history.md").rename(quick.store / "history-1.md")
    assert "lost" not in quick.start()[1]
    rotated.unlink()
    assert "lost 1 turn" in quick.start()[1]


def test_a_log_from_before_the_ledger_is_missed_too(quick):
    quick.logged(("One.", "1"))
    quick.project.store.outside.remove("logged")
    quick.start()
    quick.clean()
    assert "lost 1 turn" in quick.start()[1]


def test_turning_capture_off_deletes_the_page_and_says_so(quick):
    quick.logged(("One.", "1"))
    quick.recall("view", "--no-open")
    quick.configure(capture_history=False)
    assert "view.html" in quick.recall("doctor")
    assert "deleted view.html" in quick.start()[1]
    assert not (quick.store / ".local/view.html").exists()


def test_what_a_headless_start_could_tell_nobody_is_told_at_the_next(quick, monkeypatch):
    def start_after_a_headless_one():
        with monkeypatch.context() as patch:
            patch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
            quick.start()
        return quick.start()[1]

    quick.logged(("Installed in mid-session, so no start came first.", "1"))
    assert "started logging" in start_after_a_headless_one()
    quick.clean()
    assert "lost 1 turn" in start_after_a_headless_one()
    assert start_after_a_headless_one() == ""


def test_a_turn_that_waited_for_a_hook_when_local_was_deleted_is_told_of(quick):
    quick.logged(("One.", "1")).prompt("This one ends in Esc.")
    shutil.rmtree(quick.store / ".local")
    assert "all are logged" not in quick.recall("doctor")
    assert "/recall:import" in quick.start()[1]
    quick.recall("import")
    assert "all are logged" in quick.recall("doctor")


@pytest.mark.parametrize("command", [("note",), ("memory", "add")])
def test_what_the_user_wrote_is_missed_once_though_no_turn_was_lost(quick, command):
    quick.recall(*command, "Never deploy on Fridays.")
    assert "is gone" not in quick.start()[1]
    quick.clean()
    assert "corrections.jsonl is gone" in quick.start()[1]
    assert "is gone" not in quick.start()[1]
