from recall_memory.view import content

SECRET = "ghp_" + "a1B2" * 9


def test_digest_lines_cite_only_turns_that_are_on_the_page():
    digest = "Latest work.\n\n## Goal\n- Ship [it] [aaaa1111]\n- Read items [0]\n\n## Empty\n"
    lines = [{"text": "Ship [it]", "ref": "aaaa1111"}, {"text": "Read items [0]", "ref": ""}]
    assert content.sections(digest, {"aaaa1111"}) == [
        {"heading": "", "lines": [{"text": "Latest work.", "ref": ""}]},
        {"heading": "Goal", "lines": lines},
        {"heading": "Empty", "lines": []},
    ]


def test_no_digest_has_no_sections():
    assert content.sections("", set()) == []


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
