"""What Recall adds to a session's start, beside replaying the session that it digests.

    python3 benchmarks/tokens.py FOLDER

FOLDER holds Claude Code transcripts. A replay is the input of the session's last request, as the
provider counted it, less that of its first, which is mostly the system prompt. Recall's text has
no such count, and is taken at four characters a token.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from recall_memory.mcp.schemas import TOOLS
from support.world import World

INPUTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def replayed(transcript):
    records = map(json.loads, filter(None, transcript.read_bytes().splitlines()))
    usages = (record.get("message", {}).get("usage", {}) for record in records)
    sizes = [size for usage in usages if (size := sum(usage.get(key, 0) for key in INPUTS))]
    return sizes[-1] - sizes[0]


def injected(transcript):
    with tempfile.TemporaryDirectory() as home:
        world = World(Path(home).resolve())
        world.recall("save", "--transcript", transcript)
        return len(world.start()[0]) // 4


def main(folder):
    os.environ.clear()
    transcripts = sorted(Path(folder).resolve().glob("*.jsonl"))
    grown = [transcript for transcript in transcripts if replayed(transcript) > 0]
    print(f"| Tokens, in {len(grown)} sessions | Median | Least | Most |\n|---|---|---|---|")
    for name, measure in (("Recall's opening", injected), ("Replaying the session", replayed)):
        sizes = list(map(measure, grown))
        print(f"| {name} | {statistics.median(sizes):,.0f} | {min(sizes):,} | {max(sizes):,} |")
    shown = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in TOOLS]
    print(f"\nThe search tools add {len(json.dumps(shown)) // 4} tokens.")


if __name__ == "__main__":
    main(*sys.argv[1:])
