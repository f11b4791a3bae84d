import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_memory.base.text import plain
from recall_memory.language import words
from recall_memory.search import records


@pytest.mark.parametrize(
    "family",
    [
        "decide decided decides deciding",
        "configure configured configuration",
        "query queries queried",
        "run runs running",
        "validate validation validator validating",
        "cache caches cached caching",
        "class classes",
        "fail failed failure",
    ],
)
def test_forms_of_a_word_share_a_stem(family):
    assert len(set(map(words.stem, family.split()))) == 1


@pytest.mark.parametrize(("one", "other"), [("string", "str"), ("state", "status"), ("user", "us")])
def test_different_words_keep_their_own_stems(one, other):
    assert words.stem(one) != words.stem(other)


@pytest.mark.parametrize(
    ("identifier", "parts"),
    [
        ("parseOrderTotals", "parse Order Totals"),
        ("HTTPServerError", "HTTP Server Error"),
        ("MAX_RETRY_COUNT", "MAX RETRY COUNT"),
        ("userIDs", "user IDs"),
        ("utf8Decoder", "utf8 Decoder"),
    ],
)
def test_identifiers_have_parts(identifier, parts):
    assert words.parts(identifier) == parts.split()


@given(st.text().map(plain))
def test_a_query_has_the_terms_that_its_text_is_indexed_under(text):
    asked = {term for word in words.words(text) for term in words.terms(word)}
    assert asked - {""} == set(words.index_terms(text).split())


@given(st.lists(st.sampled_from(["a" * 700, " ", "\n", "語" * 500, ",", "word"])).map("".join))
def test_passages_are_bounded_and_lose_nothing(text):
    pieces = records.passages(text)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= records.PASSAGE_CHARS
