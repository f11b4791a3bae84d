import pytest

from support.searching import run, search, snippets

SAID = {
    "Добавь проверку перед миграцией базы.": "миграция проверка база базами",
    "Исправь ошибки в тестах и файлах.": "ошибка ошибок тесты тестов файл",
    "Las migraciones fallan cuando faltan pedidos.": "migración pedido falla",
    "Sprawdź błędy przed migracją bazy.": "migracja migracji baza",
    "Bitte prüfe zuerst alle Rechnungen.": "Rechnung prüfen",
    "Virhe löytyi tietokannasta eilen.": "tietokannan virheen",
    "Hata veritabanında değil, dosyalarda.": "veritabanı dosya",
    "Έλεγξε τους πίνακες της βάσης.": "πίνακας βάση",
}


@pytest.mark.parametrize(("sentence", "words"), SAID.items())
def test_a_word_finds_its_other_forms(world, sentence, words):
    world.session().turn(sentence, "Ok.")
    for word in words.split():
        status, out, err = run(world, "search", word)
        assert (status, sentence in out, err) == (0, True, ""), word


@pytest.mark.parametrize("word", ["мигание", "провода", "конфликт", "стоп"])
def test_a_word_that_only_begins_alike_is_not_found(world, word):
    world.session().turn("Добавь проверку конфигурации перед миграцией. Стол занят.")
    assert search(world, word) == []


def test_every_form_is_found_and_the_one_typed_comes_first(world):
    world.session().turn("Обнови база").turn("Почини базу").turn("Удали базы")
    found = snippets(world, "базу")
    assert (found[0], len(found)) == ("Почини базу", 3)


def test_a_snippet_shows_the_form_that_was_found(world):
    world.session().turn("слово " * 100 + "перед миграцией " + "слово " * 100)
    assert "миграцией" in snippets(world, "миграция")[0]


def test_english_words_gain_no_false_friends(world):
    world.session().turn("Sign the contract.").turn("Raise the contrast.")
    assert snippets(world, "contract") == ["Sign the contract."]


def test_a_phrase_is_matched_as_typed(world):
    world.session().turn("Проверь базы данных.")
    assert search(world, '"база данных"') == []
