import pytest


@pytest.mark.parametrize("budget", [400, 700, 1000])
def test_the_whole_file_keeps_the_budget_when_redaction_lengthens_it(world, budget):
    world.configure(max_context_chars=budget)
    world.init_git()
    for number in range(5):  # Git's words pass the gate only once the digest is written.
        secrets = " ".join(f"DB{n}_PASSWORD=k{number}Zq7" for n in range(4))
        world.git("commit", "-q", "--allow-empty", "-m", secrets)
    world.logged(("Write the wombat importer.", "Written."))
    world.recall("save")
    saved = (world.store / "context.md").read_text(encoding="utf-8")
    assert "wombat" in saved
    assert "Zq7" not in saved
    assert len(saved) <= budget


def test_a_note_pinned_after_a_hand_edit_reaches_the_next_start(world):
    world.logged(("Write the wombat importer.", "Written."))
    world.recall("save")
    path = world.store / "context.md"
    path.write_text(path.read_text(encoding="utf-8").replace("wombat", "quokka"), encoding="utf-8")
    world.recall("note", "Staging is down until Friday")
    context, _ = world.start()
    assert "quokka" in context
    assert context.count("Staging is down until Friday") == 1
