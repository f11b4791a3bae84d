"""Check that time and memory grow linearly: each input at a large size, and at ten times that.

    python3 benchmarks/scaling.py

Whole processes, less what the same process takes on a tiny input. Needs Linux.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.world import SCRIPTS, World

# A child inherits its parent's peak, so a small parent has to stand between.
USAGE = (
    "import os, sys; usage = os.wait4(os.spawnv(1, sys.argv[1], sys.argv[1:]), 0)[2]; "
    "print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=sys.stderr)"
)


def long_session(world, turns):
    session = world.session(start="2026-01-01T00:00:00Z")
    for number in range(turns):
        session.prompt(f"Change part {number} of the feed.").run(f"make t{number}", "ok\n" * 300)
        session.reply(
            f"Part {number} now parses dates. We chose UTC because feed {number} uses it."
        )
    return session


def hook(world, event, session, **fields):
    return ["capture.py"], json.dumps(world.payload(event, session, **fields))


def transcript(world, size):
    """Stop, turns in a transcript"""
    return hook(world, "Stop", long_session(world, size))


def line(world, size):
    """Stop, bytes in one line"""
    return hook(world, "Stop", world.session().turn("token = <system-x a@b://c: " * (size // 27)))


def compaction(world, size):
    """PreCompact, turns in a session"""
    return hook(world, "PreCompact", long_session(world, size))


def log(world, size):
    """`save` without `.local/`, turns in the log"""
    world.hook("Stop", long_session(world, size))
    world.project.store.remove(".local")
    return ["make_context.py"], ""


def todo(world, size):
    """SessionStart, bytes of TODO.md"""
    world.store.mkdir()
    (world.store / "TODO.md").write_text("".join(f"- [ ] Item {n:08}\n" for n in range(size // 20)))
    return hook(world, "SessionStart", world.session())


def config(world, size):
    """Stop, bytes of config with comments"""
    (world.root / "recall.config.json").write_text(
        "{" + "/* ' */ \n" * (size // 9) + '"redact": 1,}'
    )
    return hook(world, "Stop", world.session())


def request(world, size):
    """`mcp`, bytes in one request"""
    message = {"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"x": [[1]] * (size // 5)}}
    return ["recall.py", "mcp"], json.dumps(message)


SIZES = {
    **dict.fromkeys((transcript, compaction, log), 1000),
    **dict.fromkeys((todo, request), 90_000),
    line: 2_000_000,
    config: 9000,
}


def cost(case, size):
    """CPU seconds and peak megabytes, the least of three runs."""
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(HOME=home)
            world = World(Path(home).resolve())
            (script, *arguments), stdin = case(world, size)
            command = [sys.executable, "-S", "-c", USAGE, sys.executable, SCRIPTS / script]
            options = {"cwd": world.root, "capture_output": True, "text": True, "check": True}
            seconds, kib = subprocess.run(
                command + arguments, input=stdin, **options
            ).stderr.split()
            runs.append((float(seconds), int(kib) / 1000))
    return tuple(map(min, zip(*runs)))


def main():
    os.environ.clear()
    os.environ["PATH"] = os.defpath
    print("| Work, and what grows | Size | Added time | Added memory |\n|---|---|---|---|")
    for case, size in SIZES.items():
        floor, *costs = (cost(case, amount) for amount in (max(size // 1000, 1), size, size * 10))
        times = " → ".join(f"{max(seconds - floor[0], 0):.2f}" for seconds, _ in costs)
        memory = " → ".join(f"{max(peak - floor[1], 0):.0f}" for _, peak in costs)
        print(
            f"| {case.__doc__} | {size:,} → {size * 10:,} | {times} s | {memory} MB |", flush=True
        )


if __name__ == "__main__":
    main()
