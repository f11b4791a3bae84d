from hypothesis import given
from hypothesis import strategies as st

from recall_memory.base.text import plain, shortened


def test_escapes_go_and_words_stay():
    text = "\x1b[31mred\x1b[0m \x1b]0;title\x07a\x00b\x9b\r\nc\u2028d\te \ud83d"
    assert plain(text) == "red ab\nc\u2028d\te ?"


@given(st.text(st.characters(), max_size=300), st.integers(45, 200))
def test_a_cut_is_marked_and_within_its_limit(text, limit):
    result = shortened(text, limit)
    assert len(result) <= limit
    assert result == text or "characters cut" in result
