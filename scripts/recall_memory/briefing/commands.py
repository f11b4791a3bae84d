"""What the commands show: which still fail, and which are worth running again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from recall_memory.base.turn import Event, Kind, Status, Turn
from recall_memory.briefing.fact import Fact, by_worth
from recall_memory.history.condense import relative
from recall_memory.language import prose
from recall_memory.language.coverage import clears
from recall_memory.language.shell import Step, steps

_REMEMBERED = 200  # Distinct commands. A failure from before so many others is history.
_COMMAND_CHARS = 120
_DETAIL_CHARS = 200


def open_failures(turns: Sequence[Turn]) -> list[Fact]:
    """Commands that failed and that no later run has cleared.

    A check stays open however the work went on. Any other command does only if its turn ended on
    it, since agents try things and route around them all the time.
    """
    found: list[Fact] = []
    rerun: set[Step] = set()
    edited, went_on_in = False, ""
    for age, turn, event in _newest_first(turns):
        ran = steps(event.text) if event.kind == Kind.COMMAND else []
        if ran and not _passed(event) and event.status != Status.STOPPED:
            ran = [step for step in ran if step.purpose] or ran[-1:]
            is_check = bool(ran[0].purpose)
            is_shown = is_check or went_on_in != turn.ref
            if is_shown and not all(_is_cleared(step, event.detail, rerun) for step in ran):
                text = _failure(ran, event.detail, turn) + " (not run since later edits)" * edited
                fading = 0.25 + 1.25 * edited + 2.5 * (not is_check)
                found.append(Fact(text, turn.ref, 3.0 / (1 + len(found) + age * fading)))
        if event.status != Status.STOPPED:
            rerun.update(ran)
        if ran or event.kind == Kind.CHANGED:
            edited, went_on_in = edited or not ran, turn.ref
        if len(rerun) > _REMEMBERED:
            break
    return by_worth(found)


def worth_repeating(turns: Sequence[Turn]) -> list[Fact]:
    """The checks that passed, the latest of each purpose first, and what was run in many turns."""
    latest: dict[tuple[str, ...], tuple[Step, Turn]] = {}
    runs: dict[tuple[str, ...], set[str]] = {}
    for _, turn, event in _newest_first(turns):
        for step in steps(event.text) if _passed(event) else ():
            if len(step.text) <= _COMMAND_CHARS and step.words[0] not in ("git", "gh"):
                key = (_way_to(step, turn), *step.words)
                latest.setdefault(key, (step, turn))
                runs.setdefault(key, set()).add(turn.ref)
    found: list[Fact] = []
    seen: Counter[str] = Counter()
    for key, (step, turn) in latest.items():
        if step.purpose or (len(runs[key]) > 1 and len(step.words) > 1):
            worth = (1.2 if step.purpose else 0.7) / (1 + 1.5 * seen[step.purpose] + len(found) / 4)
            found.append(Fact(f"`{key[0]}{step.text}`", turn.ref, worth))
            seen[step.purpose] += 1
    return by_worth(found + list(_workarounds(turns)))


def _workarounds(turns: Sequence[Turn]) -> Iterator[Fact]:
    """A command that failed, and then worked with another option."""
    failed: dict[tuple[str, ...], Step] = {}
    found: dict[str, Fact] = {}
    for turn in turns:
        for event in turn.of(Kind.COMMAND):
            for step in steps(event.text):
                if event.status == Status.FAILED:
                    failed[step.words] = step
                elif _passed(event) and (before := failed.pop(step.words, None)):
                    added = [option for option in step.options if option not in before.options]
                    if added and not step.purpose:
                        text = f"`{' '.join([*step.words, *added])[:_COMMAND_CHARS]}`"
                        found[text] = Fact(f"{text} (failed without the option)", turn.ref, 0.9)
    return reversed(found.values())


def _is_cleared(failed: Step, detail: str, rerun: set[Step]) -> bool:
    return failed in rerun or any(clears(step, failed, detail) for step in rerun)


def _passed(event: Event) -> bool:
    return event.kind == Kind.COMMAND and event.status == Status.OK and not event.detail


def _newest_first(turns: Sequence[Turn]) -> Iterator[tuple[int, Turn, Event]]:
    """Commands and edits, with how many later turns had any."""
    age = 0
    for turn in reversed(turns):
        events = turn.of(Kind.COMMAND, Kind.CHANGED)
        if events and not turn.undone:
            for event in reversed(events):
                yield age, turn, event
            age += 1


def _way_to(step: Step, turn: Turn) -> str:
    """The `cd` that a step needs, if it ran in another folder of the project than the turn's."""
    folder = relative(f"{step.folder}/x", turn.folder)[:-2] if step.folder else ""
    if folder in ("", ".") or folder[0] in "/~$" or ":" in folder:
        return ""
    return f'cd "{folder}" && ' if " " in folder else f"cd {folder} && "


def _failure(suspects: list[Step], detail: str, turn: Turn) -> str:
    command = _way_to(suspects[0], turn) + prose.clipped(
        " && ".join(step.text.partition(' -m "')[0] for step in suspects), _COMMAND_CHARS
    )
    lines = [line for line in detail.split("\n") if line and not line.startswith("Exit code")]
    lines = [line for line in lines if not prose.tells_of_success(line)]
    shown = prose.clipped(prose.error_line(lines) or "".join(lines[-1:]), _DETAIL_CHARS)
    shown = shown.removeprefix("FAILED ")
    return f"`{command}` failed{': ' * bool(shown)}{shown}"
