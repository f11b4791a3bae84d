import json

from recall_memory.memory.outline import Outline
from recall_memory.memory.outlining import of_turns
from support.turns import digest, edit, event, section, turn

ASK = "Add pagination to the orders endpoint"
OUTCOME = "The orders endpoint now returns pages of fifty, with a cursor for the next one."


def test_a_greeting_is_never_the_title():
    turns = [turn("hello", "Hi."), turn("continue", "With what?")]
    assert of_turns(turns).title == ""
    turns.append(turn(ASK))
    assert (of_turns(turns).title, of_turns(turns).title_ref) == (ASK, turns[2].ref)


def test_what_was_written_to_stand_alone_makes_the_title():
    turns = [turn(ASK, edit("a.py"))]
    for added, title in [
        (event("commit", "abc1234 Page the orders"), "Page the orders"),
        (event("pull-request", "https://example.com/pull/7 Order paging"), "Order paging"),
        (event("title", "Paginate order listing"), "Paginate order listing"),
        (event("title", "Q3", status="named"), "Q3"),
    ]:
        turns.append(turn("ok", added))
        assert (of_turns(turns).title, of_turns(turns).title_ref) == (title, turns[-1].ref)
    assert of_turns([*turns, turn("ok", event("title", "Order listing chat"))]).title == "Q3"


def test_each_part_of_a_sessions_line_cites_its_own_turn():
    asked, done = turn(ASK, "Where?"), turn("in the API", edit("a.py"), OUTCOME)
    aside = turn("What does HTTP 418 mean?", "The status says that the server is a teapot now.")
    latest = turn("Translate the checkout page", edit("b.py"), session="two")
    assert section(digest(asked, done, aside, latest), "Other sessions") == (
        f"- 2026-03-01: {ASK} [{asked.ref}]; {OUTCOME} [{done.ref}]"
    )


def test_an_outline_survives_json():
    delivered = event("commit", "abc1234 Page"), event("pull-request", "https://example.com/7 Page")
    outline = of_turns([turn(ASK, edit("api/a.py"), *delivered, OUTCOME)])
    restored = Outline.from_json(json.loads(json.dumps(outline)))
    assert (restored.title, restored.outcome, restored.area) == ("Page", OUTCOME, "api")
    assert restored.commits == outline.commits
