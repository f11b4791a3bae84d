"""Whether something that the user says ends a rule or a choice of theirs.

A rule needs more to end it than a choice does, since to lose one is worse than to keep one.
"""

from collections.abc import Sequence
from itertools import takewhile

from recall_memory.language import cues, prose, rivals
from recall_memory.language.phrases import clauses
from recall_memory.language.terms import share
from recall_memory.memory import stance
from recall_memory.memory.sentences import UserSentence, topic

_MOST, _NEARLY_ALL = 0.5, 0.7
_MOST_NEW_TERMS = 2  # With more, a sentence is about something besides the swap.


def is_near(later: UserSentence, earlier_terms: Sequence[str]) -> bool:
    """A quick test that spares `supersedes` most of the items that merely share a term."""
    unshared = len(later.terms) - len(later.terms.intersection(earlier_terms))
    return later.revises or unshared <= max(_MOST_NEW_TERMS, len(later.terms) // 3)


def supersedes(later: UserSentence, earlier: UserSentence) -> bool:
    """Say whether the later sentence withdraws, replaces or repeats the earlier one."""
    if _picks_a_rival(later, earlier):
        return True
    if later.terms.isdisjoint(earlier.terms):
        return False
    if later.revises and (_rejects(later, earlier) or _lifts(later, earlier)):
        return True
    if not earlier.is_rule and (_moves(later, earlier) or _regrets(later, earlier)):
        return True
    if later.tells_of_a_change and _updates(later, earlier):
        return True
    is_correction = later.revises and later.corrects and not repeats(later, earlier)
    if is_correction and _fills_same_role(later, earlier):
        return True
    if earlier.outlasts_session and not later.outlasts_session:
        return False
    is_ruling = later.is_rule or later.is_choice or not later.revises
    return is_ruling and (_fills_same_role(later, earlier) or _restates(later, earlier))


def repeats(later: UserSentence, earlier: UserSentence) -> bool:
    is_alike = stance.of(later.wording).is_ban == stance.of(earlier.wording).is_ban
    return is_alike and later.is_rule and later.terms == earlier.terms


def offers_another(later: UserSentence, earlier: UserSentence) -> bool:
    """Say whether a sentence that ends a pick names a new one, and does not just withdraw it."""
    said, before = stance.of(later.wording), stance.of(earlier.wording)
    if before.is_ban or cues.PERMISSION(later.wording):
        return False
    new = said.picked if cues.RETRACTION(later.wording) else said.offered
    return bool(new - earlier.terms)


def points_at_a_rule(later: UserSentence) -> bool:
    """As "forget that rule" and "that rule is wrong" do."""
    is_withdrawal = cues.RETRACTION(later.wording) or cues.FAULTING(later.wording)
    return later.revises and is_withdrawal and cues.QUOTING(later.wording)


def is_move(later: UserSentence) -> bool:
    """Such as "move the queue to Y", which is a task unless Y has a rival there."""
    is_order = cues.MOVING(later.wording) and not cues.FOR_NOW(later.wording)
    return is_order and not prose.is_question(later.text)


def is_bare_swap(later: UserSentence) -> bool:
    """Such as "use Y instead", which says neither what Y replaces nor what it is for."""
    said = stance.of(later.wording)
    is_swap = later.revises and (cues.REPLACEMENT(later.wording) or later.corrects)
    return is_swap and bool(said.picked) and not said.purpose and not said.rejected


def swaps(later: UserSentence, previous: UserSentence) -> bool:
    """A bare swap is about what was picked just before, unless it leads in with something else."""
    before = stance.of(previous.wording)
    if not (is_bare_swap(later) or points_at_a_rule(later)) or not before.picked:
        return False
    if stance.of(later.wording).picked <= before.picked:
        return False
    if previous.outlasts_session and not later.outlasts_session:
        is_terse = later.terms == stance.of(later.wording).picked and " the " not in later.wording
        if not (is_terse and (later.corrects or points_at_a_rule(later))):
            return False
    opening = takewhile(lambda clause: not cues.PICKING(clause), clauses(later.wording))
    lead_in = [*clauses(cues.normalized(later.previous)), *opening]
    subjects = topic(" ".join(c for c in lead_in if not cues.AFTERTHOUGHT(c)))
    return not subjects or not subjects.isdisjoint(previous.terms)


def _picks_a_rival(later: UserSentence, earlier: UserSentence) -> bool:
    """It names a known rival of the earlier pick, and no other purpose or place for it."""
    said, before = stance.of(later.wording), stance.of(earlier.wording)
    held = earlier.terms - before.rejected
    new = rivals.of(held) & said.offered
    old = rivals.of(new) & held
    if not new or said.is_ban or before.is_ban or old & said.offered:
        return False
    rest = {term for term in said.offered - new if not term.isdigit()}
    is_same_role = rest <= held if old & before.picked else rest == held - old
    is_correction = later.revises and later.corrects and bool(said.picked)
    is_swap = not earlier.is_rule and later.revises and bool(said.picked) and rest == held - old
    is_ruling = later.outlasts_session or later.is_choice or later.tells_of_a_change or is_swap
    return is_same_role and (is_ruling or is_correction)


def _moves(later: UserSentence, earlier: UserSentence) -> bool:
    """It moves all that the earlier pick was for to a known rival."""
    if not is_move(later):
        return False
    before = stance.of(earlier.wording)
    moved, _, goal = cues.MOVING.around(later.wording)[1].partition(" to ")
    is_whole = topic(moved) - before.picked == topic(before.purpose)
    return is_whole and not rivals.of(before.picked).isdisjoint(topic(goal))


def _regrets(later: UserSentence, earlier: UserSentence) -> bool:
    """As "X was a mistake" does, and "the X config is wrong" does not."""
    picked = stance.of(earlier.wording).picked
    is_faulted = later.revises and cues.FAULTING(later.wording)
    return is_faulted and bool(picked) and stance.of(later.wording).withdrawn == picked


def _updates(change: UserSentence, earlier: UserSentence) -> bool:
    """What is used now has the earlier pick's purpose, or is another version of it."""
    said = stance.of(change.wording)
    if stance.of(earlier.wording).is_ban:
        return False
    if said.purpose:
        return _fills_same_role(change, earlier)
    is_bare = len({term for term in said.offered if not term[0].isdigit()}) == 1
    return is_bare and stance.differ_in_a_version(change.wording, earlier.wording)


def _lifts(later: UserSentence, earlier: UserSentence) -> bool:
    """Only the clause with the cue counts: the rest of the sentence may be about anything."""
    wording, core = later.wording, stance.of(earlier.wording).core or earlier.terms
    named = stance.of(wording).withdrawn
    if not named and not cues.RETRACTION(wording):
        return False
    is_for_good = cues.FOR_GOOD(wording)
    is_retraction = cues.RETRACTION(wording) or cues.FAULTING(wording)
    if is_retraction or (cues.RELEASE(wording) and not earlier.is_rule):
        if cues.QUOTING(wording) or not (earlier.is_rule or cues.FAULTING(wording)):
            named = named or later.terms
            return max(share(core, named), share(named, earlier.terms)) > _MOST
    elif cues.RELEASE(wording):
        if not is_for_good or cues.NEGATION(earlier.wording):
            return False
    elif not cues.NEGATION(earlier.wording):
        return False
    elif not (is_for_good or " now " in wording or named == later.terms):
        return False  # The permission comes with a reason, so it is an exception.
    is_covered = share(core, named) > (_MOST if is_for_good else _NEARLY_ALL)
    return is_covered and (is_for_good or share(named, earlier.terms) > _MOST)


def _rejects(later: UserSentence, earlier: UserSentence) -> bool:
    """As "Y instead of X", "replace X" and "drop X" do."""
    said, before = stance.of(later.wording), stance.of(earlier.wording)
    if not said.rejected or before.is_ban:
        return False
    if not earlier.is_rule:
        return share(said.rejected, before.picked or earlier.terms) > _MOST
    is_same_matter = said.rejected <= before.offered and said.offered & before.offered
    if is_same_matter and later.corrects and later.is_rule:
        return True
    held = before.picked or before.core
    if min(share(said.rejected, held), share(held, said.rejected)) < _MOST:
        return False
    if said.purpose and topic(said.purpose).isdisjoint(earlier.terms):
        return False  # It makes an exception for another purpose.
    is_terse = len(said.offered - earlier.terms) <= 1
    is_meant = later.corrects or said.picked or cues.FOR_GOOD(later.wording)
    return later.outlasts_session or later.is_choice or (is_terse and bool(is_meant))


def _fills_same_role(later: UserSentence, earlier: UserSentence) -> bool:
    """One thing serves "for indentation", while many may serve "for new code"."""
    said, before = stance.of(later.wording), stance.of(earlier.wording)
    if said.is_ban or before.is_ban:
        return False
    if not said.purpose or topic(said.purpose) != topic(before.purpose):
        return stance.differ_in_a_value(later.wording, earlier.wording)
    if cues.REPLACEMENT(later.wording) or later.corrects:
        return True
    if cues.SCOPE(said.purpose):
        return False
    return not earlier.is_rule or stance.are_rivals(later.wording, earlier.wording)


def _restates(later: UserSentence, earlier: UserSentence) -> bool:
    """It says the same again, or the opposite, or corrects a part."""
    core = stance.of(earlier.wording).core or earlier.terms
    terms = later.terms - topic("stop") if " ^ stop " in later.wording else later.terms
    least, most = sorted((share(core, terms), share(terms, earlier.terms)))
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
