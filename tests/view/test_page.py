from recall_memory.view import content, page
from support.marks import posix_only


def written(world):
    return world.store / page.PAGE


@posix_only
def test_the_page_is_private_and_unseen_by_git(world):
    world.init_git()
    world.logged(("Add a cache.", "Added."))
    assert world.recall("view", "--no-open") == f"Wrote 1 turn to {written(world)}\n"
    assert written(world).stat().st_mode & 0o777 == 0o600
    assert world.git("status", "--porcelain") == ""


def test_a_folder_without_a_log_is_left_alone(world):
    assert "Nothing to show yet" in world.recall("view")
    assert not world.store.exists()


def test_an_empty_project_is_sent_to_import_only_while_that_helps(world):
    assert "`recall import`" not in world.recall("view")
    session = world.session()
    session.turn("Call the pelican.", "Called.")
    assert "`recall import`" in world.recall("view")
    world.recall("import")
    world.recall("forget", "--match", "pelican", "--yes")
    assert "no earlier session to import" in world.recall("view")
    world.recall("pause")
    assert "`recall unpause`" in world.recall("view")


def test_personal_rules_are_not_copied_into_the_page(world):
    world.logged(("Add a cache.", "Added."))
    world.recall("memory", "add", "--personal", "Never feed the pelican.")
    world.recall("memory", "add", "Always feed the heron.")
    assert "pelican" in world.recall("show")
    world.recall("view", "--no-open")
    assert b"heron" in written(world).read_bytes()
    assert b"pelican" not in world.stored_bytes()


def test_commands_are_spelled_as_the_user_types_them(world):
    world.logged(("Add a cache.", "Added."))
    world.recall("view", "--no-open")
    assert b'"prefix":"recall "' in written(world).read_bytes()
    typed = {"command_name": "recall:view", "command_args": "--no-open"}
    world.hook("UserPromptExpansion", world.session(), **typed)
    assert b'"prefix":"/recall:"' in written(world).read_bytes()


def test_without_capture_history_no_text_is_stored(world):
    world.logged(("Add a cache.", "Added."))
    world.configure(capture_history=False)
    before = world.stored_bytes()
    assert "capture_history is false" in world.recall("view", status=1)
    assert world.stored_bytes() == before


def test_forget_deletes_the_page_and_the_next_one_lacks_the_turn(world):
    world.logged(("Call the pelican.", "Called."), ("Add a cache.", "Added."))
    world.recall("view", "--no-open")
    assert b"pelican" in written(world).read_bytes()
    world.recall("forget", "--match", "pelican", "--yes")
    assert not written(world).exists()
    assert "Wrote 1 turn" in world.recall("view", "--no-open")
    assert b"pelican" not in world.stored_bytes()


def test_what_is_forgotten_while_the_page_is_made_stays_out(world, monkeypatch):
    world.logged(("Call the pelican.", "Called."), ("Add a cache.", "Added."))
    gather = content.gather

    def overtaken(project):
        shown = gather(project)
        monkeypatch.setattr(content, "gather", gather)
        world.recall("forget", "--match", "pelican", "--yes")
        return shown

    monkeypatch.setattr(content, "gather", overtaken)
    assert len(page.write(world.project)["turns"]) == 1
    assert b"pelican" not in world.stored_bytes()


@posix_only
def test_the_page_is_not_written_through_a_link(world):
    world.logged(("Add a cache.", "Added."))
    target = world.home / "precious"
    target.write_text("mine")
    written(world).symlink_to(target)
    assert "is a link" in world.recall("view", "--no-open", status=1)
    assert target.read_text() == "mine"
