"""What the tools answer: compact, bounded, and fenced wherever it is stored text."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress

from recall_memory import harness
from recall_memory.base.errors import RecallError
from recall_memory.base.fence import fence
from recall_memory.base.project import Project
from recall_memory.base.text import one_line, plain, shortened
from recall_memory.harness.protocol import Json
from recall_memory.language import days
from recall_memory.lookback import pickup, sessions, why
from recall_memory.mcp import review
from recall_memory.mcp.answer import PAGE_CHARS, Answer, fitting
from recall_memory.mcp.schemas import CURRENT_SESSION, checked
from recall_memory.search import overview, present
from recall_memory.search.filters import Filters
from recall_memory.search.find import Hit
from recall_memory.search.index import Message
from recall_memory.search.refresh import Effort
from recall_memory.search.searcher import Searcher
from recall_memory.search.storage import Storage

INDEXING_SECONDS = 5
_MAX_WORDINGS = 6
_MESSAGE_CHARS = 1_000
_DIGEST_CHARS = 2_400
_LIST_CHARS = 5_600
_DETAIL_CHARS = 110


class Tools:
    def __init__(self, folder: str, session: str = "") -> None:
        self.folder, self.session = folder, session
        self._threads: dict[str, str] = {}
        self._storage: Storage | None = None  # Kept for the sake of an index in memory.

    def call(self, name: str, given: object, thread: str = "") -> str:
        """Runs a tool. `thread` is the session's id, where the harness sends it with the call."""
        arguments = checked(name, given)
        named = thread or (self.session if self._is_in_plugin() else "")
        project = Project(self._folder_of(named) if named else self.folder)
        if not self._storage or self._storage.project.root != project.root:
            self._storage = Storage(project)
        session = plain(thread or arguments.get(CURRENT_SESSION) or self.session)
        effort = Effort(deadline=time.monotonic() + INDEXING_SECONDS, session=session)
        searcher = Searcher(project, _scope(project, name, arguments), effort, self._storage)
        stored, advice, warning = _HANDLERS[name](searcher, arguments)
        notices = [one_line(plain(notice), 400) for notice in searcher.notices[:5]]
        return "\n".join(filter(None, [warning, stored and fence(stored), advice, *notices]))

    def _folder_of(self, thread: str) -> str:
        """Finds a session's project. Some harnesses start the server in the plugin's folder."""
        folder = self._threads[thread] = self._threads.get(thread) or _launch_folder(thread)
        if not folder and self._is_in_plugin():
            raise RecallError(
                "This session has no transcript, so its project is unknown. "
                "Run `recall search` in the project's folder instead."
            )
        return folder or self.folder

    def _is_in_plugin(self) -> bool:
        scripts = os.path.join(os.path.realpath(self.folder), "scripts")
        return os.path.realpath(__file__).startswith(scripts)


def _launch_folder(thread: str) -> str:
    for reader in map(harness.reader, harness.HARNESSES):
        with suppress(OSError, RecallError):
            for source in reader.sources(None):
                # A subagent's own id stands only in its transcript's name.
                is_its = thread == source.session or f"-{thread}.jsonl" in source.path
                if is_its and os.path.isabs(folder := reader.launch_folder(source)):
                    return folder
    return ""


def _scope(project: Project, name: str, arguments: Json) -> str:
    """Chooses a call's scope. A ref or a session's id is looked up as widely as is allowed."""
    is_allowed = project.config.allow_global_search
    asked: str = arguments.get("scope", "")
    if asked == "global" and not is_allowed:
        raise RecallError(
            'The global scope is off. Only the user can turn it on, with "allow_global_search": '
            "true in ~/.config/recall/config.json. Search this project instead."
        )
    usual = project.config.search_scope
    if name not in ("recall", "recall_sessions"):
        usual = "global" if arguments.keys() & {"ref", "session"} else "project"
    return asked or (usual if is_allowed or usual != "global" else "project")


def _filters(arguments: Json) -> Filters:
    given = Filters(**{key: arguments[key] for key in Filters._fields if key in arguments})
    return given._replace(**days.between(given.since, given.until)._asdict())


def _limit(arguments: Json, usual: int, most: int) -> int:
    return int(min(arguments.get("limit") or usual, most))


def _search(searcher: Searcher, arguments: Json) -> Answer:
    wordings = list(dict.fromkeys([arguments["query"], *arguments.get("also", ())]))
    hits = searcher.search(wordings[:_MAX_WORDINGS], _filters(arguments), _limit(arguments, 6, 25))
    if not hits:
        advice = f"Nothing found in the {searcher.scope} scope. Try other words."
        return Answer("", advice, searcher.warning)
    advice = "recall_get(ref) gives the full text."
    return Answer("\n\n".join(fitting(map(_hit, hits))), advice, searcher.warning)


def _get(searcher: Searcher, arguments: Json) -> Answer:
    messages = searcher.get(arguments["ref"])
    if "." in arguments["ref"]:
        text, opening = present.transcript(messages), PAGE_CHARS
    else:
        text, opening = overview.of(messages, searcher.turn(messages[0].turn.ref))
    start = arguments.get("offset", 0)
    if start >= len(text):
        raise RecallError(f"`offset` is past the end: there are {len(text)} characters.")
    end = start + PAGE_CHARS if start else min(opening, PAGE_CHARS)
    lead = "[continued]\n" if start else ""
    if end >= len(text):
        return Answer(lead + text[start:])
    end = text.rfind("\n", end - 500, end) + 1 or end
    return Answer(lead + text[start:end], f"{len(text) - end} more characters: offset={end}")


def _context(searcher: Searcher, arguments: Json) -> Answer:
    messages = searcher.get(arguments["ref"], _limit(arguments, 3, 10))
    room = min(_MESSAGE_CHARS, PAGE_CHARS // len(messages) - 100)
    return Answer(present.transcript([_cut(message, room) for message in messages]))


def _messages(searcher: Searcher, arguments: Json) -> Answer:
    start, count = arguments.get("offset", 0), _limit(arguments, 30, 100)
    session, role = arguments.get("session", ""), arguments.get("role", "")
    found = [_cut(m, _MESSAGE_CHARS) for m in searcher.messages(session, role, start, count + 1)]
    fit = len(fitting(present.transcript([message]) for message in found[:count]))
    advice = f"More: offset={start + fit}" if fit < len(found) else "End of the session."
    return Answer(present.transcript(found[:fit]), advice)


def _sessions(searcher: Searcher, arguments: Json) -> Answer:
    if "session" in arguments:
        return Answer(pickup.described(searcher, arguments["session"], _DIGEST_CHARS))
    filters, limit = _filters(arguments), _limit(arguments, 15, 50)
    found = sessions.listed(searcher, filters, limit + 1)
    if not found:
        asked = f"There are no such sessions in scope {filters.period.readable()}"
        return Answer("", f"{asked.strip()}.")
    entries, is_global = [], searcher.scope == "global"
    for one in found[:limit]:
        note = " (this session)" if one.session == searcher.effort.session else ""
        entries.append(sessions.entry(one, with_folder=is_global, width=_DETAIL_CHARS, note=note))
    entries = fitting(entries, PAGE_CHARS if "limit" in arguments else _LIST_CHARS)
    advice = "`session` gives one's digest; the start of its id is enough."
    if len(entries) < len(found):
        advice += f" There are older ones: until={found[len(entries) - 1].latest}"
    return Answer("\n".join(entries), advice)


def _why(searcher: Searcher, arguments: Json) -> Answer:
    found = why.explain(searcher, arguments["path"], _limit(arguments, 6, 12))
    return Answer(why.text(found), "recall_get(ref) gives a turn." if found.changes else "")


def _hit(hit: Hit) -> str:
    heading = f"[{hit.message.ref}] {present.speaker(hit.message)} · {present.hit_whereabouts(hit)}"
    return "\n".join([heading, hit.snippet.text, *present.replacements(hit)])


def _cut(message: Message, limit: int) -> Message:
    return message.saying(shortened(message.record.text, limit))


_HANDLERS: dict[str, Callable[[Searcher, Json], Answer]] = {
    "recall": _search,
    "recall_get": _get,
    "recall_context": _context,
    "recall_messages": _messages,
    "recall_sessions": _sessions,
    "recall_why": _why,
    "recall_review": review.answer,
}
