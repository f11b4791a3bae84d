"""What a sentence picks, rejects or withdraws, and for what purpose."""

import re
from functools import lru_cache
from typing import NamedTuple

from recall_memory.language import cues, rivals
from recall_memory.language.phrases import Phrases, clauses
from recall_memory.memory.sentences import topic

_AFTER_AN_OBJECT = (" to ", " for ", " with ", " instead ", " rather ", " because ", " when ")
_BEFORE_A_VALUE = frozenset({"with", "in", "from", "as", "off", "via", "against", "using"})
# A plural, an abstract noun or a standard: a way to work, which any tool leaves room for.
_PRACTICE = r"\w+(?:[^siuoj]s|ing|tion|ity|ment)|json|xml|ya?ml|utc|utf-?8|tls|async|sql|regex"
_VERSIONED = r" ([^\W\d]+) v?(\d[\d.]*)(?= )"


class Stance(NamedTuple):
    """Sets of terms, as in "use `picked` for `purpose`, not `rejected`"."""

    picked: frozenset[str]
    rejected: frozenset[str]
    offered: frozenset[str]  # All that it does not reject or withdraw.
    withdrawn: frozenset[str]  # The clause of "forget …", "… is wrong" or "you can …".
    core: frozenset[str]  # Its first clause: a rule without the reason given for it.
    purpose: str
    is_ban: bool


@lru_cache(maxsize=4096)
def of(wording: str) -> Stance:
    wording = wording.replace(" from now on ", " ^ ")
    rejected = topic(_object(cues.REJECTING, wording) or cues.REJECTED.around(wording)[0])
    withdrawing = (cues.RETRACTION, cues.FAULTING, cues.RELEASE, cues.PERMISSION)
    withdrawn = _first([topic("".join(cue.around(wording))) for cue in withdrawing])
    parts = clauses(wording.replace(" because ", " ^ "))
    main = next((clause for clause in parts if topic(clause)), wording)
    picking = _picking_clause(wording)
    purpose = cues.PICKING.around(picking)[1].partition(" for ")[2]
    if picking and not purpose:  # "use Y, not X, for Z"
        purpose = next((c[6:-2] for c in parts if c.startswith(" ^ for ")), "")
        purpose = purpose or cues.REJECTING.around(wording)[1].partition(" for ")[2]
    return Stance(
        picked=topic(_object(cues.PICKING, picking)) or _foreign_words(wording) - rejected,
        rejected=rejected,
        offered=topic(_without_rejection(wording)) - rejected - withdrawn,
        withdrawn=withdrawn,
        core=topic(main),
        purpose=f" {purpose}" if topic(purpose) else "",
        is_ban=cues.NEGATION(main) and not picking,
    )


def are_rivals(one: str, other: str) -> bool:
    """Say whether two picks look like two of a kind, which "zod" and "schemas" do not."""
    picks = [_object(cues.PICKING, _picking_clause(wording)).split() for wording in (one, other)]
    return len(picks[0]) == len(picks[1]) and _is_practice(picks[0]) == _is_practice(picks[1])


def differ_in_a_version(one: str, other: str) -> bool:
    """Say whether two sentences give one name different numbers: "Java 17", "Java 21"."""
    ours, theirs = (dict(re.findall(_VERSIONED, wording)) for wording in (one, other))
    return any(topic(name) and theirs.get(name, number) != number for name, number in ours.items())


def differ_in_a_value(one: str, other: str) -> bool:
    """Say whether two sentences are alike but for one setting: "in English", "in German"."""
    ours, theirs = _content(one), _content(other)
    places = [at for at, (our, their) in enumerate(zip(ours, theirs)) if our != their]
    if len(ours) != len(theirs) or len(places) != 1 or places == [0]:
        return False
    at = places[0]
    if ours[at][0].isdigit() and theirs[at][0].isdigit():
        return True
    is_plural = ours[at].endswith("s") or theirs[at].endswith("s")
    return ours[at - 1] in _BEFORE_A_VALUE and not is_plural and "use" not in ours[:at]


def _is_practice(pick: list[str]) -> bool:
    noun = "".join(pick[-1:])
    return bool(re.fullmatch(_PRACTICE, noun)) and not rivals.is_known(topic(noun))


def _content(wording: str) -> list[str]:
    kept = _BEFORE_A_VALUE | {"use"}
    return [word for word in cues.LASTING.without(wording).split() if word in kept or topic(word)]


def _picking_clause(wording: str) -> str:
    """Return the first clause that picks something and does not ban it."""
    for clause in clauses(wording):
        if cues.PICKING(clause) and not cues.NEGATION(f" {cues.PICKING.around(clause)[0]}"):
            return clause
    return ""


def _object(verbs: Phrases, wording: str) -> str:
    """Return the X of "use X for Y" or "replace X with Y"."""
    words = verbs.around(wording)[1]
    for end in (*_AFTER_AN_OBJECT, " not "):
        words = words.partition(end)[0] + " "
    return words.strip()


def _without_rejection(wording: str) -> str:
    return cues.REJECTED.without(cues.REJECTING.without(wording))


def _foreign_words(wording: str) -> frozenset[str]:
    """In a script without spaces, the names in Latin letters are what a sentence picks."""
    is_unspaced = max(wording, default="") >= "\u2e80" and not cues.NEGATION(wording)
    return frozenset(term for term in topic(wording) if is_unspaced and term.isascii())


def _first(sets: list[frozenset[str]]) -> frozenset[str]:
    return next(filter(None, sets), frozenset())
