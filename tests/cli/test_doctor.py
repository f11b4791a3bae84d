import json
import os


def findings(world, status=0):
    report = json.loads(world.recall("doctor", "--json", status=status))
    assert report["ok"] == (status == 0)
    return report["findings"]


def test_a_healthy_project_is_described_without_anything_private(world):
    world.configure(on_start="resume")
    world.configure_user(summary_sentences=4)
    world.logged(("A private matter.", "Yes."))
    world.session().turn("Another private matter.")
    report = world.recall("doctor")
    for expected in (
        "on_start = resume (project)",
        "summary_sentences = 4 (user)",
        "1 session not",
    ):
        assert expected in report
    assert "private" not in report
    assert str(world.home) not in report
    assert {finding["check"] for finding in findings(world)} >= {
        *("interpreter", "project", "setting", "pause", "last capture"),
        *("transcripts", "index", "harness", "errors"),
    }


def test_it_leaves_a_new_project_as_it_was(world):
    findings(world)
    assert list(world.root.iterdir()) == []


def test_an_excluded_file_that_silences_capture_is_not_silent(world):
    world.store.mkdir()
    (world.store / "excluded").write_text("before 9999\n")
    assert "keeps new turns out" in world.start()[1]
    assert "in the future" in world.recall("doctor", status=1)


def test_each_problem_has_a_remedy(world):
    world.configure(theme="dark")
    world.recall("pause")
    (world.store / "notes.md").mkdir()
    problems = [finding for finding in findings(world, 1) if finding["status"] == "problem"]
    assert [problem["check"] for problem in problems] == ["setting", "pause", "store"]
    assert all(problem["remedy"] for problem in problems)


def test_a_harness_that_is_set_up_but_not_logging_fails(world):
    os.utime(world.session().turn("From before Recall.").path, (1, 1))
    settings = world.home / ".claude/settings.json"
    settings.write_text(json.dumps({"enabledPlugins": {"recall@recall": True}}))
    os.utime(settings, (2, 2))
    findings(world)
    os.utime(world.session().turn("No hook ran.").path, (3, 3))
    assert "set up, but its latest session was not logged" in world.recall("doctor", status=1)
    world.logged(("The hooks run again.", "Yes."))
    findings(world)
