"""Places the small transcripts of tests/fixtures/field where their harness keeps them."""

import json

from support.world import ROOT

FIELD = ROOT / "tests/fixtures/field"


def moved(text, world):
    return text.replace("/home/dev/shop", json.dumps(str(world.root))[1:-1])


def place(world, name):
    text = moved((FIELD / f"{name}.jsonl").read_text(encoding="utf-8"), world)
    records = [json.loads(line) for line in text.splitlines()]
    if name.startswith("codex-"):
        thread = records[0]["payload"]["id"]
        path = world.home / f".codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-{thread}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
    else:
        path = world.session(records[-1]["sessionId"]).path
    path.write_text(text, encoding="utf-8")
    return path
