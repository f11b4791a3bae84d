"""What an agent proposes to remember. It changes nothing that binds until the user accepts it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from recall_memory.base import clock
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.text import one_line
from recall_memory.base.turn import Event, Origin, Turn
from recall_memory.history import corrections
from recall_memory.history.corrections import Action, Correction
from recall_memory.history.log import Log
from recall_memory.language.terms import subject
from recall_memory.memory import checkpoint, correcting
from recall_memory.memory.corrected import record_of
from recall_memory.memory.item import Item, ItemKind, Scope, State, id_for, letters
from recall_memory.memory.state import Memory

MOST_PROPOSALS = 40
TEXT_CHARS = 300
_QUOTE_CHARS = 2000
_LEAST_QUOTED = 6  # Letters.
_RECENT_TURNS = 20
_ACTIONS = (Action.ADD, Action.KEEP, Action.DROP, Action.EDIT)
# What the packet puts round a turn's words, and an agent may copy with them.
_PACKETS_OWN = re.compile(
    r"^(- )?(User|User's answer|Agent|Approved plan|Its checks|Commit|Pull request|Passed"
    r"|\w{7} \w+, (in-force|suggested|kept by the user)): | \[\w{8}\]$"
)


class Proposal(NamedTuple):
    action: str = Action.ADD
    id: str = ""
    kind: str = ""
    text: str = ""
    ref: str = ""
    quote: str = ""


class Outcome(NamedTuple):
    recorded: list[Correction]
    refused: list[str]  # Each says which proposal, and why.


def propose(project: Project, given: object) -> Outcome:
    """Record the answer to a review, less what fails its check. The next review starts here."""
    if not isinstance(given, list) or len(given) > MOST_PROPOSALS:
        raise RecallError(f"Give the proposals as a JSON list of at most {MOST_PROPOSALS} objects.")
    outcome, log = Outcome([], []), Log(project.store, read_only=True)
    memory = checkpoint.recalled(project)
    for number, fields in enumerate(given, 1):
        try:
            made = _checked(project, memory, log, _parsed(fields))
            if taken := {one.id for one in made} & {one.id for one in outcome.recorded}:
                raise RecallError(f"An earlier one is about {min(taken)} already.")
            outcome.recorded.extend(made)
        except RecallError as error:
            outcome.refused.append(f"Proposal {number} was refused. {error}")
    if outcome.recorded or not outcome.refused:  # Or these turns would never be reviewed.
        now = clock.now()
        correcting.record(project, [*outcome.recorded, Correction(now, Action.REVIEW, said=now)])
    return outcome


def remember(project: Project, words: str) -> Item:
    """Suggest as a rule what the user has just asked an agent to remember, and return its item."""
    log, memory = Log(project.store, read_only=True), checkpoint.recalled(project)
    text = correcting.cleaned(project, words)
    recent = reversed(log.proved_turns(list(log.timeline())[-_RECENT_TURNS:]))
    turn = next((turn for turn in recent if _is_quoted(text, _users_words(turn))), None)
    if not turn:
        raise RecallError(
            "No recent prompt in the log has those words. Give the user's own, exactly, "
            "or ask them to run `recall memory add TEXT`."
        )
    if known := _standing_as(memory, ItemKind.RULE, text):
        return known
    made = _addition(turn, ItemKind.RULE, text, text)
    correcting.record(project, [made])
    return checkpoint.recalled(project).items[made.id]


def waiting(project: Project, memory: Memory) -> list[Correction]:
    """Return the proposals of the latest sitting that the user has not answered."""
    made = corrections.load(project.store)
    latest = max((one.time for one in made if _is_checked_proposal(one)), default="")
    began = clock.from_epoch(clock.to_epoch(latest) - clock.HOUR)
    last_words = {one.id: one for one in made if one.id in memory.items}
    proposed = [one for one in last_words.values() if _is_checked_proposal(one)]
    return [one for one in proposed if one.time >= began and memory.items[one.id].stands]


def accept(project: Project, memory: Memory, names: Sequence[str] = ()) -> list[str]:
    """Make the waiting proposals the user's, all or those on these items. Return the ids."""
    proposed = {one.id: one for one in waiting(project, memory)}
    ids = [correcting.find(memory, name).id for name in names] or list(proposed)
    if not ids or not proposed.keys() >= set(ids):
        raise RecallError("No such proposal is waiting. `recall memory` lists those that are.")
    correcting.record(project, [record_of(memory.items[i], proposed[i].action) for i in ids])
    return ids


def describe(proposal: Correction) -> str:
    text = one_line(proposal.text, TEXT_CHARS)
    return f"{proposal.id}  {proposal.action} {proposal.kind}: {text}"


def reviewed_through(project: Project) -> str:
    made = corrections.load(project.store)
    return max((one.said for one in made if one.action == Action.REVIEW), default="")


def _is_checked_proposal(made: Correction) -> bool:
    """A line that was changed in `context.md` is proposed too, but quotes no turn."""
    return made.proposed and (made.action != Action.ADD or bool(made.quote))


def _parsed(fields: object) -> Proposal:
    if not isinstance(fields, dict):
        raise RecallError("It is not a JSON object.")
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    for name, value in given.items():
        if name not in Proposal._fields:
            known = ", ".join(Proposal._fields)
            raise RecallError(f"`{one_line(name, 40)}` is no field. The fields are {known}.")
        if not isinstance(value, str):
            raise RecallError(f"All fields are strings, and `{name}` is not.")
    proposal = Proposal(**given)
    if proposal.action not in _ACTIONS:
        raise RecallError(f"`action` must be one of {', '.join(_ACTIONS)}.")
    needed = ("ref", "quote") if proposal.action == Action.ADD else ("id", "ref", "quote")
    if missing := [f"`{name}`" for name in needed if name not in given]:
        raise RecallError(f"It lacks {' and '.join(missing)}.")
    if len(proposal.quote) > _QUOTE_CHARS:
        raise RecallError(f"`quote` is over the limit of {_QUOTE_CHARS:,} characters.")
    return proposal._replace(quote=_PACKETS_OWN.sub("", proposal.quote.strip()))


def _checked(project: Project, memory: Memory, log: Log, proposal: Proposal) -> list[Correction]:
    """New words are always a new item, so that they are erased with the turn that they cite."""
    turn = _cited_turn(log, memory, proposal)
    kind, made = proposal.kind, []
    if proposal.action != Action.ADD:
        item = correcting.find(memory, proposal.id)
        if item.confirmed and item.scope == Scope.PERSONAL:
            raise RecallError("Only the user changes a personal rule.")
        if not item.stands:
            raise RecallError(f"{item.id} is {item.state} already.")
        action = Action.KEEP if proposal.action == Action.KEEP else Action.DROP
        kind, made = kind or item.kind, [record_of(item, action)._replace(proposed=True)]
    if proposal.action in (Action.ADD, Action.EDIT):
        text = _new_text(project, turn, proposal._replace(kind=kind))
        known = _standing_as(memory, kind, text)
        if known and (known.confirmed or known.state == State.IN_FORCE or made):
            raise RecallError(f"Memory has those words already, as {known.id}.")
        if known:
            return [record_of(known, Action.KEEP)._replace(proposed=True)]
        quote = correcting.cleaned(project, one_line(proposal.quote, TEXT_CHARS))
        made.append(_addition(turn, kind, text, quote))
        if made[-1].id in memory.items:
            raise RecallError("The user has dropped or withdrawn that.")
    return made


def _cited_turn(log: Log, memory: Memory, proposal: Proposal) -> Turn:
    """The packet shows a turn's items too, so their words may be quoted as the turn's."""
    turns = log.proved_turns([proposal.ref.strip("[] ").partition(".")[0]])
    if not turns or turns[0].undone:
        raise RecallError("`ref` names no turn in the log. Copy it from the brackets.")
    texts = [_words(event) for event in turns[0].events]
    texts += [i.text for i in memory.items.values() if i.ref == turns[0].ref and _is_vouched(i)]
    if not _is_quoted(proposal.quote, texts):
        raise RecallError(f"`quote` is not in turn {turns[0].ref}. Copy a few words exactly.")
    return turns[0]


def _is_vouched(item: Item) -> bool:
    return item.confirmed or not item.written


def _new_text(project: Project, turn: Turn, proposal: Proposal) -> str:
    if proposal.kind not in ItemKind.ALL:
        raise RecallError(f"`kind` must be one of {', '.join(ItemKind.ALL)}.")
    text = proposal.text or proposal.quote
    if len(text) > TEXT_CHARS:
        raise RecallError(f"`text` is over the limit of {TEXT_CHARS} characters.")
    if proposal.kind == ItemKind.RULE:
        if not _is_quoted(proposal.quote, _users_words(turn)):
            raise RecallError("A rule must quote what this user typed or answered.")
        if subject(text).isdisjoint(subject(proposal.quote)):
            raise RecallError("A rule's `text` must keep to the words that it quotes.")
    return correcting.cleaned(project, text)


def _addition(turn: Turn, kind: str, text: str, quote: str) -> Correction:
    name = id_for(turn.ref, kind, f"proposed {text}")
    origin = (turn.ref, turn.time, turn.session, turn.branch)
    time = max(clock.now(), turn.time)
    return Correction(time, Action.ADD, name, kind, text, quote, *origin, proposed=True)


def _standing_as(memory: Memory, kind: str, text: str) -> Item | None:
    wanted, standing = letters(text), (item for item in memory.items.values() if item.stands)
    return next((i for i in standing if i.kind == kind and letters(i.text) == wanted), None)


def _words(event: Event) -> str:
    return f"{event.detail} {event.text}"


def _users_words(turn: Turn) -> list[str]:
    own = [event for event in turn.events if turn.origin(event) in (Origin.TYPED, Origin.PICKED)]
    return [_words(event) for event in own] if turn.proved else []


def _is_quoted(quote: str, texts: Sequence[str]) -> bool:
    """Tell whether one text holds each sentence of it. Case, marks and spacing do not count."""
    pieces = [letters(piece) for piece in re.split(r"…|→|[.!?]\s|\.\.\.", quote)]
    if max(map(len, pieces)) < _LEAST_QUOTED:  # So little counts only as a whole message.
        return any(pieces) and letters(quote) in map(letters, texts)
    return any(all(piece in text for piece in pieces) for text in map(letters, texts))
