"""One session as `opencode export` gives it, grouped into turns."""

from __future__ import annotations

from collections.abc import Iterator

from recall_memory.base import clock
from recall_memory.base.turn import By, Event, Kind, Turn, numbered, ref_for
from recall_memory.harness import authorship, messages
from recall_memory.harness.branches import Branches
from recall_memory.harness.jsonl import object_at, objects_at, text_at
from recall_memory.harness.opencode import parts, version2
from recall_memory.harness.protocol import Cursor, Json
from recall_memory.harness.undoing import short

NAME = "opencode"
_UNSETTLED_TURNS = 2  # A prompt can be queued while the turn before it is still growing.


class Export:
    def __init__(self, export: Json) -> None:
        export = version2.as_version1(export)
        self.info = object_at(export, "info")
        self.id, self.folder = text_at(self.info, "id"), text_at(self.info, "directory")
        self.started = _time(self.info, "created")
        everything = objects_at(export, "messages")
        # A fork copies its parent's messages under new ids. Only their times give them away.
        self.messages = [m for m in everything if not "" < _created(m) < self.started]
        self.is_fork = len(self.messages) < len(everything)
        self._everything = everything

    @property
    def is_scripted(self) -> bool:
        """`opencode run` forbids the model to ask questions."""
        rules = objects_at(self.info, "permission")
        return any((r.get("permission"), r.get("action")) == ("question", "deny") for r in rules)

    @property
    def is_compacting(self) -> bool:
        asked = [m for m in self._everything if _info(m).get("role") == "user"][-1:]
        is_asked = any(p.get("type") == "compaction" for m in asked for p in objects_at(m, "parts"))
        return is_asked and not _is_summary(self._everything[-1])

    def prompts_since_summary(self) -> int | None:
        """None if the session was never compacted."""
        count = 0
        for message in reversed(self._everything):
            if _is_summary(message):
                return count
            count += self._said(message).by != By.HARNESS
        return None

    def summary(self) -> str:
        latest = next(filter(_is_summary, reversed(self._everything)), {})
        texts = (text_at(p, "text") for p in objects_at(latest, "parts") if p.get("type") == "text")
        return "\n".join(texts)

    def subagents(self) -> list[str]:
        found = (parts.subagent(part) for m in self.messages for part in objects_at(m, "parts"))
        return list(filter(None, found))

    def pieces(self) -> Iterator[tuple[str, object]]:
        """Yield each part, or each message that has none, named by its type if that is unknown."""
        for message in self.messages:
            if "parts" not in message:
                yield text_at(message, "type") or "untyped", message
            for part in objects_at(message, "parts"):
                kind = text_at(part, "type") or "untyped"
                yield "" if kind in parts.TYPES else kind, part

    def turns(self) -> list[Turn]:
        """All of them, undone or not. Those of Recall's own commands have no events."""
        branches, is_own = Branches(self.folder), False
        turns: list[Turn] = []
        bodies: list[list[Event]] = []
        for message in self.messages:
            message_id, time = text_at(_info(message), "id"), _created(message) or clock.now()
            said = self._said(message)
            if said.events or not turns or _opens_without_words(message):
                head = (ref_for(message_id), time, self.id, NAME, branches.at(time), self.folder)
                turns.append(Turn(*head, said.by))
                bodies.append([])
                is_own = authorship.is_own_prompt(said.words)
            if not is_own:
                bodies[-1] += [event._replace(time=time) for event in numbered(said.events)]
                bodies[-1] += self._work(message)
        return [turn._replace(events=tuple(body)) for turn, body in zip(turns, bodies)]

    def entries(self, cursor: Cursor) -> Iterator[tuple[Turn, Cursor]]:
        """The cursor lists the turns that were read, because an undo ends by deleting some."""
        seen, undone = cursor.get("seen", "").split(), set(cursor.get("undone", "").split())
        settled, turns = set(seen[:-_UNSETTLED_TURNS]), self.turns()
        reverted = self._reverted()
        deleted = set(seen) - {turn.ref for turn in turns}
        now = _time(self.info, "updated") or clock.now()
        blank = Turn("", now, self.id, NAME, folder=self.folder)
        for ref in sorted(deleted - undone):
            yield blank._replace(ref=ref, events=(Event(Kind.UNDONE, now, time=now),)), cursor
        read = dict.fromkeys(ref for ref in seen if ref not in deleted)
        undone -= deleted
        title = cursor.get("title", "")
        titled = next((turn for turn in turns if turn.events), None)  # The title is drawn from it.
        for turn in turns:
            events = () if turn.ref in settled else turn.events
            for named in self._title(max(now, turn.time)) if turn is titled else ():
                events += (named,) if named.id != title else ()
                title = named.id
            if turn.events and (turn.ref in reverted) != (turn.ref in undone):
                mark = Kind.UNDONE if turn.ref in reverted else Kind.RESTORED
                events += (Event(mark, now, time=now),)
                undone ^= {turn.ref}
            read[turn.ref] = None
            if events or turn is turns[-1]:
                after = {"seen": " ".join(read), "undone": " ".join(sorted(undone))}
                yield turn._replace(events=events), {**after, "title": title}

    def _reverted(self) -> set[str]:
        """An undo hides messages from one on, until a redo or the next prompt."""
        ids = [text_at(_info(message), "id") for message in self._everything]
        first = text_at(object_at(self.info, "revert"), "messageID")
        return set(map(ref_for, ids[ids.index(first) :])) if first and first in ids else set()

    def _said(self, message: Json) -> messages.Message:
        is_users = _info(message).get("role") == "user"
        text = parts.said(message, is_scripted=self.is_scripted) if is_users else ""
        by = By.SCRIPT if self.is_scripted else By.PERSON
        return messages.read(text_at(_info(message), "id"), text, by)

    def _title(self, time: str) -> tuple[Event, ...]:
        """Until the model has named a session, its title is its time.

        A fork begins with its parent's, which may retell what was kept out of that session.
        """
        title = text_at(self.info, "title").strip()
        if not title or title.startswith(("New session - ", "Child session - ")):
            return ()
        if self.is_fork and " (fork #" in title:
            return ()
        return (Event(Kind.TITLE, f"title-{short(title)}", title, time=time),)

    def _work(self, message: Json) -> list[Event]:
        info = _info(message)
        if info.get("role") != "assistant" or info.get("summary") is True:
            return []
        message_id, ended = text_at(info, "id"), _time(info, "completed")
        last = next(m for m in reversed(self.messages) if _info(m).get("role") == "assistant")
        is_over = bool(ended or info.get("error")) or message is not last
        events: list[Event] = []
        for position, part in enumerate(objects_at(message, "parts")):
            time = _time(object_at(part, "state") or part, "end") or ended or _created(message)
            found = parts.events(message_id, part, self.folder, is_over=is_over)
            if part.get("type") == "patch":  # It lists all that changed in the step, by any means.
                known = {event.text for event in events if event.kind == Kind.CHANGED}
                found = [event for event in found if event.text not in known]
            events += [event._replace(time=time) for event in _told_apart(found, position)]
        if error := object_at(info, "error"):
            was_stopped = error.get("name") == "MessageAbortedError"
            text = text_at(object_at(error, "data"), "message") or text_at(error, "name")
            kind, text = (Kind.INTERRUPT, "") if was_stopped else (Kind.ERROR, text)
            events.append(Event(kind, message_id, text, time=ended or _created(message)))
        return events


def _told_apart(events: list[Event], position: int) -> list[Event]:
    """By the part's place and not by counting events, since parallel calls end in any order."""
    return numbered([event._replace(id=f"{event.id}#{position}") for event in events if event.text])


def _opens_without_words(message: Json) -> bool:
    """A shell command that the user ran, or a notification. Compaction stays within its turn."""
    return _info(message).get("role") == "user" and any(
        part.get("type") == "text" and not object_at(part, "metadata").get("compaction_continue")
        for part in objects_at(message, "parts")
    )


def _is_summary(message: Json) -> bool:
    """A user message has a `summary` too, which is an object."""
    info = _info(message)
    return info.get("summary") is True and bool(info.get("finish")) and not info.get("error")


def _info(message: Json) -> Json:
    return object_at(message, "info")


def _created(message: Json) -> str:
    return _time(_info(message), "created")


def _time(holder: Json, key: str) -> str:
    millis = object_at(holder, "time").get(key)
    is_time = isinstance(millis, (int, float)) and 0 < millis < 1e14
    return clock.from_epoch(millis / 1000) if is_time and millis else ""
