import json
import re

from hypothesis import given
from hypothesis import strategies as st

from recall_memory.view import document

PIECES = ["</script>", "<!--", "<script>", "$script", "${style}", "\\", '"', "\u2028", "é", "\n"]


def embedded(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_comes_back_and_adds_no_markup(text):
    page = document.render({"project": text})
    assert embedded(page) == {"project": text}
    assert page.count("<") == document.render({}).count("<")


def test_characters_that_reorder_text_are_spelled_out():
    page = document.render({"project": "a\u202eb\u2066c שלום"})
    assert embedded(page) == {"project": "a<U+202E>b<U+2066>c שלום"}


def test_the_page_names_no_address_and_parses_no_markup():
    page = document.render({})
    assert not re.findall(r"https?:|url\(|@import|\bsrc=|innerHTML|insertAdjacentHTML", page)
    assert "default-src 'none'" in page
    assert "unsafe" not in page
