import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_memory.language.terms import parts, search_terms, stem, subject, terms


def test_function_words_and_punctuation_go():
    assert terms("The parser, and its `max_depth` ___!") == [stem("parser"), "maxdepth"]


@pytest.mark.parametrize("forms", ["cache caches cached caching", "commit commits committed"])
def test_forms_of_a_word_are_one_term(forms):
    assert len(subject(forms)) == 1


@pytest.mark.parametrize(
    ("sentence", "part"),
    [
        ("导出接口会超时", "超时"),
        ("設定ファイルを更新しました", "ファイル"),
        ("데이터베이스를 바꿨습니다", "데이터베이스"),
        ("Las MIGRACIONES fallan", "migraciones"),
        ("Обновили конфигурацию", "конфигурация"),
        ("أصلح البحث، من فضلك", "البحث"),
        ("החיפוש תוקן", "החיפוש"),
        ("परीक्षण सफल रहा", "परीक्षण"),
        ("READMEを直す", "readme"),
    ],
)
def test_a_word_is_found_in_any_script(sentence, part):
    assert frozenset() < subject(part) < subject(sentence)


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
    assert len(set(map(stem, family.split()))) == 1


@pytest.mark.parametrize(("one", "other"), [("string", "str"), ("state", "status"), ("user", "us")])
def test_different_words_keep_their_own_stems(one, other):
    assert stem(one) != stem(other)


@pytest.mark.parametrize(
    ("identifier", "pieces"),
    [
        ("parseOrderTotals", "parse Order Totals"),
        ("HTTPServerError", "HTTP Server Error"),
        ("MAX_RETRY_COUNT", "MAX RETRY COUNT"),
        ("userIDs", "user IDs"),
        ("utf8Decoder", "utf8 Decoder"),
    ],
)
def test_identifiers_have_parts(identifier, pieces):
    assert parts(identifier) == pieces.split()


@pytest.mark.parametrize(
    "spellings", ["Café cafe cafe\u0301", "order_totals orderTotal", "ＡＰＩ api"]
)
def test_spellings_of_a_word_are_one_term(spellings):
    assert len(subject(spellings)) == 1


@pytest.mark.parametrize("names", ["настройки_базы настройки_сети", "таблица1 таблица2"])
def test_names_in_other_scripts_are_not_cut(names):
    assert len(subject(names)) == 2


@given(st.text(st.characters(max_codepoint=0x2FFF) | st.sampled_from("設定を語 _")))
def test_search_finds_a_text_by_each_word_that_memory_takes_from_it(text):
    found = search_terms(text)
    assert all(any(f.startswith(term) for f in found) for term in terms(text) if len(term) > 1)
