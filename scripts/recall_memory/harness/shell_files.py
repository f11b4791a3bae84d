"""The files that a shell command changed, where the command or its output names them."""

import ntpath
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from recall_memory.base.turn import Status
from recall_memory.harness.script import Command

Change = tuple[str, str]  # A path, and `Status.REMOVED` or "".

_MAX_FILES = 100
_REMOVING = ("rm", "unlink", "remove-item", "del")
_ENTERING = ("cd", "pushd", "set-location")
_MOVING = ("mv", "move-item")
_WITH_VALUE = ("-m", "-am", "--message", "-F", "-C", "-c", "-e", "-t", "--author", "-ErrorAction")
_REHEARSALS = ("--dry-run", "-WhatIf", "--cached", "--help")
_GENERATED = frozenset(
    {".git", ".recall", ".venv", ".next", ".cache", "node_modules", "__pycache__"}
    | {"dist", "build", "target", "coverage", "tmp"}
)
_MAX_COMPLAINT_CHARS = 1000
_COMPLAINT = (
    r"(?im)^(?:rm|mv|unlink|sed|mkdir|fatal|error|\S*sh|\(eval\)|\w+-(?:Item|Location)) ?:"
    r"|no such file|cannot find|denied"
)
_SUMMARY = (
    r" (?P<verb>create|delete) mode \d+ (?P<path>.+)"
    r"| (?:rename|copy) (?P<moved>.+ => .+) \(\d+%\)"
    r"| (?P<edited>\S+) +\| +(?:\d+|Bin)\b.*"
)


class Folders(NamedTuple):
    """Where a command ran, and where its session began."""

    cwd: str
    launch: str = ""


def changed(
    commands: list[Command], output: str, folders: Folders, *, succeeded: bool, committed: bool
) -> list[Change]:
    """Return the changes in the project. Paths are absolute, but for those that git printed."""
    paths = ntpath if folders.cwd[1:2] == ":" else posixpath
    cwd = paths.normpath(folders.cwd)

    def holds(folder: str, path: str) -> bool:
        outer, inner = (paths.normcase(paths.join(paths.normpath(p), "")) for p in (folder, path))
        return bool(inner.startswith(outer))

    def resolved(folder: str, name: str) -> str:
        if paths is ntpath:  # Git Bash writes D:/shop as /d/shop.
            name = re.sub(r"^/([a-zA-Z])(?:/|$)", lambda drive: f"{drive[1].upper()}:/", name)
        return str(paths.normpath(paths.join(folder, name)))

    top = folders.launch if folders.launch and holds(folders.launch, cwd) else cwd
    found: dict[str, str] = {}
    here = git_folder = cwd
    for command in commands if succeeded or committed else _before_failure(commands, output):
        if command.words[0].lower() in _ENTERING:
            target = command.words[-1] if command.words[1:] else "~"
            here = resolved(here, target) if _is_literal(target) and target != "-" else "/?"
            continue
        folder = here
        if command.words[0] == "git":
            git_folder = folder = resolved(here, "".join(command.values("-C")[:1]))
        for name, status in _named(command, committed):
            path = resolved(folder, name)
            is_ours = holds(top, path) and not holds(path, top) and _is_literal(name)
            if is_ours and _GENERATED.isdisjoint(_below(cwd if holds(cwd, path) else top, path)):
                is_only_staged = command.words[0] == "git" and not status and path in found
                found[path] = found[path] if is_only_staged else status
    if committed and holds(top, git_folder):
        named = {"/".join(_below(base, path)) for path in found for base in (top, cwd)}
        found.update(change for change in _summarized(output) if change[0] not in named)
    return list(found.items())[:_MAX_FILES]


def _below(folder: str, path: str) -> list[str]:
    return re.split(r"[/\\]", path[len(folder.rstrip("/\\")) + 1 :])


def _before_failure(commands: list[Command], output: str) -> list[Command]:
    """Return the opening steps that only handle files, if none of them complained."""
    handles_files = (*_ENTERING, *_REMOVING, *_MOVING, "mkdir", "sed", "cat", "echo")
    steps = []
    for command in commands[:-1]:
        program = command.words[0].lower()
        is_gits = program == "git" and command.words[1:2] in (["rm"], ["mv"])
        if program not in handles_files and not is_gits:
            break
        steps.append(command)
    return [] if re.search(_COMPLAINT, output[:_MAX_COMPLAINT_CHARS]) else steps


def _named(command: Command, committed: bool) -> Iterator[Change]:
    program, *operands = _operands(command.words)
    if program == "git" and operands:
        program, *operands = operands
        is_file_verb = program in ("rm", "mv") and "-n" not in command.words
        if committed and program in ("add", "commit"):
            yield from ((name, "") for name in operands if posixpath.splitext(name)[1])
        if not is_file_verb:
            return
    if any(word in _REHEARSALS for word in command.words):
        return
    if program.lower() in _REMOVING:
        yield from ((name.rstrip(","), Status.REMOVED) for name in operands)
    elif program.lower() in _MOVING and len(operands) > 1 and "-t" not in command.words:
        *sources, target = operands
        for source in sources:
            is_folder = len(sources) > 1 or target.endswith(("/", "."))
            is_folder |= bool(posixpath.splitext(source)[1]) and "." not in target
            name = posixpath.basename(source.rstrip("/"))
            yield source, Status.REMOVED
            yield posixpath.join(target, name) if is_folder else target, ""
    elif program == "sed" and any(word.startswith(("-i", "--in-place")) for word in command.words):
        yield from ((name, "") for name in operands[0 if "-e" in command.words else 1 :])
    elif program in ("cat", "echo", "printf"):
        yield from ((name, "") for name in command.writes)


def _operands(words: list[str]) -> list[str]:
    pairs = zip(words, words[1:])
    rest = [w for before, w in pairs if w and not w.startswith("-") and before not in _WITH_VALUE]
    return [words[0], *rest]


def _is_literal(name: str) -> bool:
    return bool(name) and not name.startswith(("~", "#")) and set(name).isdisjoint("*?$`{<\n")


def _summarized(output: str) -> Iterator[Change]:
    """Read the indented lines below a commit's own. A pull or a log prints the like elsewhere."""
    is_below_commit = False
    for line in output.splitlines():
        if not line.startswith(" "):
            is_below_commit = bool(re.match(r"\[.* [0-9a-f]{7,40}\] |commit [0-9a-f]{7}", line))
        elif is_below_commit and len(line) < 1000 and (found := re.fullmatch(_SUMMARY, line)):
            if found["moved"]:
                old, new = _both_names(found["moved"])
                yield from [(old, Status.REMOVED)] if line.startswith(" rename") else []
                yield new, ""
            elif "..." not in (path := found["path"] or found["edited"]):
                yield _unescaped(path), Status.REMOVED if found["verb"] == "delete" else ""


def _both_names(move: str) -> tuple[str, str]:
    """Expand `src/{old => new}/a.py`."""
    head, _, rest = move.rpartition("{")
    middle, _, tail = rest.partition("}")
    old, _, new = middle.partition(" => ")
    return _unescaped(f"{head}{old}{tail}"), _unescaped(f"{head}{new}{tail}")


def _unescaped(path: str) -> str:
    """Git quotes a name that is not ASCII, and writes its bytes in octal."""
    data = path.strip('"').encode("utf-8", "replace")
    data = re.sub(rb"\\([0-3][0-7]{2})", lambda found: bytes([int(found[1], 8)]), data)
    return posixpath.normpath(data.decode("utf-8", "replace"))
