"""What the structure of a turn says about whether the user's words are meant to last."""

import re
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.language import cues, prose

_INSTRUCTION_FILE = (
    r"(?i)(?:claude|agents|gemini|memory|skill|contributing|instructions)\.md|\.cursorrules"
    r"|/(?:memory|rules)/[^/\s]+\.mdc?\b"
)
_PARTICULAR = r"https?://|(?<!\w)[@#]\S|\w/[\w.-]+\.[a-z]{1,4}\b|\bline \d|:\d"
_CONNECTIVES = frozenset({"and", "also", "but", "so", "then", "or", "since", "because"})
_REASON = r"(?i), (?:it|they|we|that)\b|,? (?:because|since|otherwise) "
_COMMAND = r"\^ (?:always|never|from now on|going forward)(?: \^)* [a-z]"
_DESCRIPTION = (
    r"^ \^ (?:the|it|this|that) .*\b(?:should|must|will|would) [^^]+\^ (?:always|never) "
    r"| (?:always|never) (?:\w*[^\Wsu]s|\w*[^\Web]ed|the|an?|got|had|did|saw|seen|been) "
    r"|(?:\b(?:i|we) always get|\b(?:i|we) never get|\^ never mind) "
    r"| in (?:the )?future .*\b(?:may|might|could|maybe) "
)
_OPENING_CHARS = 60
_OBJECTION_WORDS = 4
_SHORT_PROMPT_CHARS = 600


class Signs(NamedTuple):
    commands: bool  # It is an order that opens with "always", "never" or "from now on".
    marked: bool  # It has such words anywhere, in any language, or is listed under them.
    describes: bool  # Those words tell what happens: "it starts but never finishes".
    cites: bool  # It names the project's conventions or the file that holds them.
    recorded: bool  # The agent answered by writing to such a file.
    corrects: bool  # It objects to what was just done, or the agent took it so.
    momentary: bool  # It says that it does not last: "yet", "this time".
    leans: bool  # It points at something: "it", a file, a line.
    asks: bool
    buried: bool  # It is part of a long message or of an answer, which speak for one task.


def of(text: str, lead_in: str, event: Event, turn: Turn) -> Signs:
    """Read the signs round one sentence of `event`. `lead_in` introduces the list that it is in."""
    wording = cues.normalized(text)
    main = cues.normalized(without_reason(text))
    after = turn.events[turn.events.index(event) + 1 :]
    changed = " ".join(e.text for e in after if e.kind == Kind.CHANGED)
    reply = next((e.text for e in after if e.kind == Kind.REPLY), "")
    names_file = bool(re.search(_INSTRUCTION_FILE, text))
    is_particular = not names_file and bool(re.search(_PARTICULAR, text))
    return Signs(
        commands=bool(re.search(_COMMAND, wording)),
        marked=cues.LASTING(wording) or cues.LASTING(cues.normalized(lead_in)),
        describes=_only_describes(wording),
        cites=names_file or cues.CONVENTIONS(wording),
        recorded=bool(re.search(_INSTRUCTION_FILE, changed)),
        corrects=objects(event.text) or cues.CONCESSION(cues.normalized(reply[:_OPENING_CHARS])),
        momentary=cues.ONE_STEP(wording),
        leans=cues.POINTING(unscoped(main)) or continues(text) or is_particular,
        asks=prose.is_question(text),
        buried=event.kind == Kind.ANSWER or len(event.text) > _SHORT_PROMPT_CHARS,
    )


def without_reason(text: str) -> str:
    """Cut "don't use X, it is slow" down to "don't use X"."""
    main = re.split(_REASON, text, maxsplit=1)[0]
    return main if len(main.split()) > 2 else text


def unscoped(wording: str) -> str:
    """Take out "this project" and "this branch", which point at nothing that passes."""
    return cues.THIS_BRANCH.without(cues.THIS_PROJECT.without(wording))


def continues(text: str) -> bool:
    """Say whether a sentence goes on from the one before, as "so …" and "we also …" do."""
    return not _CONNECTIVES.isdisjoint(text.lower().split()[:2])


def _only_describes(wording: str) -> bool:
    rest, descriptions = re.subn(_DESCRIPTION, " ", wording)
    return bool(descriptions) and not cues.LASTING(rest)


def objects(text: str) -> bool:
    """Say whether a text opens as "no, …", "wait, …" and "actually …" do."""
    opening = cues.normalized(text[:_OPENING_CHARS]).split()[: _OBJECTION_WORDS + 1]
    return cues.OBJECTION(f" {' '.join(opening)} ")
