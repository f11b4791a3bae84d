"""Whether something that the user says ends a rule or a choice of theirs.

A rule needs more to end it than a choice does, since to lose one is worse than to keep one.
"""

from functools import lru_cache

from recall_memory.language import cues
from recall_memory.language.phrases import Phrases, clauses
from recall_memory.language.terms import share
from recall_memory.memory.sentences import UserSentence, topic

_MOST, _NEARLY_ALL = 0.5, 0.7


def supersedes(later: UserSentence, earlier: UserSentence) -> bool:
    """Say whether the later sentence withdraws, replaces or repeats the earlier one."""
    if later.terms.isdisjoint(earlier.terms):
        return False
    if later.revises and (_rejects(later, earlier) or _lifts(later, earlier)):
        return True
    if earlier.outlasts_session and not later.outlasts_session:
        return False
    is_ruling = later.is_rule or later.is_choice or not later.revises
    return is_ruling and (_fills_same_role(later, earlier) or _restates(later, earlier))


def is_bare_swap(later: UserSentence) -> bool:
    """Such as "use Y instead", which says neither what Y replaces nor what it is for."""
    wording = later.wording
    is_swap = later.revises and cues.REPLACEMENT(wording) and _object(cues.PICKING, wording)
    return bool(is_swap) and not _purpose(wording) and not _object(cues.REJECTING, wording)


def swaps(later: UserSentence, previous: UserSentence) -> bool:
    """A bare swap is about what was picked just before, unless it leads in with something else."""
    picked = is_bare_swap(later) and _picked(previous)
    if not picked or (previous.outlasts_session and not later.outlasts_session):
        return False
    opening = later.wording.partition(cues.PICKING.found(later.wording)[0])[0].rpartition("^")[0]
    lead_in = clauses(f"{cues.normalized(later.previous)}{opening} ")
    subjects = topic(" ".join(c for c in lead_in if not cues.AFTERTHOUGHT(c)))
    return not subjects or not subjects.isdisjoint(previous.terms)


def _lifts(later: UserSentence, earlier: UserSentence) -> bool:
    """Only the clause with the cue counts: the rest of the sentence may be about anything."""
    if not _may_lift(later.wording):
        return False
    wording, core = later.wording, _core(earlier)
    is_for_good = cues.FOR_GOOD(wording)
    if cues.RETRACTION(wording) or (cues.RELEASE(wording) and not earlier.is_rule):
        named = _clause(cues.RETRACTION, wording) or _clause(cues.RELEASE, wording)
        if cues.QUOTING(wording) or not earlier.is_rule:
            named = named or later.terms
            return max(share(core, named), share(named, earlier.terms)) > _MOST
    elif cues.RELEASE(wording) and is_for_good and not cues.NEGATION(earlier.wording):
        named = _clause(cues.RELEASE, wording)
    elif cues.PERMISSION(wording) and cues.NEGATION(earlier.wording):
        named = _clause(cues.PERMISSION, wording)
        if not (is_for_good or " now " in wording or named == later.terms):
            return False  # It comes with a reason, so it is an exception.
    else:
        return False
    is_covered = share(core, named) > (_MOST if is_for_good else _NEARLY_ALL)
    return is_covered and (is_for_good or share(named, earlier.terms) > _MOST)


def _rejects(later: UserSentence, earlier: UserSentence) -> bool:
    """As "Y instead of X", "replace X" and "drop X" do."""
    rejected = _object(cues.REJECTING, later.wording)
    if not rejected or cues.NEGATION(earlier.wording.partition(" ^ not ")[0]):
        return False
    if not earlier.is_rule:
        return share(rejected, _picked(earlier) or earlier.terms) > _MOST
    held = _picked(earlier) or _core(earlier)
    is_named = min(share(rejected, held), share(held, rejected)) >= _MOST
    return is_named and (later.is_rule or later.is_choice)


def _fills_same_role(later: UserSentence, earlier: UserSentence) -> bool:
    """One thing serves "for indentation", while many may serve "for new code" or "for errors"."""
    purpose = _purpose(later.wording)
    if not purpose or topic(purpose) != topic(_purpose(earlier.wording)):
        return False
    is_scope = cues.SCOPE(purpose) or (earlier.is_rule and purpose.endswith("s "))
    return not is_scope or cues.REPLACEMENT(later.wording)


def _restates(later: UserSentence, earlier: UserSentence) -> bool:
    """It says the same again, or the opposite, or corrects a part."""
    least, most = sorted((share(_core(earlier), later.terms), share(later.terms, earlier.terms)))
    if most <= _MOST:
        return False
    is_opposite = cues.NEGATION(earlier.wording) != cues.NEGATION(later.wording)
    if later.terms == earlier.terms or (is_opposite and least > _NEARLY_ALL):
        return True
    if earlier.is_rule:
        is_additive = cues.NEGATION(earlier.wording) or cues.REJECTING(later.wording)
        if is_additive or not cues.REPLACEMENT(later.wording):
            return False
    return later.revises and least >= 0.25


@lru_cache(maxsize=4096)
def _may_lift(wording: str) -> bool:
    return cues.RETRACTION(wording) or cues.RELEASE(wording) or cues.PERMISSION(wording)


@lru_cache(maxsize=4096)
def _clause(cue: Phrases, wording: str) -> frozenset[str]:
    return topic("".join(cue.around(wording)))


@lru_cache(maxsize=4096)
def _object(verbs: Phrases, wording: str) -> frozenset[str]:
    """The X of "use X for Y" or "replace X with Y"."""
    words = verbs.around(wording)[1]
    for end in (" to ", " for ", " with ", " instead ", " rather ", " because "):
        words = words.partition(end)[0] + " "
    return topic(words)


def _picked(sentence: UserSentence) -> frozenset[str]:
    is_ban = cues.NEGATION(f" ^{cues.PICKING.around(sentence.wording)[0]}")
    return frozenset() if is_ban else _object(cues.PICKING, sentence.wording)


@lru_cache(maxsize=4096)
def _core(sentence: UserSentence) -> frozenset[str]:
    """The terms of its first clause that has any: a rule without the reason given for it."""
    parts = map(topic, sentence.wording.replace(" because ", "^").split("^"))
    return next(filter(None, parts), sentence.terms)


@lru_cache(maxsize=4096)
def _purpose(wording: str) -> str:
    """The Y of "use X for Y"."""
    words = cues.PICKING.around(wording)[1].partition(" for ")[2]
    return f" {words}" if topic(words) and not cues.NEGATION(wording) else ""
