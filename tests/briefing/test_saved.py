import pytest

from recall_memory.briefing import saved


@pytest.mark.parametrize("budget", [400, 1000, 4800])
def test_the_whole_file_keeps_the_budget(world, budget):
    world.configure(max_context_chars=budget)
    world.logged(("Write the wombat importer.", "Written."))
    longest = saved._within("x\n" * budget, budget).ljust(budget - saved._FRAME_CHARS, "x")
    saved.write(world.project, saved.build(world.project)._replace(text=longest))
    assert len((world.store / "context.md").read_text(encoding="utf-8")) == budget
