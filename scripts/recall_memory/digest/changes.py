"""What the work left behind: files, commits, pull requests and the task list."""

from collections import Counter
from collections.abc import Sequence

from recall_memory.digest import prose
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.turn import Kind, Status, Turn

_LINE_CHARS = 160
_CLOSED = ("completed", "cancelled", "deleted")


def files_in_hand(turns: Sequence[Turn]) -> list[Fact]:
    """Changed before read, and of each, those touched most and last first."""
    weights: dict[str, Counter[str]] = {Kind.CHANGED: Counter(), Kind.READ: Counter()}
    refs: dict[tuple[str, str], str] = {}
    for number, turn in enumerate(turns):
        for event in () if turn.undone else turn.of(Kind.CHANGED, Kind.READ):
            is_new = refs.get((event.kind, event.text)) != turn.ref
            weights[event.kind][event.text] += (number + len(turns)) * (3 if is_new else 1)
            refs[event.kind, event.text] = turn.ref
    changed = _inside_first(weights[Kind.CHANGED])
    read = [path for path in _inside_first(weights[Kind.READ]) if (Kind.CHANGED, path) not in refs]
    found = [
        Fact(path, refs[Kind.CHANGED, path], 1.6 / (1 + n / 3), n, "Changed")
        for n, path in enumerate(changed)
    ]
    first = len(changed)
    found += [
        Fact(path, refs[Kind.READ, path], 0.7 / (1 + n / 3), n, "Read")
        for n, path in enumerate(read, first)
    ]
    return [
        fact._replace(text=prose.clipped(fact.text, _LINE_CHARS)) for fact in found if fact.text
    ]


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
                del standing[max(len(standing) - _taken_back(event.text), 0) :]
            elif event.kind == Kind.COMMIT:
                if event.status == Status.AMENDED:
                    del standing[-1:]
                title = event.text.partition(" ")[2]
                undone = title.removeprefix("Revert ").strip('"')
                recent = standing[-50:]
                standing[-50:] = [c for c in recent if c.text.partition(" ")[2] != undone]
                if undone == title or len(standing[-50:]) == len(recent):
                    standing.append(Fact(event.text[:_LINE_CHARS], turn.ref, place=place))
    return [
        fact._replace(worth=worth / (1 + age / 2))
        for worth, facts in ((2.0, list(opened.values())), (1.5, standing))
        for age, fact in enumerate(reversed(facts))
    ]


def open_tasks(turns: Sequence[Turn]) -> list[Fact]:
    """The unfinished items of the agent's own task list, in its order."""
    tasks: dict[tuple[str, str], Fact] = {}
    for turn in turns:
        for event in () if turn.undone else turn.of(Kind.TASK, Kind.TASKS):
            if event.kind == Kind.TASKS:
                items = [line[6:] for line in event.text.split("\n") if line.startswith("- [ ] ")]
                tasks = {key: task for key, task in tasks.items() if key[0] != turn.session}
                tasks.update({(turn.session, item): Fact(item, turn.ref) for item in items})
                continue
            number, _, title = event.text.partition(" ")
            if event.status in _CLOSED:
                tasks.pop((turn.session, number), None)
            elif title:
                tasks[turn.session, number] = Fact(title, turn.ref)
    return by_worth(
        Fact(prose.clipped(task.text, _LINE_CHARS), task.ref, 2.0 / (1 + n / 4), n)
        for n, task in enumerate(tasks.values())
    )


def _inside_first(weights: Counter[str]) -> list[str]:
    """A path that is still absolute lies outside the project: a scratch file, most often."""
    paths = [path for path, _ in weights.most_common()]
    return sorted(paths, key=lambda path: path[:1] in "/\\" or path[1:2] == ":")


def _taken_back(command: str) -> int:
    """How many commits `git reset HEAD~N` takes off the branch."""
    arguments = command.partition("git reset ")[2].partition("&")[0].partition("\n")[0].split()
    for word in arguments if "--" not in arguments else ():
        if word.startswith(("HEAD~", "HEAD^")):
            count = word[5:].rstrip(";")
            return int(count) if count.isdecimal() and len(count) < 5 else len(word) - 4
    return 0
