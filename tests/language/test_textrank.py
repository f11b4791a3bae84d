import math
import random
import sys
from collections import Counter

import pytest

from recall_memory.base.errors import RecallError
from recall_memory.language import textrank


def document(seed, size):
    """Zipf-like sentences, with a repeat, a loner and an empty one."""
    rng = random.Random(seed)
    words = [f"w{n}" for n in range(300)]
    weights = [1 / (n + 1) for n in range(300)]
    sentences = [rng.choices(words, weights, k=rng.randint(1, 14)) for _ in range(size)]
    return [*sentences, sentences[0], ["alone"], []]


def explicit_graph(sentences):
    networkx = pytest.importorskip("networkx")
    holding = Counter(term for sentence in sentences for term in set(sentence))
    idf = {term: math.log((1 + len(sentences)) / (1 + n)) + 1 for term, n in holding.items()}
    vectors = [{term: n * idf[term] for term, n in Counter(s).items()} for s in sentences]
    graph = networkx.empty_graph(len(sentences))
    for i, a in enumerate(vectors):
        for j, b in enumerate(vectors[:i]):
            if dot := sum(weight * b.get(term, 0) for term, weight in a.items()):
                graph.add_edge(i, j, weight=dot / math.hypot(*a.values()) / math.hypot(*b.values()))
    return networkx, graph


@pytest.mark.parametrize("engine", ["python", "numpy"])
@pytest.mark.parametrize("has_prior", [False, True])
def test_scores_are_pagerank_on_the_cosine_graph(engine, has_prior):
    pytest.importorskip("scipy")
    sentences = document(1, 120)
    prior = [1 / (1 + n % 7) if has_prior else 1.0 for n in range(len(sentences))]
    networkx, graph = explicit_graph(sentences)
    expected = networkx.pagerank(graph, personalization=dict(enumerate(prior)), tol=1e-12)
    scores = textrank.rank(sentences, prior, engine).scores
    assert scores == pytest.approx([expected[n] * len(scores) for n in graph], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_looser_tolerance_leaves_fourth_roots_within_a_hundredth(seed):
    sentences = document(seed, 400)
    loose, tight = (textrank.rank(sentences, tolerance=t).scores for t in (0.01, 1e-9))
    assert loose != tight
    assert [s**0.25 for s in loose] == pytest.approx([s**0.25 for s in tight], rel=0.01)


@pytest.mark.parametrize("tolerance", [0.01, 0.001])
@pytest.mark.parametrize("seed", range(5))
def test_both_engines_give_one_order(seed, tolerance):
    pytest.importorskip("numpy")
    sentences = document(seed, 400)
    rankings = [textrank.rank(sentences, None, engine, tolerance) for engine in ("python", "numpy")]
    assert [ranking.engine for ranking in rankings] == ["python", "numpy"]
    first, second = (sorted(range(400), key=r.scores.__getitem__) for r in rankings)
    assert first == second


def test_the_sentence_that_others_share_most_with_wins():
    scores = textrank.rank([["a", "x"], ["a", "b", "c"], ["b", "y"], ["c", "z"]]).scores
    assert max(scores) == scores[1] > scores[0] == scores[2] == scores[3]


@pytest.mark.parametrize("engine", ["python", "numpy"])
@pytest.mark.parametrize("sentences", [[], [[]], [["a"]], [["a"], ["b"]], [["a"], ["a"]]])
def test_trivial_graphs_rank_evenly(sentences, engine):
    if engine == "numpy":
        pytest.importorskip("numpy")
    assert textrank.rank(sentences, engine=engine).scores == [1.0] * len(sentences)


def test_numpy_is_used_only_where_it_pays(monkeypatch):
    pytest.importorskip("numpy")
    assert textrank.rank(document(1, 50)).engine == "python"
    monkeypatch.setattr(textrank, "NUMPY_FROM_TERMS", 10)
    assert textrank.rank(document(1, 50)).engine == "numpy"


def test_without_numpy_auto_falls_back_and_asking_for_it_is_an_error(monkeypatch):
    monkeypatch.setitem(sys.modules, "numpy", None)
    monkeypatch.setattr(textrank, "NUMPY_FROM_TERMS", 0)
    assert textrank.rank([["a"]]).engine == "python"
    with pytest.raises(RecallError, match="--engine python"):
        textrank.rank([], engine="numpy")
