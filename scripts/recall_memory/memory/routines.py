"""How things are run here: the commands that work, from all sessions."""

from __future__ import annotations

import re

from recall_memory.base.turn import Kind, Status, Turn
from recall_memory.language.shell import Step, is_target, steps
from recall_memory.memory.experience import Routine
from recall_memory.memory.failures import COMMAND_CHARS, has_passed, way_to
from recall_memory.memory.safeguards import skips_checks
from recall_memory.memory.state import Memory

_MOST = 60
_SLASH_COMMAND = r"/[\w:-]+"
_UNKNOWN = ("not found", "missing script", "no rule to make", "unknown command", "no such file")


def fold_in(memory: Memory, turn: Turn) -> None:
    """Count slash commands and commands that passed, and set aside those that no longer exist."""
    if memory.outlines.of(turn).is_scripted and memory.routines:
        return
    for event in turn.of(Kind.COMMAND):
        is_unknown = event.status == Status.FAILED and any(
            map(event.detail.lower().count, _UNKNOWN)
        )
        for step in filter(_is_repeatable, steps(event.text)):
            name = _name(step)
            known = Routine._make(memory.routines[name]) if name in memory.routines else None
            if has_passed(event):
                memory.routines[name] = _after_run(known, step, turn, memory)
            elif known and is_unknown and known.text == way_to(step, turn) + step.text:
                memory.routines[name] = known._replace(works=False)
    for prompt in turn.typed:
        if re.fullmatch(_SLASH_COMMAND, name := prompt.text[:80].partition(" ")[0]):
            known = Routine._make(memory.routines[name]) if name in memory.routines else None
            memory.routines[name] = _after_run(known, Step(name, (name,), ""), turn, memory)
    while len(memory.routines) > _MOST:
        use = {
            n: Routine._make(r).standing(memory.working_turns) for n, r in memory.routines.items()
        }
        del memory.routines[min(use, key=use.__getitem__)]


def _is_repeatable(step: Step) -> bool:
    """Whether it is the project's own: no call to git, inline script, scratch file or shortcut."""
    is_inline = "$" in step.text or not {"-c", "-e", "-"}.isdisjoint(step.text.split()[1:2])
    is_elsewhere = any(word.lstrip("\"'").startswith(("/", "~")) for word in step.words)
    is_bare = len(step.words) == 1 and not step.purpose and not is_target(step.words[0])
    is_ours = step.program not in ("git", "gh") and len(step.text) <= COMMAND_CHARS
    return is_ours and not (is_inline or is_elsewhere or is_bare or skips_checks(step.text))


def _name(step: Step) -> str:
    """`pytest a.py` and `pytest -q` are one routine, but not the same under a launcher."""
    words = [word for word in step.words[:3] if word != "run"]
    named = [word for word in words[1:2] if not (step.purpose and is_target(word))]
    return " ".join([step.launcher, step.words[0], *named]).strip()


def _after_run(known: Routine | None, step: Step, turn: Turn, memory: Memory) -> Routine:
    text, now = way_to(step, turn) + step.text, memory.working_turns
    narrowing = [word for word in step.text.split() if word != "./..."]
    breadth = 1 / (len(narrowing) + len(step.text) / 40)
    run = Routine(text, turn.ref, step.purpose, turn.session, now, round(breadth, 4))
    if not known:
        return run
    # An old form gives way in the end, even to a narrower one.
    # A shell stays in its folder, so a later run without the `cd` may still have needed it.
    has_moved = turn.session in memory.moved_shells and not step.folder
    if known.works and (known.breadth > breadth or (has_moved and known.text.startswith("cd "))):
        run = run._replace(text=known.text, ref=known.ref, breadth=round(known.breadth * 0.99, 4))
    sessions = known.sessions + (known.session != turn.session)
    return run._replace(sessions=sessions, turns=known.turns + (known.at != now))
