from recall_memory.history import corrections
from recall_memory.history.corrections import Action, Correction
from recall_memory.view import content

SECRET = "ghp_" + "a1B2" * 9


def test_a_secret_edited_into_the_log_is_redacted(world):
    world.logged(("Deploy the service with the token PLACE.", "Deployed."), branch="PLACE")
    log = world.store / "history.md"
    log.write_text(log.read_text("utf-8").replace("PLACE", SECRET), "utf-8")
    shown = content.gather(world.project)
    assert "[REDACTED]" in shown["turns"][0]["events"][0][1]
    assert SECRET not in str(shown)


def test_a_teammates_unreadable_file_is_named_and_the_rest_is_shown(world):
    world.logged(("Add a cache.", "Added."))
    (world.store / "team").mkdir()
    (world.store / "team/sam.md").write_text("<!-- recall-format 99 -->\n")
    shown = content.gather(world.project)
    assert len(shown["turns"]) == 1
    assert ["sam.md" in problem for problem in shown["problems"]] == [True]


def test_an_id_that_a_shell_would_run_gets_no_command(world):
    world.logged(("Add a cache.", "Added."))
    made = Correction("2026-03-01T09:00:00.000Z", Action.ADD, "a;ls", "rule", "Use tabs.")
    corrections.append(world.project.store, [made])
    [group] = content.gather(world.project)["memory"]
    assert [(item["text"], item["commands"]) for item in group["items"]] == [("Use tabs.", [])]


def test_a_session_keeps_its_title_when_memory_no_longer_outlines_it(world, monkeypatch):
    world.logged(("Add a cache for the price list.", "Added a cache that keeps prices an hour."))
    [recent] = content.gather(world.project)["sessions"]
    monkeypatch.setattr("recall_memory.memory.outline.Outlines.get", lambda *_: None)
    [old] = content.gather(world.project)["sessions"]
    assert old["title"] == recent["title"] == "Add a cache for the price list."
    assert (bool(recent["outcome"]), old["outcome"]) == (True, "")
