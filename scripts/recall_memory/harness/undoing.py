"""Which turns a rewind takes back. The record of recent turns is a short string, for a cursor."""

from collections.abc import Collection

from recall_memory.base.seal import fingerprint

DEPTH = 100


def followed(recent: str, ref: str, parents: Collection[str] = ()) -> tuple[str, list[str]]:
    """Return `recent` with this turn, and the refs that it undoes.

    A turn that goes on from where an earlier one did undoes that one and all since.
    """
    steps, keys = recent.split(), [short(parent) for parent in parents]
    refs = [_ref(step) for step in steps]
    if ref in refs:  # It has been read before.
        steps = steps[: refs.index(ref)]
    siblings = (at for at, step in enumerate(steps) if any(f"{key}:" in step for key in keys))
    first = next(siblings, len(steps))
    kept = [*steps[:first], ":".join([*keys, ref])]
    return " ".join(kept[-DEPTH:]), refs[first : len(steps)]


def rolled_back(recent: str, count: int) -> tuple[str, list[str]]:
    """Return `recent` without its last `count` turns, and their refs."""
    steps = recent.split()
    first = max(len(steps) - count, 0)
    return " ".join(steps[:first]), [_ref(step) for step in steps[first:]]


def short(identifier: str) -> str:
    return fingerprint(identifier)[:8]


def _ref(step: str) -> str:
    return step.rpartition(":")[2]
