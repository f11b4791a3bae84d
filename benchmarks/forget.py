"""Compare a `forget` preview, and a "no" to logging, with a warm search.

    python3 benchmarks/forget.py [--sessions 400] [--runs 5]

Each figure is the median processor time of a whole process, in a temporary home.
Needs `sh` and git.
"""

import argparse
import json
import resource
import statistics
from collections import defaultdict
from contextlib import contextmanager

import search_corpus
from speed import new_bench, print_table, require

SEARCH = "A warm search"
PHRASE = "the office in Lisbon"


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def timed(times):
    started = processor_seconds()
    yield
    times.append(processor_seconds() - started)


def one_run(bench, times):
    bench.recall("search", "error")
    with timed(times[SEARCH]):
        hits = json.loads(bench.recall("search", "--json", "returns the file"))
    with timed(times["A preview by `--ref`"]):
        by_ref = bench.recall("forget", "--ref", hits[0]["ref"])
    with timed(times["A preview by `--match`"]):
        by_text = bench.recall("forget", "--match", PHRASE)
    require("would erase" in by_ref and "would erase" in by_text, "A preview found nothing.")
    for turns, title in enumerate(['A "no" before any turn', 'A "no" that erases one turn']):
        session = bench.new_session()
        bench.hook("SessionStart", session, source="startup")
        if turns:
            session.add_turns(turns)
            bench.hook("Stop", session)
        with timed(times[title]):
            said = bench.recall("pause", "--session", session.id)
        require(f"{turns} turn" in said, said)
    with timed(times["The start after that"]):
        bench.hook("SessionStart", bench.new_session(), source="startup")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sessions", type=int, default=400)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    times = defaultdict(list)
    with new_bench(search_corpus.Library(), args.sessions + 3 * args.runs + 1) as bench:
        for _ in range(args.sessions):
            bench.new_session().add_turns()
        bench.new_session().add_turn(f"Send the invoice to {PHRASE}.")
        bench.recall("import")
        for _ in range(args.runs):
            one_run(bench, times)
    medians = {title: statistics.median(seconds) for title, seconds in times.items()}
    rows = [[title, f"{s:.2f} s", f"{s / medians[SEARCH]:.1f}"] for title, s in medians.items()]
    print_table(["Work", "Processor time", "In warm searches"], rows)


if __name__ == "__main__":
    main()
