import json


def test_a_hit_has_its_sessions_outcome(world):
    session = world.session().prompt("Add paging to the orders endpoint")
    session.edit("orders.py")
    session.reply("Added paging to the orders endpoint, with fifty orders to a page.")
    (summary,) = json.loads(world.recall("sessions", "--json"))
    best = json.loads(world.recall("search", "--json", "paging"))[0]
    assert best["outcome"] == summary["outcome"] != ""
