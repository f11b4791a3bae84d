"""What the form of an English sentence says: an order, a general statement or a report.

A `wording` is a sentence as `phrases.normalized` gives it.
"""

import re

from recall_memory.language import cues, traits

_LEAD_IN_CHARS = 100  # Further in, "and always…" is part of describing something else.
_COMMAND = r"\^ (?:always|never|from now on|going forward)(?: \^)* [a-z]"
_ORDER = r"(?:always|never|don'?t|do not) \S+ \S"
_NEXT_ORDER = rf"(?i)(?:,? and|,? but|[,;]) (?={_ORDER})"
_IDIOMS = r"forget|worry|break|bother|know|care|mind|get me|judge|ask (?:me )?(?:why|how)"
_GENERAL = (
    rf"\^ (?:dont|do not) (?!{_IDIOMS})\w+ (?!any)\w",  # A ban that has an object.
    r"\^ (?:avoid|no|stop \w+ing) (?!the |need )\w+ \w",
    r" we (?:only|use|dont|do not|\w+ only) (?!have|need|know|see)",
    r"\^ (?:\w+ ){0,3}(?:\w+s|you) (?:must|have to|should) ",  # Its subject is a whole class.
    r"\^ (?:make sure )?(?:all|every) (?!the )(?:\w+ ){1,2}(?:must|should|needs|has) ",
    r"\^ (?:whenever|every time|important) ",
    r" (?:before|after) (?:every|each|any|\w+ing any)",
    r"\^ (?:use [^^]+(?:\^ )?not|prefer [^^]+ (?:over|to)) ",
)
_DESCRIPTION = (
    r"^ \^ (?:the|it|this|that) .*\b(?:should|must|will|would) [^^]+\^ (?:always|never) "
    r"| (?:always|never) (?:\w*[^\Wsu]s|\w*[^\Web]ed|the|an?|got|had|did|saw|seen|been) "
    r"|(?:\b(?:i|we) always get|\b(?:i|we) never get|\^ never mind) "
    r"| in (?:the )?future .*\b(?:may|might|could|maybe) "
    r"| (?:always|never) (?:thought|heard|knew|known|done|met|understood|went|came|took|made|found"
    r"|ran|said|felt|was|were|good|nice|great|happy|glad|fun|slow|broken|\d+) "
    r"| never again(?: \w+)?\W*$"
    # What always or never happens, in other languages.
    r"| (?:siempre|sempre|nunca) (?:me )?(?:falla|falha|sale|dá|da error|funciona|había|he|vi) "
    r"| (?:falla|falha|pasa|acontece) (?:siempre|sempre) | toujours pas | jamais vu "
    r"| (?:passiert|crasht|hängt|stürzt|kommt|schlägt) immer | immer (?:noch|wieder) "
    r"| всегда (?:падает|зависает|выдает|выдаёт) | никогда не (?:видел|работа[ел])\w* "
    r"|必ず[^^]*(?:エラーにな|落ち|起き|(?:失敗|発生|クラッシュ)[しす])(?:り?ます|る)\W*$"
)
_REPORT = (
    r" \^ (?:no [^^]* (?:is|are|was|were) (?!allowed|needed|permitted)"
    r"|(?:whenever|every time|each time) [^^]+(?:\^ (?:the|it) | the \w+ \w+s $)"
    r"|(?:the|our|my|it) (?!.*\b(?:to|must|should) )[^^]+ (?:whenever|every time|each time) )"
)


def commands(wording: str) -> bool:
    """Say whether it is an order that opens with "always", "never" or "from now on"."""
    return bool(re.search(_COMMAND, wording[:_LEAD_IN_CHARS]))


def orders(text: str) -> list[str]:
    """Split "Always X and never Y" in two. In "On Fridays, never Y" the opening is a condition."""
    return re.split(_NEXT_ORDER, text) if re.match(_ORDER, text, re.IGNORECASE) else [text]


def generalizes(wording: str) -> bool:
    """Say whether it speaks of every case, as "we use…" and "migrations must…" do."""
    return any(re.search(form, wording) for form in _GENERAL)


def describes(wording: str) -> bool:
    """Say whether it only tells what happens: "it starts but never finishes"."""
    if re.match(_REPORT, wording) and not traits.DUTY(wording):
        return True
    rest, descriptions = re.subn(_DESCRIPTION, " ", wording)
    return bool(descriptions) and not cues.LASTING(rest)
