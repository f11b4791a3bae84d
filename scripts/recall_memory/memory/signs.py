"""What the structure of a turn says about whether the user's words are meant to last."""

import re
from typing import NamedTuple

from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.language import cues, mood, prose, traits

_INSTRUCTION_FILE = (
    r"(?i)(?:claude|agents?|gemini|memory|skill|contributing|instructions)\.md|\.cursorrules"
    r"|/(?:memory|rules)/[^/\s]+\.mdc?\b"
)
_PARTICULAR = r"https?://|(?<!\w)[@#]\S|\w/[\w.-]+\.[a-z]{1,4}\b|\bline \d|:\d"
_MENU_ITEM = r"(?i)\b(?:bullet|option|item|point|step|task|number) (?:\d\b|(?-i:[A-D])\b)"
_CONNECTIVES = frozenset({"and", "also", "but", "so", "then", "or", "since", "because"})
_REASON = r"(?i), (?:it|they|we|that)\b|,? (?:because|since|otherwise) "
_QUOTATION = r'(?m)"[^"]{1,600}"|“[^”]{1,600}”|「[^」]{1,600}」|«[^»]{1,600}»|^ ?>.*'
_HEARSAY = (
    r"(?i)^ ?according to |(?<!\bI)(?<!\bwe) (?:says?|said|wrote|suggest(?:s|ed)|recommends?)"
    r"(?::| (?:that|to|we|you|always|never) )"
)
_OPENING_CHARS = 60
_PROMISE_CHARS = 300
_RAMBLING_CHARS = 170
_OBJECTION_WORDS = 4
_SHORT_PROMPT_CHARS = 600


class Signs(NamedTuple):
    commands: bool  # It is an order that opens with "always", "never" or "from now on".
    marked: bool  # It says how long or where it holds, or is listed under words that do.
    describes: bool  # Those words tell what happens: "it starts but never finishes".
    prescribes: bool  # It bans, obliges, picks or wishes.
    general: bool  # It has the form of a statement about every case.
    cites: bool  # It names the project's conventions or the file that holds them.
    recorded: bool  # The agent answered by writing to such a file.
    corrects: bool  # It objects to what was just done, or the agent took it so.
    promised: bool  # The agent answered that it will do so from now on.
    tentative: bool  # It is hedged, or rambles as thinking aloud does.
    momentary: bool  # It says that it does not last ("yet"), or is about "option 2".
    leans: bool  # It points at something: "it", a file, a line.
    asks: bool
    challenges: bool  # It holds the agent to something: "why did you…?", "you forgot…".
    errand: bool  # It sets a task: "add…", "I want you to…".
    buried: bool  # It is part of a long message or of an answer, which speak for one task.


def of(text: str, lead_in: str, event: Event, turn: Turn) -> Signs:
    """Read the signs round one sentence of `event`. `lead_in` introduces the list that it is in."""
    wording = cues.normalized(text)
    main = cues.normalized(without_reason(text))
    after = turn.events[turn.events.index(event) + 1 :]
    changed = " ".join(e.text for e in after if e.kind == Kind.CHANGED)
    reply = next((e.text for e in after if e.kind == Kind.REPLY), "")
    is_brief = len(event.text) <= _SHORT_PROMPT_CHARS
    names_file = bool(re.search(_INSTRUCTION_FILE, text))
    is_particular = not names_file and bool(re.search(_PARTICULAR, text))
    return Signs(
        commands=mood.commands(wording) and not cues.FOR_NOW(unscoped(wording)),
        marked=_tells_its_reach(main) or _tells_its_reach(cues.normalized(lead_in)),
        describes=mood.describes(wording),
        prescribes=traits.prescribes(wording),
        general=mood.generalizes(wording),
        cites=names_file or cues.CONVENTIONS(wording),
        recorded=bool(re.search(_INSTRUCTION_FILE, changed)),
        corrects=objects(event.text) or (is_brief and _concedes(reply)),
        promised=cues.PROMISE(cues.normalized(reply[:_PROMISE_CHARS])),
        tentative=cues.HEDGE(wording) or len(text) > _RAMBLING_CHARS,
        momentary=cues.ONE_STEP(wording) or bool(re.search(_MENU_ITEM, text)),
        leans=cues.POINTING(unscoped(main)) or continues(text) or is_particular,
        asks=prose.is_question(text),
        challenges=cues.CHALLENGE(wording),
        errand=cues.ERRAND(main),
        buried=event.kind == Kind.ANSWER or not is_brief,
    )


def is_reported(text: str, lead_in: str, prompt: str) -> bool:
    """Say whether a sentence passes on someone else's words: in quotation marks, or as hearsay."""
    if re.search(_HEARSAY, f"{lead_in} {text}"):
        return True
    quotations = re.findall(_QUOTATION, prompt)
    if any(text.strip('"“”「」«»') in quotation for quotation in quotations):
        return True
    own = cues.normalized(re.sub(_QUOTATION, " ", text))
    return bool(quotations) and traits.prescribes(cues.normalized(text)) > traits.prescribes(own)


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


def _tells_its_reach(wording: str) -> bool:
    return cues.LASTING(wording) or cues.THIS_BRANCH(wording) or cues.EVERY_PROJECT(wording)


def _concedes(reply: str) -> bool:
    return cues.CONCESSION(cues.normalized(reply[:_OPENING_CHARS]))


def objects(text: str) -> bool:
    """Say whether a text opens as "no, …", "wait, …" and "actually …" do."""
    opening = cues.normalized(text[:_OPENING_CHARS]).split()[: _OBJECTION_WORDS + 1]
    return cues.OBJECTION(f" {' '.join(opening)} ")
