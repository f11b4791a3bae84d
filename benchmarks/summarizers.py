"""Time Recall's summarizer on both paths beside sumy's TextRank and LexRank, and plot it.

    python3 benchmarks/summarizers.py [--patience 120] [--plot docs/images/summarizers.png]

Needs numpy, sumy and matplotlib. Each run is a fresh process that turns the same sentences, from
this Python's standard library, into the top eight. Recall's times include importing numpy, since
that decides when it pays; sumy's leave all imports out.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

from recall_memory.language.terms import terms
from recall_memory.language.textrank import rank

SIZES = (200, 500, 1000, 2000, 5000, 10_000, 20_000)
KEPT = 8
SENTENCE = re.compile(r"[A-Z][a-z]*(?:[ ,;]+[\w'()-]+){5,40}\.")


def recall(engine):
    def summarize(sentences):
        scores = rank([terms(sentence) for sentence in sentences], engine=engine).scores
        return sorted(sorted(range(len(scores)), key=lambda i: -scores[i])[:KEPT])

    return summarize


def sumy(name):
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.summarizers.text_rank import TextRankSummarizer
    from sumy.utils import get_stop_words

    class Words:  # sumy's own tokenizer needs a download, and is slower.
        to_words = staticmethod(re.compile(r"\w+").findall)

    summarizer = {"TextRank": TextRankSummarizer, "LexRank": LexRankSummarizer}[name]()
    summarizer.stop_words = get_stop_words("english")

    def summarize(sentences):
        paragraph = Paragraph([Sentence(sentence, Words) for sentence in sentences])
        return summarizer(ObjectDocumentModel([paragraph]), KEPT)

    return summarize


CONTENDERS = {
    "Recall, Python": lambda: recall("python"),
    "Recall, numpy": lambda: recall("numpy"),
    "sumy TextRank": lambda: sumy("TextRank"),
    "sumy LexRank": lambda: sumy("LexRank"),
}


def library_sentences():
    paths = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    texts = (p.read_text("utf-8", "replace") for p in paths if "site-packages" not in p.parts)
    found = (s for text in texts for s in SENTENCE.findall(" ".join(text.replace("#", "").split())))
    return list(dict.fromkeys(found))


def seconds(name, sentences, patience):
    """The median of five runs, or one if it is slow, or None if it outlasts `patience`."""
    command, times = [sys.executable, __file__, "--run", name], []
    while len(times) < 5 and sum(times) < 5:
        try:
            printed = subprocess.check_output(
                command, input=json.dumps(sentences), text=True, timeout=patience
            )
        except subprocess.TimeoutExpired:
            return None
        times.append(float(printed))
    return statistics.median(times)


def run_one(name):
    summarize, sentences = CONTENDERS[name](), json.load(sys.stdin)
    started = time.perf_counter()
    if len(summarize(sentences)) != KEPT:
        sys.exit(f"{name} did not keep {KEPT} sentences")
    print(time.perf_counter() - started)


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, by_size in results.items():
        axes.loglog(list(by_size), list(by_size.values()), marker="o", label=name)
    axes.set(xlabel="sentences", ylabel="seconds", title="Choosing the top eight sentences")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--patience", type=float, default=120, help="seconds for one run")
    parser.add_argument("--plot", metavar="PNG")
    parser.add_argument("--run", choices=CONTENDERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.run:
        return run_one(args.run)
    sentences, results = library_sentences(), {name: {} for name in CONTENDERS}
    if len(sentences) < SIZES[-1]:
        sys.exit(f"This Python's library has only {len(sentences):,} sentences.")
    print(f"| Sentences | Terms | {' | '.join(CONTENDERS)} |\n{'|---' * (len(CONTENDERS) + 2)}|")
    for step, size in enumerate(SIZES):
        for name, by_size in results.items():
            if len(by_size) == step and (taken := seconds(name, sentences[:size], args.patience)):
                by_size[size] = taken
        over = f"over {args.patience:.0f} s"
        cells = [f"{r[size]:.3f} s" if size in r else over for r in results.values()]
        count = sum(len(terms(sentence)) for sentence in sentences[:size])
        print(f"| {size:,} | {count:,} | {' | '.join(cells)} |", flush=True)
    return args.plot and plot(results, args.plot)


if __name__ == "__main__":
    main()
