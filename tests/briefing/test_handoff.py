from concurrent.futures import ThreadPoolExecutor


def window(world, pid, subject):
    session = world.session().prompt(f"Write the {subject} importer.").edit(f"{subject}.py")
    world.hook("Stop", session.reply(f"The {subject} importer is written."))
    return session, {"CLAUDE_PID": pid}


def test_two_windows_that_save_and_clear_at_once_each_get_their_own_work(world):
    windows = [window(world, "1", "wombat"), window(world, "2", "quokka")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: world.recall("save"), windows))
        list(pool.map(lambda w: world.hook("SessionEnd", w[0], reason="clear", env=w[1]), windows))
        contexts = list(pool.map(lambda w: world.start(source="clear", env=w[1])[0], windows))
    assert [("wombat" in c, "quokka" in c) for c in contexts] == [(True, False), (False, True)]
    assert all("on purpose" in context for context in contexts)
    assert len(list(world.store.rglob("handoff.md"))) == len(world.turns()) == 2


def test_a_session_end_that_was_cut_short_still_hands_over(world):
    session, env = window(world, "1", "wombat")
    window(world, "2", "quokka")
    world.hook("SessionEnd", session, reason="clear", env=env)
    next(world.store.rglob("handoff.md")).unlink()
    context, _ = world.start(source="clear", env=env)
    assert ("wombat" in context, "quokka" in context) == (True, False)


def test_rules_from_other_sessions_come_along(world):
    world.logged(("Never touch the billing tables.", "Understood."))
    session, env = window(world, "1", "wombat")
    world.hook("SessionEnd", session, reason="clear", env=env)
    assert "Never touch the billing tables." in world.start(source="clear", env=env)[0]
