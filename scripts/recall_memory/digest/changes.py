"""What the work left behind: files, commits, pull requests and the task list."""

from collections import Counter
from collections.abc import Iterator, Sequence

from recall_memory.digest import commands, prose
from recall_memory.digest.fact import Fact
from recall_memory.digest.terms import share, subject
from recall_memory.history.condense import relative
from recall_memory.turn import Kind, Status, Turn

_LINE_CHARS = 160
_COMMITS = 20
_FILES = 60
_AMENDED_LIKENESS = 0.7


def files_in_hand(turns: Sequence[Turn]) -> list[Fact]:
    """Changed before read, and of each, those touched most and last first. None since deleted."""
    weights: dict[str, Counter[str]] = {Kind.CHANGED: Counter(), Kind.READ: Counter()}
    refs: dict[tuple[str, str], str] = {}
    gone: set[str] = set()
    for age, turn in enumerate(reversed(turns)):
        touched = set()
        for kind, _, text, _, status, *_ in () if turn.undone else reversed(turn.events):
            if kind == Kind.COMMAND and status == Status.OK:
                gone.update(relative(path, turn.folder) for path in _removed(text))
            elif kind in weights and text and not _is_within(text, gone):
                weights[kind][text] += (2 * len(turns) - age) * (1 if text in touched else 3)
                refs.setdefault((kind, text), turn.ref)
                touched.add(text)
    changed = _inside_first(weights[Kind.CHANGED])
    read = [path for path in _inside_first(weights[Kind.READ]) if (Kind.CHANGED, path) not in refs]
    kinds = [Kind.CHANGED] * len(changed) + [Kind.READ] * len(read)
    found = []
    for place, (kind, path) in enumerate(zip(kinds, changed + read)):
        worth = (1.6 if kind == Kind.CHANGED else 0.8) / (1 + place / 3 + 1.5 * _is_outside(path))
        text = prose.clipped(path, _LINE_CHARS)
        found.append(Fact(text, refs[kind, path], worth, place, kind.capitalize()))
    return found


def commits(turns: Sequence[Turn]) -> list[Fact]:
    """Pull requests, and the commits that were not amended, reset, squashed or reverted."""
    standing: list[Fact] = []
    opened: dict[str, Fact] = {}
    for turn in turns:
        for place, event in enumerate(turn.events):
            if event.kind == Kind.PULL_REQUEST:
                text = f"Pull request {prose.clipped(event.text, _LINE_CHARS + 60)}"
                opened[event.text.partition(" ")[0]] = Fact(text, turn.ref, place=place)
            elif event.kind == Kind.COMMAND and event.status == Status.OK:
                standing = _after_rewriting(standing, event.text)
            elif event.kind == Kind.COMMIT:
                commit = Fact(prose.clipped(event.text, _LINE_CHARS), turn.ref, place=place)
                standing = _with(standing[-_COMMITS:], commit, event.status == Status.AMENDED)
    return [
        fact._replace(worth=worth / (1 + age / 2))
        for worth, facts in ((2.0, list(opened.values())), (1.5, standing))
        for age, fact in enumerate(reversed(facts))
    ]


def last_push(turns: Sequence[Turn]) -> list[Fact]:
    """The push that came after the last commit, if one did."""
    for turn in reversed(turns):
        for event in reversed(turn.of(Kind.COMMAND, Kind.COMMIT)):
            pushes = [s for s in commands.steps(event.text) if s.words == ("git", "push")]
            if pushes and event.status == Status.OK:
                text = f"Pushed with `{prose.clipped(pushes[-1].text, _LINE_CHARS)}`"
                return [Fact(text, turn.ref, 0.9, len(turn.events))]
            if event.kind == Kind.COMMIT:
                return []
    return []


def open_tasks(turns: Sequence[Turn]) -> list[Fact]:
    """The unfinished items of the agent's own task list, in its order."""
    tasks = [task for task, is_done in _tasks(turns) if not is_done]
    return [task._replace(worth=2.0 / (1 + n / 4), place=n) for n, task in enumerate(tasks)]


def finished_tasks(turns: Sequence[Turn]) -> list[Fact]:
    tasks = [task for task, is_done in _tasks(turns) if is_done]
    return [
        task._replace(worth=0.8 / (1 + age / 12), place=-100 - age, label="Tasks finished")
        for age, task in enumerate(reversed(tasks))
    ]


def _tasks(turns: Sequence[Turn]) -> Iterator[tuple[Fact, bool]]:
    lists: dict[str, dict[str, tuple[Fact, bool]]] = {}
    for turn in turns:
        tasks = lists.setdefault(turn.session, {})
        for event in () if turn.undone else turn.of(Kind.TASK, Kind.TASKS):
            if event.kind == Kind.TASKS:
                tasks.clear()
                for line in filter(None, event.text.split("\n")):
                    tasks[line] = Fact(line[6:], turn.ref), not line.startswith("- [ ]")
                continue
            number, _, title = event.text.partition(" ")
            task, is_done = tasks.get(number, (Fact("", turn.ref), False))
            if event.status in ("cancelled", "deleted"):
                tasks.pop(number, None)
            else:
                is_done = event.status == "completed" if event.status else is_done
                tasks[number] = Fact(title, turn.ref) if title else task, is_done
    for tasks in lists.values():
        for task, is_done in tasks.values():
            if task.text:
                yield task._replace(text=prose.clipped(task.text, _LINE_CHARS)), is_done


def _inside_first(weights: Counter[str]) -> list[str]:
    return sorted((path for path, _ in weights.most_common(_FILES)), key=_is_outside)


def _is_outside(path: str) -> bool:
    """A path that is still absolute lies outside the project: a scratch file, most often."""
    return path[0] in "/\\" or path[1:2] == ":"


def _is_within(path: str, places: set[str]) -> bool:
    while places and path and path not in places:
        path = path.rpartition("/")[0]
    return path in places and bool(path)


def _with(standing: list[Fact], commit: Fact, amends: bool) -> list[Fact]:
    """A commit replaces one with its title, as after a rebase. A revert leaves with its target."""
    title = commit.text.partition(" ")[2]
    about = subject(title.removeprefix("Revert "))
    likeness = _AMENDED_LIKENESS if amends else 1
    kept = []
    for earlier in standing:
        other = subject(earlier.text.partition(" ")[2])
        if min(share(about, other), share(other, about)) < likeness:
            kept.append(earlier)
    if len(kept) == len(standing):
        return [*(kept[:-1] if amends else kept), commit]
    return kept if title.startswith("Revert ") else [*kept, commit]


def _after_rewriting(standing: list[Fact], command: str) -> list[Fact]:
    """The commits that are left after a reset or a squash."""
    if "--autosquash" in command:
        return [
            commit
            for commit in standing
            if not commit.text.partition(" ")[2].startswith(("fixup!", "squash!"))
        ]
    arguments = command.partition("git reset ")[2].partition("&")[0].partition("\n")[0].split()
    target = next((word.rstrip(";") for word in arguments if word[0] != "-"), "HEAD")
    if target == "HEAD" or "--" in arguments:
        return standing
    if target.startswith(("HEAD~", "HEAD^")):
        count = int(target[5:9]) if target[5:].isdecimal() else len(target) - 4
        return standing[: max(len(standing) - count, 0)]
    for number, commit in enumerate(standing):
        if commit.text[:7] == target[:7]:
            return standing[: number + 1]
    return [] if {"--soft", "--hard"} & set(arguments) else standing


def _removed(command: str) -> tuple[str, ...]:
    """The paths that a command deletes or moves away."""
    paths = []
    for step in (
        command.replace("&&", ";").replace("\n", ";").split(";")
        if "rm " in command or "mv " in command
        else ()
    ):
        program, *words = step.strip().removeprefix("git ").split() or [""]
        named = [
            word.strip("\"'").removeprefix("./").rstrip("/") for word in words if word[0] != "-"
        ]
        if "--cached" not in words:
            paths += named if program == "rm" else named[:-1] if program == "mv" else []
    return tuple(paths)
