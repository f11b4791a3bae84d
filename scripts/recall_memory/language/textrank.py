"""TextRank over TF-IDF vectors, in time linear in the words.

With unit rows X, the cosine graph is W = XXᵀ - I, so Wv = X(Xᵀv) - v and W is never built.
PageRank's scores are Dy, where D holds the degrees and (D - damping·W)y = prior. That system is
symmetric, so conjugate gradients solve it in a fraction of the steps of power iteration.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from math import log, sqrt
from operator import itemgetter, mul, truediv
from typing import NamedTuple

from recall_memory.base.errors import RecallError

DAMPING = 0.85
NUMPY_FROM_TERMS = 80_000  # Below this, importing numpy takes longer than it saves.
_MAX_STEPS = 50
_NO_DEGREE = 1e-9
_DIGITS = 7  # The engines add in different orders. Rounding keeps their ties the same.

Vector = list[float]
Spread = Callable[[Vector], Vector]  # v -> Wv


class Ranking(NamedTuple):
    scores: Vector  # One for each sentence, with a mean of 1.
    engine: str


def rank(
    sentences: Sequence[Sequence[str]],
    prior: Vector | None = None,
    engine: str = "auto",
    tolerance: float = 1e-3,
) -> Ranking:
    """`sentences` are lists of terms. The walk restarts in proportion to `prior`, all positive."""
    engine = _choose(engine, sum(map(len, sentences)))
    if not sentences:
        return Ranking([], engine)
    spread = _numpy_graph(sentences) if engine == "numpy" else _python_graph(sentences)
    scores = _pagerank(spread, prior or [1.0] * len(sentences), tolerance)
    scale = len(scores) / sum(scores)
    return Ranking([round(score * scale, _DIGITS) for score in scores], engine)


def idf(holding: int, total: int) -> float:
    return log((1 + total) / (1 + holding)) + 1


def _choose(engine: str, size: int) -> str:
    if engine == "python" or (engine == "auto" and size < NUMPY_FROM_TERMS):
        return "python"
    try:
        import numpy  # noqa: F401
    except ImportError:
        if engine == "auto":
            return "python"
        raise RecallError(
            "numpy is not installed for this Python. Install it, or use --engine python, "
            "which selects the same sentences."
        ) from None
    return "numpy"


def _pagerank(spread: Spread, prior: Vector, tolerance: float) -> Vector:
    sums = spread([1.0] * len(prior))
    degrees = [total if total > _NO_DEGREE else 1.0 for total in sums]
    # A constant y is most of the answer, and its image is known without another product.
    image = [degree - DAMPING * total for degree, total in zip(degrees, sums)]
    level = sum(prior) / sum(image)
    solution = [level] * len(prior)
    residual = [p - level * q for p, q in zip(prior, image)]
    direction = list(map(truediv, residual, degrees))
    error = sum(map(mul, residual, direction))
    enough = tolerance**2 * sum(prior) ** 2 / sum(degrees)
    for _ in range(_MAX_STEPS):
        if error <= enough:
            break
        image = [d * p - DAMPING * w for d, p, w in zip(degrees, direction, spread(direction))]
        step = error / sum(map(mul, direction, image))
        solution = [y + step * p for y, p in zip(solution, direction)]
        residual = [r - step * q for r, q in zip(residual, image)]
        scaled = list(map(truediv, residual, degrees))
        previous, error = error, sum(map(mul, residual, scaled))
        ratio = error / previous
        direction = [z + ratio * p for z, p in zip(scaled, direction)]
    return list(map(mul, solution, degrees))


def _python_graph(sentences: Sequence[Sequence[str]]) -> Spread:
    """A term is listed once for each use, so both products are plain sums, which run in C."""
    total = len(sentences)
    uses: defaultdict[str, list[int]] = defaultdict(list)
    for row, sentence in enumerate(sentences):
        for term in sentence:
            uses[term].append(row)
    lengths, own = [0.0] * total, [0.0] * total  # Squared: of each row, and of its shared terms.
    shared: list[list[int]] = [[] for _ in sentences]
    columns: list[Callable[[Vector], Vector]] = []
    weights: Vector = []
    unshared = idf(1, total) ** 2
    for rows in uses.values():
        if rows[0] == rows[-1]:
            lengths[rows[0]] += unshared * len(rows) ** 2
            continue
        weight = idf(len(set(rows)), total) ** 2
        column, last, count = len(columns), -1, 0
        for row in rows:
            count = count + 2 if row == last else 1  # 1 + 3 + 5 + … is the square of the uses.
            own[row] += weight * count
            shared[row].append(column)
            last = row
        columns.append(itemgetter(*rows))
        weights.append(weight)
    scales = [1 / sqrt(a + b) if a + b else 0.0 for a, b in zip(lengths, own)]
    # Given fewer than two places, an itemgetter returns no tuple. The last place holds zero.
    getters = [itemgetter(*row) if len(row) > 1 else itemgetter(*row, -1, -1) for row in shared]

    def spread(vector: Vector) -> Vector:
        scaled = list(map(mul, vector, scales))
        by_term = [w * sum(column(scaled)) for w, column in zip(weights, columns)] + [0.0]
        return [
            s * (sum(row(by_term)) - o * v) for s, row, o, v in zip(scales, getters, own, scaled)
        ]

    return spread


def _numpy_graph(sentences: Sequence[Sequence[str]]) -> Spread:
    import numpy as np

    total = len(sentences)
    used = [term for sentence in sentences for term in sentence]
    numbers = {term: number for number, term in enumerate(Counter(used))}
    cells = np.fromiter(map(numbers.__getitem__, used), np.int64, len(used)) * total
    cells += np.repeat(np.arange(total), list(map(len, sentences)))
    cells, counts = np.unique(cells, return_counts=True)
    columns, rows = np.divmod(cells, total)
    values = counts * (np.log((1 + total) / (1 + np.bincount(columns))) + 1)[columns]
    values /= np.sqrt(np.bincount(rows, values**2, total))[rows]
    own = np.bincount(rows, values**2, total)

    def spread(vector: Vector) -> Vector:
        given = np.array(vector)
        by_term = np.bincount(columns, values * given[rows])
        product: Vector = (
            np.bincount(rows, values * by_term[columns], total) - own * given
        ).tolist()
        return product

    return spread
