import pytest

from recall_memory.language.terms import subject, terms


def test_function_words_and_punctuation_go():
    assert terms("The parser, and its `max_depth`!") == ["parser", "max_depth"]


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
