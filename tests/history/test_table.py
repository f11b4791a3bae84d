from hypothesis import given
from hypothesis import strategies as st

from recall_memory.base.turn import Turn
from recall_memory.history.format import Span
from recall_memory.history.table import Table, line

# A log that was edited by hand may hold refs of any length, some of which begin others.
REFS = st.text("abé", min_size=1, max_size=4)
SOME = st.sets(REFS | st.just(""), max_size=10)


@given(st.lists(REFS, max_size=30), SOME)
def test_the_rows_of_some_refs_are_those_and_no_others(logged, wanted):
    entries = [Turn(ref, "2026-03-01", "one", "claude") for ref in logged]
    lines = [line(entry, Span(at, b"", whole=True)) for at, entry in enumerate(entries)]
    table = Table(b"".join([b"\n", *lines]))
    assert sorted(table.rows_of(wanted)) == sorted(r for r in table.rows() if r.ref in wanted)
