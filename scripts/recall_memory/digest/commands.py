"""What the commands show: which still fail, and which are worth running again."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from recall_memory.digest import prose
from recall_memory.digest.fact import Fact, by_worth
from recall_memory.turn import Event, Kind, Status, Turn

_LOOKING = """
[ awk cat cd cp curl cut diff do done du echo else env export fd fi file find for grep head if jq
kill ls lsof mkdir mv nl open pgrep pkill printf ps pwd rg rm sed set sleep sort source stat tail
tee test then touch tr tree true type uniq wc which while xargs
"""
_LOOKING_AROUND = frozenset(_LOOKING.split())
_LOOKING_PREFIXES = (
    "#",
    "$",
    "Get-",
    "Set-",
    "Select-",
    "Write-",
    "Remove-",
    "Test-Path",
    "Push-",
    "Pop-",
)
_CHECKS = {
    "test": "test tests pytest unittest jest vitest mocha rspec phpunit ctest nextest e2e spec",
    "lint": "lint eslint ruff clippy vet flake8 pylint rubocop biome shellcheck fmt format",
    "types": "typecheck tsc mypy pyright",
    "build": "build compile xcodebuild",
    "all": "verify check ci make tox nox validate",
}
_PURPOSES = {word: purpose for purpose, words in _CHECKS.items() for word in words.split()}
_WRAPPERS = frozenset({"sudo", "time", "timeout", "npx", "bunx"})
_PUBLISHING = frozenset({"commit", "push", "merge", "rebase", "pull", "create"})
_STEPS = re.compile(r"""(?:"[^"]*"|'[^']*'|\d?>&\d|[^;&\n])+""")
_PLUMBING = re.compile(r"""\s(?:\||\d?>|<<)(?![^"']*["'](?:\s|$))""")
_NAMES = re.compile(r"[a-z][a-z0-9]*")
_COMMAND_CHARS = 120
_DETAIL_CHARS = 200


class Step(NamedTuple):
    """One program's part of a command line, without pipes and redirections."""

    text: str
    words: tuple[str, ...]  # The program and its arguments, without options.
    purpose: str  # A key of _CHECKS, or "".

    @property
    def options(self) -> list[str]:
        unquoted = self.text.partition('"')[0].partition("'")[0]
        return [word for word in unquoted.split() if word.startswith("--")]

    def clears(self, failed: "Step", detail: str) -> bool:
        """Whether this step's success shows that `failed` would now succeed."""
        if not failed.purpose:
            return self.words[:2] == failed.words[:2]
        if self.purpose != failed.purpose:
            return self.purpose == "all"
        narrowed = [
            word for word in self.words[1:] if word not in failed.words and _is_target(word)
        ]
        seen = f"{failed.text} {detail}"
        return all(word.strip("./").partition("::")[0] in seen for word in narrowed)


@lru_cache(maxsize=4096)
def steps(command: str) -> list[Step]:
    """The steps that do something, as opposed to looking around."""
    found = []
    script = command.replace("\\\n", " ")
    for part in _STEPS.findall(script.partition("\n")[0] if "<<" in script else script):
        text = _PLUMBING.split(part, 1)[0].strip("() \t")
        words = [word for word in text.split() if word[0] != "-" and "=" not in word]
        while words and (words[0] in _WRAPPERS or words[0].isdigit()):
            del words[0]
        if not words or words[0] in _LOOKING_AROUND or words[0].startswith(_LOOKING_PREFIXES):
            continue
        if words[0] in ("git", "gh"):
            if verb := _verb(text.split()):
                found.append(Step(text, (words[0], verb), ""))
        else:
            found.append(Step(text, tuple(words), _purpose(words)))
    return found


def open_failures(turns: Sequence[Turn]) -> list[Fact]:
    """Commands that failed and that no later run has cleared."""
    found: list[Fact] = []
    passed: dict[tuple[str, ...], Step] = {}
    reported: list[Step] = []
    edited = False
    for age, turn, event in _newest_first(turns):
        edited = edited or event.kind == Kind.CHANGED
        ran = steps(event.text) if event.kind == Kind.COMMAND else []
        if _passed(event):
            passed.update((step.words, step) for step in ran if len(passed) < 200)
        elif ran and event.status != Status.STOPPED and len(reported) < 20:
            suspects = [step for step in ran if step.purpose] or ran[-1:]
            later = [*passed.values(), *reported]
            if all(any(s.clears(step, event.detail) for s in later) for step in suspects):
                continue
            reported += suspects
            is_check = bool(suspects[0].purpose)
            if is_check or not (age or edited or passed):
                text = _failure(suspects, event.detail) + " (not run since later edits)" * edited
                found.append(
                    Fact(text, turn.ref, 3.0 / (1 + len(found) + age * (1.5 if edited else 0.25)))
                )
    return by_worth(found)


def worth_repeating(turns: Sequence[Turn]) -> list[Fact]:
    """The checks that passed, the latest of each purpose first, and what was run in many turns."""
    latest: dict[tuple[str, ...], tuple[Step, str]] = {}
    runs: dict[tuple[str, ...], set[str]] = {}
    for _, turn, event in _newest_first(turns):
        for step in steps(event.text) if _passed(event) else ():
            if len(step.text) <= _COMMAND_CHARS and step.words[0] not in ("git", "gh"):
                latest.setdefault(step.words, (step, turn.ref))
                runs.setdefault(step.words, set()).add(turn.ref)
    found: list[Fact] = []
    seen: Counter[str] = Counter()
    for step, ref in latest.values():
        if step.purpose or (len(runs[step.words]) > 1 and len(step.words) > 1):
            worth = (1.2 if step.purpose else 0.7) / (1 + 1.5 * seen[step.purpose] + len(found) / 4)
            found.append(Fact(f"`{step.text}`", ref, worth))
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


def _passed(event: Event) -> bool:
    return event.kind == Kind.COMMAND and event.status == Status.OK and not event.detail


def _newest_first(turns: Sequence[Turn]) -> Iterator[tuple[int, Turn, Event]]:
    """Commands and edits, with how many later turns had any."""
    age = 0
    for turn in reversed(turns):
        events = [] if turn.undone else turn.of(Kind.COMMAND, Kind.CHANGED)
        for event in reversed(events):
            yield age, turn, event
        age += bool(events)


def _verb(words: list[str]) -> str:
    """The subcommand of git or gh, if it is one that records or publishes work."""
    pairs = zip(words, words[1:])
    named = (w for before, w in pairs if w[0] != "-" and before not in ("-C", "-c"))
    verb = next((word for word in named if word not in ("git", "gh", "pr")), "")
    return verb if verb in _PUBLISHING else ""


def _purpose(words: list[str]) -> str:
    named = [words[0].rpartition("/")[2], *(word for word in words[1:4] if not _is_target(word))]
    if {"install", "add", "view", "show"} & set(named) or any(w[0] in "\"'" for w in words[:2]):
        return ""
    found = [_PURPOSES[name] for name in _NAMES.findall(" ".join(named)) if name in _PURPOSES]
    return next((purpose for purpose in found if purpose != "all"), "all" if found else "")


def _is_target(word: str) -> bool:
    return "/" in word or "." in word or "_" in word or word[0] in "\"'" or word[0].isupper()


def _failure(suspects: list[Step], detail: str) -> str:
    command = prose.clipped(" && ".join(step.text for step in suspects), _COMMAND_CHARS)
    lines = [line for line in detail.split("\n") if line and not line.startswith("Exit code")]
    shown = prose.clipped(prose.error_line(lines) or "".join(lines[-1:]), _DETAIL_CHARS)
    shown = shown.removeprefix("FAILED ")
    return f"`{command}` failed{': ' * bool(shown)}{shown}"
