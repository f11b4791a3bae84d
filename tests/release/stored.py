"""The store that release 0.1.0 wrote, and what that release answered about it."""

import json
import shutil

from release.machine import REPOSITORY

FIXTURE = REPOSITORY / "tests/fixtures/releases/0.1.0"
RECORDED = json.loads((FIXTURE / "recorded.json").read_text(encoding="utf-8"))
FIRST_REF = RECORDED["log"][0]["ref"]
LAST_REF = RECORDED["log"][-1]["ref"]


def restore(machine):
    """Copy the store and the key unchanged, and point the transcripts at the new project."""
    shutil.copytree(FIXTURE / "store", machine.store)
    machine.key.parent.mkdir(parents=True)
    shutil.copy(FIXTURE / "key", machine.key)
    project = json.dumps(str(machine.project))[1:-1]
    for path in sorted((FIXTURE / "transcripts").iterdir()):
        content = path.read_bytes().replace(RECORDED["project"].encode(), project.encode())
        (machine.transcripts / path.name).write_bytes(content)


def cut_to(answer, recorded):
    """Return an answer without the fields that later releases added, to compare with a recording.

    A path of the project has moved with the store, so only its type is held.
    """
    if isinstance(answer, dict) and isinstance(recorded, dict):
        return {key: cut_to(answer[key], recorded[key]) for key in answer if key in recorded}
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return [cut_to(item, recorded_item) for item, recorded_item in zip(answer, recorded)]
    if isinstance(answer, str) and isinstance(recorded, str) and RECORDED["project"] in recorded:
        return recorded
    return answer


def assert_holds(answer, recorded):
    """Compare as JSON text, in which `false` differs from `0`."""
    kept = json.dumps(cut_to(answer, recorded), indent=1, sort_keys=True)
    assert kept == json.dumps(recorded, indent=1, sort_keys=True)
