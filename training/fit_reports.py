"""Fit the weights of `language/salience.py` on `reports.txt`, and say how well they generalize.

    python3 training/fit_reports.py

Needs scikit-learn. A model wrote and labelled the reports, and none comes from a real session.
In that file a blank line ends a report, "?" gives its request and "#" a heading. Any other line is
a class and a sentence, which "- " makes a list item and "+" joins to the paragraph before.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

from recall_memory.language import salience, textrank
from recall_memory.language.prose import Sentence
from recall_memory.language.terms import terms

REPORTS = Path(__file__).with_name("reports.txt")
CLASSES = "xdcko"  # In the order of `salience.Judgement`.
FEWEST_REPORTS = 2  # A word of one report alone is its topic.


class Example(NamedTuple):
    features: dict[str, float]
    label: int
    report: int


def examples():
    for number, report in enumerate(REPORTS.read_text(encoding="utf-8").strip().split("\n\n")):
        heading, labels, sentences = "", [], []
        for line in report.split("\n")[1:]:
            mark, text = line.split(" ", 1)
            if mark == "#":
                heading = text
                continue
            bare = text.removeprefix("- ").removeprefix("+")
            sentences.append(Sentence(bare, heading, text[0] != "+", text[0] == "-"))
            labels.append(CLASSES.index(mark))
        scores = textrank.rank([terms(sentence.text) for sentence in sentences]).scores
        for place, sentence in enumerate(sentences):
            yield Example(salience.features(sentence, place, scores[place]), labels[place], number)


def main():
    rows, labels, reports = zip(*examples())
    uses = {(name, report) for row, report in zip(rows, reports) for name in row}
    spread = Counter(name for name, _ in uses)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: float(value) for name, value in row.items() if spread[name] >= FEWEST_REPORTS}
        for row in rows
    )
    model = LogisticRegression(C=2.0, fit_intercept=False, max_iter=1000)
    accuracy = cross_val_score(model, matrix, labels, groups=reports, cv=GroupKFold(10)).mean()
    columns = model.fit(matrix, labels).coef_.T.round(2).tolist()
    lines = [
        f"{json.dumps(name, ensure_ascii=False)}: {column}"
        for name, column in zip(vectorizer.feature_names_, columns)
    ]
    Path(salience.WEIGHTS).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{len(rows)} sentences, {len(lines)} features, {accuracy:.2f} right on unseen reports")


if __name__ == "__main__":
    main()
