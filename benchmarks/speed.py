"""Time whole hook processes, launched as hooks.json launches them, against a bare interpreter.

    python3 benchmarks/speed.py [--runs 40] [--replicate FOLDER] [--only NAME ...]

Each figure is the median of paired runs. Everything happens in a temporary home, with a bare
virtual environment. Needs Linux.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from itertools import count, cycle
from pathlib import Path

import search_corpus

ROOT = Path(__file__).resolve().parents[1]
HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]
BARE_PARSE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
MB = 10**6


class Bench:
    """A git project with one session in progress."""

    def __init__(self, home, library, args):
        self.args, self.home, self.project = args, home, home / "project"
        self.store = self.project / ".recall"
        self.project.mkdir()
        venv.create(home / "venv", symlinks=True)
        self.python = home / "venv/bin/python3"
        self.env = {
            "HOME": str(home),
            "PATH": f"{self.python.parent}:{os.defpath}",
            "CLAUDE_PLUGIN_ROOT": str(ROOT),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", *identity, "commit", "-q", "--allow-empty", "-m", "Start")
        self.session = search_corpus.Session(library, self.project, seed=0)
        self.session.seconds = int(time.time())
        self.session.files = library.files  # A few files' sentences would repeat, and rank quickly.
        self.exchanges = cycle(search_corpus.exchanges(args.replicate) if args.replicate else ())
        (self.transcript,) = search_corpus.write(iter([b"{}\n"]), home, self.project, 1)
        self.past = (
            search_corpus.replicas(args.replicate, self.project)
            if args.replicate
            else search_corpus.synthetic(self.project)
        )

    def run(self, *command, stdin=b""):
        """Seconds, and what it printed."""
        started = time.perf_counter()
        done = subprocess.run(
            command, input=stdin, cwd=self.project, env=self.env, capture_output=True, check=True
        )
        return time.perf_counter() - started, done.stdout

    def hook(self, event, transcript=None, *, wrapper=(), **fields):
        path = transcript or self.transcript
        payload = {"hook_event_name": event, "session_id": path.stem, "transcript_path": str(path)}
        command = HOOKS[event][0]["hooks"][0]["command"]
        return self.run(*wrapper, "sh", "-c", command, stdin=json.dumps(payload | fields).encode())

    def add_turn(self, steps=6):
        """Returns the length of its closing reply, which is what the summarizer ranks."""
        session = self.session
        prompt, reply = next(self.exchanges, None) or (session.prose(1, 3), session.prose(2, 14))
        session.record("user", {"role": "user", "content": prompt})
        for _ in range(steps):
            session.step()
        session.assistant({"type": "text", "text": reply})
        with self.transcript.open("a") as file:
            file.writelines(session.lines)
        session.lines = []
        return len(reply)

    def grow_transcript(self, size):
        with self.transcript.open("ab") as file:
            while file.tell() < size:
                file.write(next(self.past))

    def grow_log(self, size):
        """Made once in a run, since it takes a minute."""
        if self.args.kept_log.exists():
            self.store.mkdir()
            shutil.copy(self.args.kept_log, self.store / "history.md")
            shutil.copytree(self.args.kept_log.with_name("state"), self.home / ".local")
            return
        names = (self.transcript.with_name(f"past-{number}.jsonl") for number in count())
        while self.log_size() < size:
            batch = [next(names) for _ in range(50)]
            for path in batch:
                path.write_bytes(next(self.past))
            self.run(self.python, ROOT / "scripts/recall.py", "import")
            for path in batch:
                path.unlink()
        shutil.copy(self.store / "history.md", self.args.kept_log)
        shutil.copytree(self.home / ".local", self.args.kept_log.with_name("state"))

    def log_size(self):
        log = self.store / "history.md"
        return log.stat().st_size if log.exists() else 0

    def paired(self, work, before=lambda: None):
        """The median ratio to a bare interpreter, and the median time."""
        pairs = []
        for _ in range(self.args.runs + 2):  # The first two fill the caches.
            before()
            pairs.append((work(), self.run(self.python, "-c", "import json")[0]))
        ratio = statistics.median(ours / floor for ours, floor in pairs[2:])
        return f"{ratio:.2f} | {statistics.median(ours for ours, _ in pairs[2:]) * 1000:.0f} ms"


def stop(bench):
    """Stop, one new turn"""

    def work():
        size = bench.log_size()
        seconds, _ = bench.hook("Stop")
        require(bench.log_size() > size, "Stop logged nothing")
        return seconds

    return bench.paired(work, bench.add_turn)


def stop_large(bench):
    """Stop, on a 100 MB transcript and with a 50 MB log"""
    bench.grow_log(50 * MB)
    bench.grow_transcript(100 * MB)
    return stop(bench)


def start(bench):
    """SessionStart with a current digest"""
    for _ in range(20):
        bench.add_turn()
    bench.run(bench.python, ROOT / "scripts/make_context.py")
    names = (bench.transcript.with_name(f"new-{number}.jsonl") for number in count())

    def work():
        seconds, output = bench.hook("SessionStart", next(names), source="startup")
        require(b"## Goal" in output, "SessionStart gave no digest")
        return seconds

    return bench.paired(work)


def save(bench, steps=0, *, is_first=False):
    """`save` after a new turn, on 200,000 characters of prose, without numpy"""
    written = 0
    while written < 200_000:
        written += bench.add_turn(steps)

    def work():
        seconds, output = bench.run(bench.python, ROOT / "scripts/make_context.py")
        require(b"python" in output, "save did not use the pure-Python path")
        return seconds

    def before():
        bench.add_turn(steps)
        if is_first:
            (bench.store / ".local/memo").unlink(missing_ok=True)

    return bench.paired(work, before)


def save_large(bench):
    """The same, with a 50 MB log behind it"""
    bench.grow_log(50 * MB)
    return save(bench)


def save_busy(bench):
    """The same, without that log but with two tool calls in each turn"""
    return save(bench, steps=2)


def save_first(bench):
    """The same, without tool calls, as the session's first `save`"""
    return save(bench, is_first=True)


def first_capture(bench):
    """First capture of a 100 MB transcript, against `json.loads` of each line"""
    bench.grow_transcript(100 * MB)
    ratios, times = [], []
    for _ in range(7):
        shutil.rmtree(bench.store, ignore_errors=True)
        times.append(bench.hook("Stop")[0])
        ratios.append(times[-1] / bench.run(bench.python, "-c", BARE_PARSE, bench.transcript)[0])
        require(bench.log_size() > MB, "Stop logged too little")
    shutil.rmtree(bench.store)
    peak = int(bench.hook("Stop", wrapper=(bench.python, "-S", "-c", PEAK_KIB))[1]) * 1024
    ratio, seconds = statistics.median(ratios), statistics.median(times)
    return f"{ratio:.2f} | {seconds * 1000:.0f} ms, in {peak / MB:.0f} MB"


# A child inherits its parent's peak, so a small parent has to stand between.
PEAK_KIB = "import os, sys; print(os.wait4(os.spawnvp(1, 'sh', sys.argv[1:]), 0)[2].ru_maxrss)"
CASES = {
    case.__name__: case
    for case in (stop, stop_large, start, save, save_large, save_busy, save_first, first_capture)
}


def require(condition, complaint):
    if not condition:
        sys.exit(complaint)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=40)
    parser.add_argument("--replicate", metavar="FOLDER", help="use the real transcripts in FOLDER")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    args = parser.parse_args()
    library = search_corpus.Library()
    print("| Work | Ratio | Time |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        args.kept_log, home = Path(scratch, "history.md"), Path(scratch, "home").resolve()
        for case in map(CASES.get, args.only):
            home.mkdir()
            print(f"| {case.__doc__} | {case(Bench(home, library, args))} |", flush=True)
            shutil.rmtree(home)


if __name__ == "__main__":
    main()
