"""Of a subagent's commands, the log keeps only what got round a failure of the setup."""

from recall_memory.harness.detours import with_detours_only
from support.turns import edit, failed, passed

NO_YAML = "ModuleNotFoundError: No module named 'yaml'"


def test_a_failure_of_the_setup_is_kept_with_the_way_round_it():
    detour = [failed("pytest", NO_YAML), passed("uv sync"), passed("uv run pytest")]
    change = edit("a.py")
    assert with_detours_only([passed("ls"), *detour, passed("pytest"), change]) == [*detour, change]


def test_other_failures_are_not():
    assert with_detours_only([failed("pytest", NO_YAML), passed("ls")]) == []
    assert with_detours_only([failed("pytest", "FAILED a.py::test_tax"), passed("pytest")]) == []
