"""Reading a turn's replies: the report that closes it, apart from narration along the way."""

from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from recall_memory.base.turn import By, Event, Kind, Turn
from recall_memory.language import cues, prose
from recall_memory.language.prose import Sentence
from recall_memory.language.terms import subject

_ACTIONS = frozenset({Kind.READ, Kind.CHANGED, Kind.COMMAND, Kind.INTERRUPT, Kind.ERROR})
_RESULTS = (Kind.CHANGED, Kind.COMMIT, Kind.PULL_REQUEST, Kind.PLAN)
_LEANING = (
    *("It ", "It's ", "This ", "That ", "That's ", "They ", "These ", "Those ", "Both "),
    *("So ", "But ", "Because ", "Same "),
)
_FEWEST_TERMS = 4
_REPORT_CHARS = 400
_STATEMENT_CHARS = 320


def is_idle(turn: Turn) -> bool:
    """Say whether a turn is a timer's or a bot's, or a notification that led to nothing."""
    if not turn.automated:
        return False
    if turn.by == By.SCRIPT:
        return not turn.of(Kind.PROMPT)  # A headless run has its instructions as a prompt.
    return not turn.of(*_RESULTS) and len(closing(turn)) < _REPORT_CHARS


def stands_alone(sentence: Sentence) -> bool:
    """Say whether a sentence names its own subject, and is complete."""
    text = sentence.text
    if text.startswith(_LEANING) or text.endswith((":", "：")):
        return False
    return len(subject(text)) >= _FEWEST_TERMS


def closing(turn: Turn) -> str:
    """What the agent said once it had stopped working, or "" if it was cut short."""
    said: list[str] = []
    following = ""
    for event in reversed(turn.events):
        if event.kind in _ACTIONS:
            break
        # A short reply before another led into a search, or some such step that is not logged.
        if event.kind == Kind.REPLY and (following != Kind.REPLY or _is_report(event)):
            said.append(event.text)
        following = event.kind
    return "\n\n".join(reversed(said))


@lru_cache(maxsize=1024)
def statements(reply: str) -> list[Sentence]:
    """Sentences, each with those that cannot be read without it: a short list, or an "It …"."""
    found: list[Sentence] = []
    for sentence in prose.sentences(reply):
        text, _, opens, listed = sentence
        leans = (
            not opens and found and (listed or text.startswith(_LEANING) or len(found[-1].text) < 5)
        )
        if leans and len(found[-1].text) + len(text) < _STATEMENT_CHARS and text[-1] not in "?？":
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
        else:
            found.append(sentence)
    return _with_short_lists(found)


def _with_short_lists(sentences: list[Sentence]) -> list[Sentence]:
    found: list[Sentence] = []
    for listed, run in groupby(sentences, attrgetter("listed")):
        items = list(run)
        lead_in = found[-1].text if listed and found else ""
        if lead_in.endswith((":", "：")) and not cues.NARRATION(cues.normalized(lead_in)):
            text = f"{lead_in} {'; '.join(item.text.rstrip('.') for item in items)}"
            if len(text) <= _STATEMENT_CHARS and not any(
                item.label != items[0].label for item in items
            ):
                found[-1] = found[-1]._replace(text=text.replace(":;", ":"))
                continue
        found += items
    return found


def _is_report(reply: Event) -> bool:
    return len(reply.text) >= _REPORT_CHARS
