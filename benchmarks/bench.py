#!/usr/bin/env python3
"""The digest's quality, latency and throughput, and whether both summarizer paths agree."""

import argparse
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

import histories
import quality
from recall_memory.base.config import Config
from recall_memory.base.errors import RecallError
from recall_memory.language import prose, textrank
from recall_memory.language.terms import terms

FIXTURES = Path(__file__).resolve().parent / "fixtures"
FIXTURE_BUDGET = 2000  # The fixtures are short, and would fit whole in the usual budget.
HISTORY_BUDGET = 3000
LEAST_FACTS, MOST_STALE = 0.85, 0.15
PROSE_CHARS = 200_000
RUNS = 5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail on poor quality, never on time")
    parser.add_argument("--sessions", type=Path, help="a folder of transcripts to score instead")
    parser.add_argument("--labels", type=Path, help="their labels (default: labels.jsonl there)")
    parser.add_argument("--budget", type=int, help="characters for each digest")
    args = parser.parse_args()
    sessions = args.sessions or FIXTURES
    budget = args.budget or (Config().max_context_chars if args.sessions else FIXTURE_BUDGET)
    try:
        cases = quality.load(sessions, args.labels or sessions / "labels.jsonl")
    except (OSError, RecallError) as error:
        parser.error(str(error))
    engines = ["python", "numpy"] if find_spec("numpy") else ["python"]
    faults = report_quality("sessions", cases, budget)
    if not args.sessions:
        print()
        faults += report_quality("histories", histories.load(), args.budget or HISTORY_BUDGET)
    faults += report_engines(cases, budget, engines)
    for fault in faults:
        print(f"FAIL: {fault}", file=sys.stderr)
    return 1 if args.check and faults else 0


def report_quality(kind: str, cases: list[quality.Case], budget: int) -> list[str]:
    facts, stale = sum(len(c.facts) for c in cases), sum(len(c.stale) for c in cases)
    print(f"{len(cases)} {kind}, {facts} facts, {stale} stale statements, budget {budget}\n")
    print(f"{'':8}{'facts':>7}{'stale':>7}{'mean chars':>12}{'max chars':>11}")
    methods = {"recall": quality.recall, **quality.BASELINES}
    scores = {name: quality.score(method, cases, budget) for name, method in methods.items()}
    for name, s in scores.items():
        print(f"{name:8}{s.facts:7.3f}{s.stale:7.3f}{s.mean_chars:12}{s.max_chars:11}")
    ours = scores.pop("recall")
    checks = {
        f"facts are below {LEAST_FACTS}": ours.facts < LEAST_FACTS,
        f"stale is above {MOST_STALE}": ours.stale > MOST_STALE,
        "a digest is over its budget": ours.max_chars > budget,
        "a baseline does as well": any(
            s.facts - s.stale >= ours.facts - ours.stale for s in scores.values()
        ),
    }
    return [f"{kind}: {fault}" for fault, failed in checks.items() if failed]


def report_engines(cases: list[quality.Case], budget: int, engines: list[str]) -> list[str]:
    sentences = [terms(sentence) for sentence in real_prose()]
    print(f"\n{'':8}{'digest, median ms':>19}{'ranking, sentences/s':>22}  (CPU time, warm)")
    results = []
    for engine in engines:
        latency = median(cpu_seconds(quality.recall, c.turns, budget, engine) for c in cases)
        ranking = cpu_seconds(textrank.rank, sentences, None, engine)
        print(f"{engine:8}{latency * 1000:19.1f}{len(sentences) / ranking:22,.0f}")
        scores = textrank.rank(sentences, None, engine).scores
        best = sorted(range(len(scores)), key=scores.__getitem__)[-100:]
        results.append((best, [quality.recall(case.turns, budget, engine) for case in cases]))
    if len(engines) == 1:
        print("\nnumpy is not installed, so the two paths were not compared.")
    elif results[0] != results[1]:
        return ["the python and numpy paths select different sentences"]
    else:
        print("\nBoth paths select the same sentences.")
    return []


def real_prose() -> list[str]:
    """Sentences of Python's language reference, which ships with the interpreter."""
    text = "\n\n".join(topics.values())[:PROSE_CHARS]
    return [sentence.text for sentence in prose.sentences(text)]


def cpu_seconds(work, *arguments) -> float:
    """The mean of enough runs to outlast a coarse clock."""
    work(*arguments)
    runs, start = 0, time.process_time()
    while runs < RUNS or time.process_time() - start < 0.05:
        work(*arguments)
        runs += 1
    return (time.process_time() - start) / runs


if __name__ == "__main__":
    sys.exit(main())
