"""Fit the weights of `language/intent.py` to the sentences in this folder.

Run `python3 training/fit.py` after changing them or the features. It needs scikit-learn.
"""

import json
import sys
from collections import Counter
from itertools import cycle
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER.parent / "scripts"))

from recall_memory.language import intent  # noqa: E402

PASSING, RULE, CHOICE = range(3)
LEAST_SENTENCES = 2  # A feature seen in fewer says more of one sentence than of its kind.
INVERSE_PENALTY = 5.0


def lines(name):
    every = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in every if line and not line.startswith("#")]


def examples():
    """Return each sentence with the number of its label."""
    found = [(line, PASSING) for line in lines("passing")]
    found += [(line, RULE) for line in lines("rule")]
    found += [(line, CHOICE) for line in lines("choice")]
    for line in lines("errands"):
        if line.startswith("> "):
            openings = cycle(line[2:].split(" | "))
        else:
            found += [(line, PASSING), (f"{next(openings)} {line}", RULE)]
    return found


def common(sets):
    counts = Counter(member for members in sets for member in members)
    return {member for member, count in counts.items() if count >= LEAST_SENTENCES}


def fitted(labelled):
    """Return each feature's weights for a rule and for a choice, against a passing remark."""
    sentences, labels = zip(*labelled)
    known = common(set(intent.tokens(sentence)) for sentence in sentences)
    described = [intent.features(sentence, known) for sentence in sentences]
    kept = common(map(set, described))
    vectorizer = DictVectorizer()
    rows = [{name: found[name] for name in found if name in kept} for found in described]
    model = LogisticRegression(C=INVERSE_PENALTY, solver="newton-cg", tol=1e-8)
    model.fit(vectorizer.fit_transform(rows), labels)
    columns = {intent.BIAS: model.intercept_, **dict(zip(vectorizer.feature_names_, model.coef_.T))}
    return {
        feature: (rule - passing, choice - passing)
        for feature, (passing, rule, choice) in columns.items()
    }


def as_text(table):
    """Write one feature to a line, so that a change to the table can be read in a diff."""
    rows = [
        f"{json.dumps(feature, ensure_ascii=False)}: [{rule:.2f}, {choice:.2f}]"
        for feature, (rule, choice) in sorted(table.items())
    ]
    return "{\n" + ",\n".join(rows) + "\n}\n"


def main():
    table = fitted(examples())
    Path(intent.WEIGHTS).write_bytes(as_text(table).encode())
    print(f"Wrote {len(table):,} features to {intent.WEIGHTS}.")


if __name__ == "__main__":
    main()
