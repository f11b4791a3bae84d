"""Whether something that the user says ends a rule or a choice of theirs.

A rule needs more to end it than a choice does, since to lose one is worse than to keep one.
"""

from functools import lru_cache

from recall_memory.language import cues
from recall_memory.language.phrases import Phrases, clauses
from recall_memory.language.terms import share
from recall_memory.memory.sayings import Saying, topic

_MOST, _NEARLY_ALL = 0.5, 0.7


def overrides(later: Saying, earlier: Saying) -> bool:
    if later.about.isdisjoint(earlier.about):
        return False
    if later.revises and (_rejects(later, earlier) or _lifts(later, earlier)):
        return True
    if earlier.outlasts_session and not later.outlasts_session:
        return False
    is_ruling = later.is_rule or later.is_choice or not later.revises
    return is_ruling and (_fills_same_role(later, earlier) or _restates(later, earlier))


def is_bare_swap(later: Saying) -> bool:
    """Such as "use Y instead", which says neither what Y replaces nor what it is for."""
    said = later.said
    is_swap = later.revises and cues.REPLACEMENT(said) and _object(cues.PICKING, said)
    return bool(is_swap) and not _purpose(said) and not _object(cues.REJECTING, said)


def swaps(later: Saying, previous: Saying) -> bool:
    """A bare swap is about what was picked just before, unless it leads in with something else."""
    picked = is_bare_swap(later) and _picked(previous)
    if not picked or (previous.outlasts_session and not later.outlasts_session):
        return False
    opening = later.said.partition(cues.PICKING.found(later.said)[0])[0].rpartition("^")[0]
    lead_in = clauses(f"{cues.spoken(later.follows)}{opening} ")
    subjects = topic(" ".join(c for c in lead_in if not cues.AFTERTHOUGHT(c)))
    return not subjects or not subjects.isdisjoint(previous.about)


def _lifts(later: Saying, earlier: Saying) -> bool:
    """Only the clause with the cue counts: the rest of the sentence may be about anything."""
    if not _may_lift(later.said):
        return False
    said, core = later.said, _core(earlier)
    is_for_good = cues.FOR_GOOD(said)
    if cues.RETRACTION(said) or (cues.RELEASE(said) and not earlier.is_rule):
        named = _clause(cues.RETRACTION, said) or _clause(cues.RELEASE, said)
        if cues.QUOTING(said) or not earlier.is_rule:
            named = named or later.about
            return max(share(core, named), share(named, earlier.about)) > _MOST
    elif cues.RELEASE(said) and is_for_good and not cues.NEGATION(earlier.said):
        named = _clause(cues.RELEASE, said)
    elif cues.PERMISSION(said) and cues.NEGATION(earlier.said):
        named = _clause(cues.PERMISSION, said)
        if not (is_for_good or " now " in said or named == later.about):
            return False  # It comes with a reason, so it is an exception.
    else:
        return False
    is_covered = share(core, named) > (_MOST if is_for_good else _NEARLY_ALL)
    return is_covered and (is_for_good or share(named, earlier.about) > _MOST)


def _rejects(later: Saying, earlier: Saying) -> bool:
    """As "Y instead of X", "replace X" and "drop X" do."""
    rejected = _object(cues.REJECTING, later.said)
    if not rejected or cues.NEGATION(earlier.said.partition(" ^ not ")[0]):
        return False
    if not earlier.is_rule:
        return share(rejected, _picked(earlier) or earlier.about) > _MOST
    held = _picked(earlier) or _core(earlier)
    is_named = min(share(rejected, held), share(held, rejected)) >= _MOST
    return is_named and (later.is_rule or later.is_choice)


def _fills_same_role(later: Saying, earlier: Saying) -> bool:
    """One thing serves "for indentation", while many may serve "for new code" or "for errors"."""
    purpose = _purpose(later.said)
    if not purpose or topic(purpose) != topic(_purpose(earlier.said)):
        return False
    is_scope = cues.SCOPE(purpose) or (earlier.is_rule and purpose.endswith("s "))
    return not is_scope or cues.REPLACEMENT(later.said)


def _restates(later: Saying, earlier: Saying) -> bool:
    """It says the same again, or the opposite, or corrects a part."""
    least, most = sorted((share(_core(earlier), later.about), share(later.about, earlier.about)))
    if most <= _MOST:
        return False
    is_opposite = cues.NEGATION(earlier.said) != cues.NEGATION(later.said)
    if later.about == earlier.about or (is_opposite and least > _NEARLY_ALL):
        return True
    if earlier.is_rule:
        is_additive = cues.NEGATION(earlier.said) or cues.REJECTING(later.said)
        if is_additive or not cues.REPLACEMENT(later.said):
            return False
    return later.revises and least >= 0.25


@lru_cache(maxsize=4096)
def _may_lift(said: str) -> bool:
    return cues.RETRACTION(said) or cues.RELEASE(said) or cues.PERMISSION(said)


@lru_cache(maxsize=4096)
def _clause(cue: Phrases, said: str) -> frozenset[str]:
    return topic("".join(cue.around(said)))


@lru_cache(maxsize=4096)
def _object(verbs: Phrases, said: str) -> frozenset[str]:
    """The X of "use X for Y" or "replace X with Y"."""
    words = verbs.around(said)[1]
    for end in (" to ", " for ", " with ", " instead ", " rather ", " because "):
        words = words.partition(end)[0] + " "
    return topic(words)


def _picked(saying: Saying) -> frozenset[str]:
    is_ban = cues.NEGATION(f" ^{cues.PICKING.around(saying.said)[0]}")
    return frozenset() if is_ban else _object(cues.PICKING, saying.said)


@lru_cache(maxsize=4096)
def _core(saying: Saying) -> frozenset[str]:
    """The terms of its first clause that has any: a rule without the reason given for it."""
    parts = map(topic, saying.said.replace(" because ", "^").split("^"))
    return next(filter(None, parts), saying.about)


@lru_cache(maxsize=4096)
def _purpose(said: str) -> str:
    """The Y of "use X for Y"."""
    words = cues.PICKING.around(said)[1].partition(" for ")[2]
    return f" {words}" if topic(words) and not cues.NEGATION(said) else ""
