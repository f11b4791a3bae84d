"""Takes `<private>…</private>` out of a conversation, with later repeats of what stood in it."""

import re

from recall_memory.base import spans
from recall_memory.base.text import plain
from recall_memory.base.turn import USERS_WORDS, Event, Kind, Status
from recall_memory.history.repeats import SHORTEST, Repeats

MARK = "[private]"
_IN_THE_USERS_ROLE = USERS_WORDS | {Kind.PASTED, Kind.SENT, Kind.PLAN}
_WORD_WITH_A_DIGIT = r"(?<![\w-])(?=[\w-]{0,200}\d)[\w-]{6,}"


def without_typed(text: str) -> str:
    """Replace each span in what a person wrote. An unclosed one runs to the end."""
    return spans.replaced(text, spans.typed(text), MARK)


def without_closed(text: str) -> str:
    """Replace each closed span. In code and logs, a lone tag means something else."""
    closed = spans.closed(text) if "</" in text else []
    return without_typed(text[: closed[-1].end]) + text[closed[-1].end :] if closed else text


class PrivateSpans:
    """What the user has marked as private in one session so far.

    A reader that parts a message into several events leaves each span whole in one of them.
    """

    def __init__(self) -> None:
        self.phrases = Repeats()

    def hide(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        """Return the events without their spans, and without word-for-word repeats of any."""
        changed = self.learn(events)
        if changed:
            events = tuple(changed.get(event, event) for event in events)
        return tuple(map(self._event_without_repeats, events)) if self.phrases else events

    def without_repeats(self, text: str) -> str:
        return self.phrases.replaced(plain(text), MARK) if self.phrases else text

    def learn(self, events: tuple[Event, ...]) -> dict[Event, Event]:
        """Note the spans in these events, and return what is left of each event that has one."""
        changed: dict[Event, Event] = {}
        records, left_open = set(), set()
        for event in filter(_is_users, events):
            records.add(event.record)
            text = plain(event.text)
            if found := spans.typed(text):
                self._add_phrases(text, found)
                changed[event] = event._replace(text=without_typed(text))
                if found != spans.closed(text):
                    left_open.add(event.record)
        # What was parted off as a client's context may be markup that the user wrote.
        for event in (e for e in events if e.kind == Kind.OUTPUT and e.record in records):
            text = plain(event.text)
            self._add_phrases(text, spans.closed(text))
            kept = MARK if event.record in left_open else without_typed(text)
            if kept != text:
                changed[event] = event._replace(text=kept)
        return changed

    def _add_phrases(self, text: str, found: list[spans.Span]) -> None:
        for span in found:
            inside = re.sub(spans.TAG, "\n", text[span.start : span.end])
            for phrase in [*inside.split("\n"), *re.findall(_WORD_WITH_A_DIGIT, inside)]:
                if sum(map(str.isalnum, phrase)) >= SHORTEST:
                    self.phrases.add(phrase.strip().rstrip(".,;:!?"))

    def _event_without_repeats(self, event: Event) -> Event:
        text, detail = map(self.without_repeats, (event.text, event.detail))
        return event._replace(text=text, detail=detail)


def _is_users(event: Event) -> bool:
    return event.kind in _IN_THE_USERS_ROLE or event.status == Status.NAMED
