from recall_memory.search import postings, query, snippet
from support.searching import search, snippets


def test_what_was_said_outweighs_a_dump(world):
    session = world.session().turn("Why?", "The retry budget is three.")
    session.prompt("Look.").run("cat config", "retry budget\n" * 40)
    assert [hit["role"] for hit in search(world, "retry budget")] == ["assistant", "tool"]


def test_the_rest_of_a_turn_lends_evidence(world):
    session = world.session().turn("Is the invoice export slow?", "It lacked an index.")
    session.turn("Is the login slow?", "It lacked an index.").turn("And the invoice page?")
    assert search(world, "invoice lacked index")[0]["ref"] == search(world, "export")[0]["ref"]


def test_a_session_lends_evidence(world):
    wanted = world.session().turn("Work on invoices.").turn("Raise the timeout.")
    world.session().turn("Work on logins.").turn("Raise the timeout.")
    assert search(world, "invoices raise timeout")[0]["session"] == wanted.session


def test_words_that_stand_together_come_first(world):
    together = "Use a connection pool, then a queue for each worker that we start later on."
    apart = "Use a connection, then a queue for each worker that we start later on a pool."
    world.session().turn(together).turn(apart)
    assert snippets(world, "why connection pool") == [together, apart]


def test_an_error_quoted_verbatim_beats_talk_about_it(world):
    session = world.session().prompt("Run the upload test.")
    for _ in range(5):
        session.reply("The upload test may fail on a timeout.")
    session.run("make", "ok\n" * 300 + "FAIL: test upload (timeout)")
    assert search(world, "FAIL: test upload (timeout)")[0]["kind"] == "output"


def test_one_turn_does_not_fill_the_page(world):
    session = world.session().prompt("Fix the deadlock.")
    for number in range(12):
        session.reply(f"Deadlock, attempt {number}.")
    session.prompt("Logs?").run("cat log", "a deadlock was seen")
    refs = [hit["ref"] for hit in search(world, "deadlock")]
    assert len(refs) == 3
    assert refs[0] != refs[1]


def test_the_newer_of_two_equals_comes_first(world):
    world.session(start="2026-01-01T00:00:00Z").turn("Use port 8080.")
    world.session(start="2026-02-01T00:00:00Z").turn("Use port 9090.")
    assert snippets(world, "port") == ["Use port 9090.", "Use port 8080."]


def test_common_words_are_still_found_when_they_are_not_followed_everywhere(world, monkeypatch):
    monkeypatch.setattr(postings, "BUDGET", 0)
    session = world.session().turn("A socket question.")
    session.prompt("Run.").run("a", "socket hang up").prompt("Again.").run("b", "socket open")
    assert snippets(world, "socket hang") == ["socket hang up", "A socket question."]
    assert "socket open" in snippets(world, "socket hang", "--role", "tool")
    assert len(search(world, "socket")) == 3


def test_a_snippet_shows_the_match_deep_in_a_record(world):
    world.session().prompt("Go.").run("make", "ok\n" * 9000 + "segfault at 0x10\n" + "ok\n" * 9000)
    (found,) = snippets(world, "segfault")
    assert "segfault at 0x10" in found
    assert len(found) <= snippet.SNIPPET_CHARS + 2


def test_a_snippet_marks_each_form_of_the_words():
    text, marks = snippet.for_query(
        "Caching parseOrders 在数据库里", query.parse("cache order 数据库")
    )
    assert [text[start:end] for start, end in marks] == ["Caching", "parseOrders", "数据库"]
