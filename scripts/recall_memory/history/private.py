"""Takes `<private>…</private>` out of a conversation, with later repeats of what stood in it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall_memory.base.text import plain
from recall_memory.base.turn import PASTE_MARK, USERS_WORDS, Event, Kind, Status
from recall_memory.history.repeats import SHORTEST, Repeats

MARK = "[private]"
_TAG = r"(?i)`</?private>`|<(/?)private(?:\s[^<>]{0,200})?>"  # In backticks it is only mentioned.
_WORD_WITH_A_DIGIT = r"(?<![\w-])(?=[\w-]{0,200}\d)[\w-]{6,}"


class _Scan(NamedTuple):
    kept: str
    spans: list[str]
    depth: int  # How many tags are still open at the end.


def without_typed(text: str) -> str:
    """Replace each span in what a person wrote. An unclosed one runs to the end."""
    return _scan(text).kept


def without_closed(text: str) -> str:
    """Replace each closed span. In code and logs, a lone tag means something else."""
    if "</" not in text or "</private" not in text.lower():
        return text
    ends = [tag.end() for tag in re.finditer(_TAG, text) if tag[1]]
    end = max(ends, default=0)
    return _scan(text[:end]).kept + text[end:]


class PrivateSpans:
    """What the user has marked as private in one session so far."""

    def __init__(self) -> None:
        self.phrases = Repeats()

    def hide(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        """Return the events without their spans, and without word-for-word repeats of any."""
        changed = self.learn(events)
        if not self.phrases:
            return tuple(changed.get(event, event) for event in events) if changed else events
        return tuple(self._without_repeats(changed.get(event, event)) for event in events)

    def learn(self, events: tuple[Event, ...]) -> dict[Event, Event]:
        """Note the spans in these events, and return what is left of each event that has one."""
        written = [event for event in events if _is_users(event)]
        changed: dict[Event, Event] = {}
        for record in {event.record for event in written if "private" in event.text.lower()}:
            changed.update(self._hide_in_message([e for e in written if e.record == record]))
        # A block of markup that was taken for a client's, and parted off, may have been in a span.
        with_span = {old.record for old, new in changed.items() if MARK in new.text and old != new}
        for event in events if with_span else ():
            if event.kind == Kind.OUTPUT and event.id in with_span:
                changed[event] = event._replace(text=MARK)
        return changed

    def _hide_in_message(self, events: list[Event]) -> Iterator[tuple[Event, Event]]:
        """Read a message in the order it was written, since a span can enclose a paste."""
        pastes = [event for event in events if event.kind == Kind.PASTED]
        depth = 0

        def kept(text: str) -> str:
            nonlocal depth
            shown, spans, depth = _scan(plain(text), depth)
            self._add_phrases(spans)
            return shown

        for event in (event for event in events if event.kind != Kind.PASTED):
            first, *after_pastes = event.text.split(PASTE_MARK)
            pieces = [kept(first)]
            for piece in after_pastes:
                if pastes:
                    paste = pastes.pop(0)
                    yield paste, paste._replace(text=kept(paste.text))
                pieces.append(kept(piece))
            yield event, event._replace(text=PASTE_MARK.join(pieces))
        for paste in pastes:
            yield paste, paste._replace(text=kept(paste.text))

    def _add_phrases(self, spans: Iterable[str]) -> None:
        for span in spans:
            phrases = [*span.split("\n"), *re.findall(_WORD_WITH_A_DIGIT, span)]
            for phrase in (phrase.strip().rstrip(".,;:!?") for phrase in phrases):
                if sum(map(str.isalnum, phrase)) >= SHORTEST:
                    self.phrases.add(phrase)

    def _without_repeats(self, event: Event) -> Event:
        text = self.phrases.replaced(plain(event.text), MARK)
        return event._replace(text=text, detail=self.phrases.replaced(plain(event.detail), MARK))


def _is_users(event: Event) -> bool:
    kinds = (*USERS_WORDS, Kind.PASTED, Kind.SENT)
    return event.kind in kinds or event.status == Status.NAMED


def _scan(text: str, depth: int = 0) -> _Scan:
    """Split `text` at its tags. `depth` of them were opened before it."""
    kept, spans, start = [MARK] if depth else [], [], 0
    for tag in re.finditer(_TAG, text):
        is_closing = bool(tag[1])
        if tag[0].startswith("`") or (is_closing and not depth):
            continue
        before, start = text[start : tag.start()], tag.end()
        if depth:
            spans.append(before)
        else:
            kept += [before, MARK]
        depth += -1 if is_closing else 1
    (spans if depth else kept).append(text[start:])
    return _Scan("".join(kept), spans, depth)
