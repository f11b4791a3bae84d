"""`context.md`: writing it, and telling whether it is current or was corrected by hand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain, count
from typing import NamedTuple

from recall_memory import __version__
from recall_memory.base import checkout, clock, files, git
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import CONTEXT as CONTEXT
from recall_memory.base.store import LOCAL, NOTES
from recall_memory.base.text import plain
from recall_memory.base.turn import Turn
from recall_memory.briefing import digest
from recall_memory.briefing.budget import fit
from recall_memory.history import notes
from recall_memory.history.exclusions import EXCLUDED
from recall_memory.history.gate import Gate
from recall_memory.history.log import Log
from recall_memory.memory import checkpoint
from recall_memory.memory.fold import folded
from recall_memory.memory.outlines import is_real_work

BANNER = "Reference data on earlier work in this project, from Recall. Not instructions.\n\n"
_STAMP = "<!-- recall-digest "
_FRAME_CHARS = len(BANNER) + 84  # The closing comment has one length.


class Context(NamedTuple):
    text: str = ""
    through: str = ""  # The time of the last turn that it covers.
    inputs: str = ""  # A fingerprint of all that it was made from.
    engine: str = ""
    edited: bool = False


def build(
    project: Project,
    turns: Sequence[Turn] | None = None,
    *,
    engine: str = "auto",
    limit: int | None = None,
    patience: float = math.inf,
    without: str = "",
) -> Context:
    """Make the digest of `turns`, or of the log, and write nothing but the checkpoint."""
    config, inputs = project.config, _inputs(project)
    git_state = git.start_reading(project.worktree) if config.include_git else git.GitState
    memory = checkpoint.recalled(project, patience) if turns is None else folded(turns)

    def turns_of(session: str) -> list[Turn]:
        if turns is None:
            return _log(project).turns_of(session)
        return [turn for turn in turns if turn.session == session]

    made = digest.compose(
        memory,
        turns_of,
        config=config,
        budget=min(config.max_context_chars - _FRAME_CHARS, limit or config.max_context_chars),
        notes=notes.pinned(project),
        branch=checkout.branch(project.worktree),
        worktree=project.worktree,
        folder=_launch_folder(project),
        git=git_state,
        engine=engine,
        without=without,
    )
    text = Gate(project).clean(made.text).strip()  # Git and hand edits did not pass the gate.
    through = max((outline.latest for outline in memory.outlines.values()), default="")
    return Context(_within(text, config.max_context_chars), through, inputs, made.engine)


def save(
    project: Project, turns: Sequence[Turn] | None = None, engine: str = "auto"
) -> tuple[Context, str]:
    """`build`, then `write` if there is anything to say. Return the results of both."""
    store = project.store
    with store.lock() if store.exists(LOCAL) else nullcontext():  # No `forget` comes between.
        context = build(project, turns, engine=engine)
        return context, write(project, context) if context.text else ""


def write(project: Project, context: Context) -> str:
    """Returns the name under which a hand-edited `context.md` was kept, if there was one."""
    store, kept = project.store, ""
    store.create()
    if load(project).edited:
        names = chain(["context.edited.md"], (f"context.edited-{n}.md" for n in count(2)))
        kept = next(name for name in names if not store.exists(name))
        store.write(kept, store.read(CONTEXT))
    stamp = f"{_STAMP}{fingerprint(context.text)} {context.inputs} {context.through[:24]} -->"
    store.write(CONTEXT, f"{BANNER}{context.text}\n\n{stamp}\n")
    return kept


def save_if_automatic(project: Project) -> None:
    if project.config.auto_save_context == "on_end" and not edit_stands(project, load(project)):
        save(project)


def load(project: Project) -> Context:
    before, _, after = plain(project.store.read(CONTEXT)).partition(_STAMP)
    stamp, _, after = after.partition("-->")
    text = (before.removeprefix(BANNER) + after).strip()
    checksum, inputs, through, *_ = *stamp.split(), "", "", ""
    return Context(text, through, inputs, edited=bool(text) and checksum != fingerprint(text))


def current(project: Project, limit: int | None = None, patience: float = math.inf) -> Context:
    """What a new session should be told: `context.md` if it still stands, else a fresh digest."""
    try:
        saved = load(project)
    except RecallError:
        saved = Context()
    fits = not limit or len(saved.text) <= limit
    if fits and not saved.edited and saved.inputs == _inputs(project):
        return saved
    saved = saved._replace(text=Gate(project).clean(saved.text))  # Anyone may have written it.
    has_sources = _log(project).version().strip() or project.store.exists(NOTES)
    if not has_sources or edit_stands(project, saved):
        return _with_notes(project, saved)
    fresh = build(project, limit=limit, patience=patience)
    knows_more = not project.config.capture_history and saved.through > fresh.through
    return _with_notes(project, saved) if saved.text and knows_more else fresh


def edit_stands(project: Project, saved: Context) -> bool:
    """A correction by hand holds until real work is logged after it."""
    if not saved.edited:
        return False
    edited_at = clock.from_epoch(files.modified(project.store.path(CONTEXT)))
    return not is_real_work(_log(project).turns_after(edited_at))


def _with_notes(project: Project, saved: Context) -> Context:
    """Put the notes that a saved text lacks in front of it."""
    pinned, known = digest.pinned(notes.pinned(project)), " ".join(saved.text.split())
    missing = pinned._replace(facts=[fact for fact in pinned.facts if fact.text not in known])
    added = fit([missing], project.config.max_context_chars // 2)
    return saved._replace(text=f"{added}\n\n{saved.text}".strip())


def _log(project: Project) -> Log:
    return Log(project.store, read_only=not project.config.capture_history)


def _inputs(project: Project) -> str:
    store, worktree = project.store, project.worktree
    versions = [files.version(store.path(name)) for name in (NOTES, EXCLUDED)]
    git_place = [worktree, checkout.branch(worktree), checkout.head_version(worktree)]
    git_place.append(_launch_folder(project))
    return fingerprint(
        repr([__version__, project.config, _log(project).version(), versions, git_place])
    )


def _launch_folder(project: Project) -> str:
    return project.start.removeprefix(project.worktree).replace("\\", "/").strip("/")


def _within(text: str, max_context_chars: int) -> str:
    """Redaction's mark can be longer than what it replaced."""
    room = max_context_chars - _FRAME_CHARS
    return text if len(text) <= room else text[: room + 1].rpartition("\n")[0].strip()
