import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall_memory.search.records import PASSAGE_CHARS
from support.searching import run, search, snippets


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("don't", "Please don't squash."),
        ("src/app.py", "The bug is in src/app.py today."),
        ("ABC-123", "See ticket ABC-123."),
        ("TODO: fix", "# TODO: fix the rounding"),
        ('"unclosed quote', "An unclosed quote broke it."),
        ("NOT NULL", "Make the column NOT NULL."),
        ("NEAR(a b) OR *", "Call near(a, b) first."),
        ("terms:secret^", "The secret terms are gone."),
        ("--force-with-lease", "Push with --force-with-lease."),
        (r"C:\Users\dev\app.cs", r"Open C:\Users\dev\app.cs now."),
        ("=>", "Use x => y here."),
        ("🚀", "Shipped 🚀"),
        ("order totals", "Rename parseOrderTotals."),
        ("parse_order_totals", "Rename parseOrderTotals."),
        ("parseordertotals", "Rename parseOrderTotals."),
        ("GitHub", "It is on github."),
        ("cafe resume", "Le résumé du café."),
        ("Résumé", "the re\u0301sume\u0301 page"),
        ("STRASSE", "Die Straße ist zu."),
        ("данных", "База ДАННЫХ упала."),
        ("डेटाबेस", "हमारा डेटाबेस धीमा है"),
        ("数据库", "我们决定把数据库换掉。"),
        ("库", "我们决定换掉数据库"),
        ("データベースの移行", "昨日データベースを移行しました。"),
        ("ﾃｽﾄ", "テストが落ちた"),
        ("redis", "キャッシュはRedisにした"),
        ("데이터베이스", "데이터베이스를 바꿨다"),
        ("конфигурация", "Обновили конфигурацию."),
        ("Why did we stop caching queries?", "The query cache was stopped."),
    ],
)
def test_any_query_is_text_and_finds_its_match(world, query, text):
    world.session().turn("An app for tickets, in src.").turn(text).turn("Something else entirely.")
    assert snippets(world, query)[0] == text


@settings(max_examples=60)
@given(st.text(st.sampled_from('"*():^-+{}_§ \0\ud800\u0301aZ9語ｶ½')))
def test_no_query_is_an_error(world, query):
    if not world.store.exists():
        world.session().turn("a Z9 語")
    assert run(world, "search", "--", query + " a")[0] == 0
    assert run(world, "search", "--", "(" + query)[0] == 0


def test_a_quoted_phrase_needs_its_words_in_order(world):
    world.session().turn("The pool refused a connection.").turn("Got: connection\nrefused.")
    assert snippets(world, '"connection refused"') == ["Got: connection refused."]
    assert snippets(world, '"refused connection"') == []


@pytest.mark.parametrize("query", ['"lib deep util"', "lib/deep/util"])
def test_a_match_may_lie_across_two_passages(world, query):
    world.session().prompt("Go.").run("ls", "x," * (PASSAGE_CHARS // 2 - 3) + "lib/deep/util")
    (snippet,) = snippets(world, query)
    assert "lib/deep/util" in snippet


def test_one_name_is_not_matched_by_a_part_of_it(world):
    world.session().turn("Set BILLING_REGION to eu.")
    assert search(world, "BILLING_CURRENCY") == []


def test_quotes_that_belong_to_an_error_message_are_no_phrase(world):
    world.session().turn("Cannot find module left-pad")
    assert snippets(world, 'Cannot find module "lodash"') == ["Cannot find module left-pad"]


@pytest.mark.parametrize("typed", ["postgers", "postgrez", "pstgres", "9fceb02"])
def test_a_near_spelling_is_tried_and_announced(world, typed):
    world.session().turn("We moved to Postgres in 9fceb02d0ae5.")
    _, out, err = run(world, "search", typed)
    assert "We moved to Postgres" in out
    assert "Nothing matched as typed" in err


def test_a_word_that_matches_is_not_respelled(world):
    world.session().turn("Fix the form.").turn("Read from disk.").turn("Copy from here.")
    assert snippets(world, "form") == ["Fix the form."]


def test_a_regular_expression_is_for_those_who_ask(world):
    world.session().prompt("Build.").run("make", "ld: ERR_4471 in main").reply("It is ERR_x.")
    assert snippets(world, r"ERR_\d+", "--regex") == ["ld: ERR_4471 in main"]
    status, _, err = run(world, "search", "--regex", "(")
    assert status == 1
    assert "no regular expression" in err
