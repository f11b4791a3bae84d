def test_a_runaway_regex_gives_up_with_a_message(world):
    world.logged(("Make the basket page show the delivery date before the customer pays", "Done."))
    assert "gave up" in world.recall("search", "--regex", r"(\w+\s?)+:", status=1)
