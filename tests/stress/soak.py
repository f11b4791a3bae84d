"""Sixteen sessions log at once while their hooks are killed and their disk keeps filling.

    unshare --map-root-user --mount python3 tests/stress/soak.py [--kills 1000]

One more worker keeps forgetting turns, and is killed too. Needs Linux, and a mount namespace of
its own for a small tmpfs. Exits 1 if a turn was lost, torn or repeated.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))

from recall_memory import cli, hooks
from recall_memory.cli.console import Console
from support.world import World

WRITERS = 16
DOOMED = "to-be-forgotten"
processes = multiprocessing.get_context("fork")


def killed_during(work, within):
    """Forking spares the start-up, so that kills land where files are written."""
    child = os.fork()
    if not child:
        try:
            work()
        finally:
            os._exit(0)
    time.sleep(random.uniform(0, within))
    os.kill(child, signal.SIGKILL)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def stop(world, session, reply=""):
    payload = world.payload("Stop", session, last_assistant_message=reply)
    call = hooks.receive(json.dumps(payload).encode(), "Stop")
    hooks.handle(call)
    return call.failures


def forget(world):
    out = Console(io.StringIO(), io.StringIO())
    return cli.run(["forget", "--match", DOOMED, "--yes"], out, str(world.root))


def texts(writer, number):
    mark = DOOMED if number % 10 == 9 else "kept"
    return f"Ask {writer}.{number} {mark}.", f"Reply {writer}.{number} " + "word " * 900 + "end."


def write(world, writer, tally, wanted, counts):
    session = world.session(f"writer-{writer}")

    def hook(reply=""):
        if any("No space" in failure for failure in stop(world, session, reply)):
            tally["full"].value += 1  # Without a lock, which a kill would leave held.

    while tally["kills"].value < wanted:
        prompt, reply = texts(writer, counts[writer])
        session.prompt(prompt).run("make")
        is_late = random.random() < 0.3
        if not is_late:
            session.reply(reply)
        was_killed = killed_during(lambda reply=reply: hook(reply), random.choice((0.02, 0.2, 1)))
        if is_late:
            session.reply(reply)
        counts[writer] += 1
        with tally["kills"].get_lock():
            tally["kills"].value += was_killed


def keep_forgetting(world, tally, wanted):
    while tally["kills"].value < wanted:
        killed_during(lambda: forget(world), 3)
        time.sleep(1)


def keep_filling(world, tally, wanted):
    ballast = world.root / "ballast"
    while tally["kills"].value < wanted:
        time.sleep(0.7)
        with contextlib.suppress(OSError), ballast.open("wb", buffering=0) as file:
            while file.write(bytes(1 << 16)):
                pass
        time.sleep(0.3)
        ballast.unlink(missing_ok=True)


def faults(world, counts):
    written = [texts(writer, n) for writer, count in enumerate(counts) for n in range(count)]
    wanted = Counter(text for turn in written if DOOMED not in turn[0] for text in turn)
    found, log = Counter(world.said()), (world.store / "history.md").read_text(encoding="utf-8")
    in_file = Counter(line[2:] for line in log.split("\n") if line.startswith("> "))
    return {
        "lost": sum((wanted - found).values()),
        "repeated or not forgotten": sum((in_file - wanted).values()),
        "torn": abs(log.count("<!-- turn ") - log.count("<!-- end ")),
    }


def soak(world, wanted):
    tally = {"kills": processes.Value("i", 0), "full": processes.Value("i", 0, lock=False)}
    counts = processes.Array("i", WRITERS, lock=False)
    jobs = [(write, (world, writer, tally, wanted, counts)) for writer in range(WRITERS)]
    jobs += [(job, (world, tally, wanted)) for job in (keep_forgetting, keep_filling)]
    workers = [processes.Process(target=job, args=arguments) for job, arguments in jobs]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    trouble = stop(world, world.session("the-next-session")) or forget(world)
    found = faults(world, list(counts))
    counted = {"turns": sum(counts), **{name: value.value for name, value in tally.items()}}
    print(json.dumps({**counted, **found}))
    return bool(trouble) or any(found.values()) or not counted["full"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--kills", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=os.defpath)
        world = World(Path(home).resolve())
        size = f"size={args.kills // 25 + 4}m"
        subprocess.run(["mount", "-t", "tmpfs", "-o", size, "soak", world.root], check=True)
        try:
            return soak(world, args.kills)
        finally:
            subprocess.run(["umount", world.root], check=True)


if __name__ == "__main__":
    sys.exit(main())
