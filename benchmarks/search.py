"""Measure search on a large past: indexing speed, index size, memory and a warm query.

    python3 benchmarks/search.py [--megabytes 100 1000] [--replicate FOLDER]

Everything happens in a temporary home, with a bare virtual environment. Needs Linux, for /proc.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
import venv
from contextlib import suppress
from pathlib import Path

import search_corpus

RECALL = Path(__file__).resolve().parents[1] / "scripts/recall.py"


class Bench:
    def __init__(self, home):
        self.home, self.project = home, home / "project"
        (self.project / ".recall").mkdir(parents=True)
        venv.create(home / "venv", symlinks=True)
        self.python = home / "venv/bin/python"
        self.options = {
            "cwd": self.project,
            "env": {"HOME": str(home), "PATH": os.defpath},
            "stdout": subprocess.DEVNULL,
        }

    def seconds(self, *args):
        started = time.perf_counter()
        subprocess.run([self.python, *args], check=True, **self.options)
        return time.perf_counter() - started

    def first_search(self):
        """Seconds, and the sum of the peak resident sizes of its processes."""
        started, peaks = time.perf_counter(), {}
        with subprocess.Popen([self.python, RECALL, "search", "error"], **self.options) as process:
            while process.poll() is None:
                with suppress(OSError, IndexError):  # A process may end at any moment.
                    peaks |= peak_bytes(process.pid)
                time.sleep(0.02)
        if process.returncode:
            raise SystemExit("The search failed.")
        return time.perf_counter() - started, sum(peaks.values())

    def warm_searches(self, queries):
        """Each is timed beside a bare interpreter, so that both meet the same load."""
        pairs = [
            (self.seconds("-c", "import json"), self.seconds(RECALL, "search", "--", query))
            for query in queries
        ]
        floors, searches = zip(*pairs)
        return statistics.median(floors), sorted(searches)

    def index_bytes(self):
        return sum(
            path.stat().st_size for path in (self.project / ".recall/.local/index").iterdir()
        )


def peak_bytes(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    statuses = {each: Path(f"/proc/{each}/status").read_text() for each in (pid, *children)}
    return {each: int(text.split("VmHWM:")[1].split()[0]) * 1024 for each, text in statuses.items()}


def measure(megabytes, args):
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home).resolve())
        if args.replicate:
            transcripts = search_corpus.replicas(args.replicate, bench.project)
        else:
            transcripts = search_corpus.synthetic(bench.project)
        paths = search_corpus.write(transcripts, bench.home, bench.project, megabytes * 10**6)
        size = sum(path.stat().st_size for path in paths)
        if args.with_log:
            bench.seconds(RECALL, "import")
        seconds, memory = bench.first_search()
        floor, times = bench.warm_searches(search_corpus.queries(paths, args.queries))
        median, slow = statistics.median(times), times[round(0.95 * (len(times) - 1))]
        return (
            f"| {size / 1e6:,.0f} MB, {len(paths)} sessions | {size / 1e6 / seconds:.0f} MB/s "
            f"| {bench.index_bytes() / size:.1%} | {memory / 1e6:.0f} MB "
            f"| {median / floor:.1f}x ({median * 1000:.0f} ms) | {slow / floor:.1f}x "
            f"| {os.getloadavg()[0]:.1f} |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--replicate", metavar="FOLDER", help="copy these real transcripts")
    parser.add_argument("--with-log", action="store_true", help="run `recall import` first")
    parser.add_argument("--queries", type=int, default=60)
    args = parser.parse_args()
    print("| Transcripts | Indexing | Index | Peak memory | Warm median | 95th percentile | Load |")
    print("|---|---|---|---|---|---|---|")
    for megabytes in args.megabytes:
        print(measure(megabytes, args), flush=True)


if __name__ == "__main__":
    main()
