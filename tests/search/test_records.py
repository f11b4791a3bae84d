from hypothesis import given
from hypothesis import strategies as st

from recall_memory.search import records


@given(st.lists(st.sampled_from(["a" * 700, " ", "\n", "語" * 500, ",", "word"])).map("".join))
def test_passages_are_bounded_and_lose_nothing(text):
    pieces = records.passages(text)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= records.PASSAGE_CHARS
