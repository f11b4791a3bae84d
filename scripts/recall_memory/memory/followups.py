"""What the agent said that it left undone, untested or for later. Each is a thread."""

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import chatter, prompts, prose, replies, salience
from recall_memory.language.terms import share, subject
from recall_memory.memory import explanations
from recall_memory.memory.item import Item, ItemKind
from recall_memory.memory.state import Memory

_SURE = 0.68
_UNANSWERED = 0.45  # The weight of any other question that a report ends on.
_MOST_OF_A_TURN = 3
_FEWEST_TERMS = 5
_LINE_CHARS = 220
_TAKEN_UP = 0.5  # The share of its terms that later work must have to end it.
_TAKEN_UP_IN_PLACE = 0.25  # The same, for work on the files that it was said of.
_MOST_FILES = 4
_EDITS_OUTLIVED = 2  # Turns of its own session that changed files without a word on it.
_LAPSES_AFTER = 60  # Turns of work.
_QUESTION_LAPSES_AFTER = 6
_NOT_YET, _ADDED = subject("haven't hasn't didn't"), subject("added")
_DELIVERY = subject("commit push merge")  # `deliveries` knows better what is left of these.


def fold_in(memory: Memory, turn: Turn) -> None:
    """End the follow-ups that this turn answers or takes up, and open those that it names."""
    if replies.is_idle(turn):
        return
    standing = [i for i in memory.of_kind(ItemKind.THREAD) if is_followup(i) and i.stands]
    if standing:
        about = _subject_of(turn)
        for item in standing:
            _follow(memory, item, turn, about)
    report = salience.of_report(replies.closing(turn))
    found = [(judged.unfinished, s) for s, judged in report if judged.unfinished >= _SURE]
    others = (s for s, judged in report if judged.unfinished < _SURE)
    faults = [(_SURE, s) for s in others if explanations.leaves_a_fault(s.text)]
    found += faults[:1]
    found = [(weight, s) for weight, s in found if not chatter.reassures(s.text)]
    for last, judged in report[-1:]:
        if prose.is_question(last.text) and judged.unfinished < _SURE:
            found.append((_UNANSWERED, last))
    for weight, sentence in sorted(found, reverse=True)[:_MOST_OF_A_TURN]:
        terms = subject(sentence.text)
        if len(terms) >= _FEWEST_TERMS and not terms & _DELIVERY and replies.stands_alone(sentence):
            details = {"about": sorted(_matter(terms)), "at": memory.working_turns, "edits": 0}
            details["files"] = sorted(_changed(turn))[:_MOST_FILES]
            text = prose.clipped(sentence.text, _LINE_CHARS)
            memory.open(turn, ItemKind.THREAD, text, details, weight=weight)


def is_followup(item: Item) -> bool:
    return "about" in item.details


def _matter(terms: frozenset[str]) -> frozenset[str]:
    """Take out the "haven't added", which the work that takes it up will not repeat."""
    return terms - _NOT_YET - _ADDED if terms & _NOT_YET else terms


def _changed(turn: Turn) -> set[str]:
    return {event.text for event in turn.of(Kind.CHANGED)}


def _subject_of(turn: Turn) -> frozenset[str]:
    said = [*prompts.of(turn), replies.closing(turn), *(e.text for e in turn.of(Kind.COMMIT))]
    if turn.of(Kind.COMMIT):  # The report of the work may have come before it.
        said += [reply.text for reply in turn.of(Kind.REPLY)[-2:]]
    return subject(" ".join(text[:2000] for text in said))


def _follow(memory: Memory, item: Item, turn: Turn, about: frozenset[str]) -> None:
    is_own, has_worked = item.session == turn.session, bool(turn.of(Kind.CHANGED, Kind.COMMIT))
    edits = item.details["edits"] + (is_own and bool(turn.of(Kind.CHANGED)))
    is_answered = is_own and prose.is_question(item.text) and bool(turn.typed)
    is_in_place = not is_own and not _changed(turn).isdisjoint(item.details["files"])
    least = _TAKEN_UP_IN_PLACE if is_in_place else _TAKEN_UP
    is_taken_up = (is_own or has_worked) and share({*item.details["about"]}, about) >= least
    patience = _QUESTION_LAPSES_AFTER if prose.is_question(item.text) else _LAPSES_AFTER
    is_old = memory.working_turns - item.details["at"] > patience
    # What was proposed before any edit is what the edits then do.
    is_overtaken = edits >= (_EDITS_OUTLIVED if item.details["files"] else 1)
    if is_answered or is_taken_up or is_old or is_overtaken:
        memory.end(item, turn)
    elif edits != item.details["edits"]:
        memory.change(item, details={**item.details, "edits": edits})
