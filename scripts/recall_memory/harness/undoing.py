"""Which turns a rewind takes back. The record of recent turns is a short string, for a cursor."""

from collections.abc import Collection

from recall_memory.base.seal import fingerprint

DEPTH = 100
_UNPROMPTED = "+:"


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


def trailed(recent: str, ref: str) -> str:
    """Return `recent` with a turn that no prompt opened, and that goes with the one before it."""
    return " ".join([*recent.split(), f"{_UNPROMPTED}{ref}"][-DEPTH:])


def rolled_back(recent: str, count: int) -> tuple[str, list[str]]:
    """Return `recent` without its last `count` prompts and what followed them, and those refs."""
    steps = recent.split()
    prompts = [at for at, step in enumerate(steps) if not step.startswith(_UNPROMPTED)]
    first = min(prompts[-count:], default=len(steps)) if count > 0 else len(steps)
    return " ".join(steps[:first]), [_ref(step) for step in steps[first:]]


def short(identifier: str) -> str:
    return fingerprint(identifier)[:8]


def _ref(step: str) -> str:
    return step.rpartition(":")[2]
