import json
import subprocess
import sys

from support.world import ROOT


def bench(*arguments):
    command = [sys.executable, ROOT / "benchmarks/bench.py", "--check", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_the_check_fails_when_facts_are_missing(world):
    transcript = world.session().turn("Add pagination to the orders endpoint")
    facts = [{"any": [["pagination"]]}, {"any": [["never said"]]}]
    labels = transcript.path.with_name("labels.jsonl")
    labels.write_text(json.dumps({"session": transcript.session, "facts": facts, "stale": []}))
    done = bench("--sessions", labels.parent)
    assert done.returncode == 1
    assert "recall    0.500" in done.stdout
    assert "facts are below" in done.stderr


def test_bad_labels_are_named(tmp_path):
    (tmp_path / "labels.jsonl").write_text("{}")
    done = bench("--sessions", tmp_path)
    assert done.returncode == 2
    assert "line 1" in done.stderr


def test_the_check_fails_when_histories_do_not_fit():
    done = bench("--budget", "600")
    assert done.returncode == 1
    assert "histories: facts are below" in done.stderr
