"""The files that a shell command changed, where the command or its output names them."""

import ntpath
import posixpath
import re
from collections.abc import Iterator

from recall_memory.base.turn import Status
from recall_memory.harness.script import Command

Change = tuple[str, str]  # A path, and `Status.REMOVED` or "".

_MAX_FILES = 100
_REMOVING = ("rm", "unlink", "remove-item", "del")
_ENTERING = ("cd", "pushd", "popd", "set-location", "push-location", "pop-location")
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


class Folders:
    """Follows the folder that each command runs in, by the rules of the system that ran it."""

    def __init__(self, cwd: str, launch: str = "") -> None:
        """`cwd` is where the first command ran, and `launch` where the session began."""
        self._paths = ntpath if cwd[1:2] == ":" else posixpath
        self.cwd: str = self._paths.normpath(cwd)
        self.top = launch if launch and self.holds(launch, cwd) else self.cwd
        self._entered: dict[tuple[int, ...], str] = {(): self.cwd}  # By subshell.

    def of(self, command: Command) -> str:
        """Return the folder that the next command works in, and note any that it enters."""
        around = command.subshells
        while around not in self._entered:
            around = around[:-1]
        folder = self._entered[around]
        if command.program == "git":
            return self.resolved(folder, "".join(command.values("-C")[:1]))
        if command.program in _ENTERING:
            target = command.words[-1] if command.words[1:] else "~"
            is_known = _is_literal(target) and target != "-"
            self._entered[command.subshells] = self.resolved(folder, target) if is_known else "/?"
        return folder

    def resolved(self, folder: str, name: str) -> str:
        if self._paths is ntpath:  # Git Bash writes D:/shop as /d/shop.
            name = re.sub(r"^/([a-zA-Z])(?:/|$)", lambda drive: f"{drive[1].upper()}:/", name)
        return str(self._paths.normpath(self._paths.join(folder, name)))

    def holds(self, folder: str, path: str) -> bool:
        paths = self._paths
        outer, inner = (paths.normcase(paths.join(paths.normpath(p), "")) for p in (folder, path))
        return bool(inner.startswith(outer))

    def is_source(self, path: str) -> bool:
        """Tell whether a path lies in the project, and in none of its generated folders."""
        if not self.holds(self.top, path) or self.holds(path, self.top):
            return False
        base = self.cwd if self.holds(self.cwd, path) else self.top
        return _GENERATED.isdisjoint(_below(base, path))


def changed(
    commands: list[Command], output: str, folders: Folders, *, succeeded: bool, committed: bool
) -> list[Change]:
    """Return the changes in the project. Paths are absolute, but for those that git printed."""
    found: dict[str, str] = {}
    git_folder = folders.cwd
    for command in commands if succeeded or committed else _before_failure(commands, output):
        folder = folders.of(command)
        if command.program == "git":
            git_folder = folder
        for name, status in _named(command, committed):
            path = folders.resolved(folder, name)
            is_only_staged = command.program == "git" and not status and path in found
            if _is_literal(name) and folders.is_source(path) and not is_only_staged:
                found[path] = status
    if committed and folders.holds(folders.top, git_folder):
        bases = (folders.top, folders.cwd)
        named = {"/".join(_below(base, path)) for path in found for base in bases}
        found.update(change for change in _summarized(output) if change[0] not in named)
    return list(found.items())[:_MAX_FILES]


def _below(folder: str, path: str) -> list[str]:
    return re.split(r"[/\\]", path[len(folder.rstrip("/\\")) + 1 :])


def _before_failure(commands: list[Command], output: str) -> list[Command]:
    """Return the opening steps that only handle files, if none of them complained."""
    handles_files = (*_ENTERING, *_REMOVING, *_MOVING, "mkdir", "sed", "cat", "echo")
    steps = []
    for command in commands[:-1]:
        is_gits = command.program == "git" and command.words[1:2] in (["rm"], ["mv"])
        if command.program not in handles_files and not is_gits:
            break
        steps.append(command)
    return [] if re.search(_COMPLAINT, output[:_MAX_COMPLAINT_CHARS]) else steps


def _named(command: Command, committed: bool) -> Iterator[Change]:
    program, operands = command.program, _operands(command.words)
    if program == "git" and operands:
        program, *operands = operands
        is_file_verb = program in ("rm", "mv") and "-n" not in command.words
        if committed and program in ("add", "commit"):
            yield from ((name, "") for name in operands if posixpath.splitext(name)[1])
        if not is_file_verb:
            return
    if any(word in _REHEARSALS for word in command.words):
        return
    if program in _REMOVING:
        yield from ((name.rstrip(","), Status.REMOVED) for name in operands)
    elif program in _MOVING and len(operands) > 1 and "-t" not in command.words:
        yield from _moved(operands[:-1], operands[-1])
    elif program == "rename-item" and len(operands) == 2:
        yield operands[0], Status.REMOVED
        yield ntpath.join(operands[0], "..", operands[1]).replace("\\", "/"), ""
    elif program == "sed" and any(word.startswith(("-i", "--in-place")) for word in command.words):
        yield from ((name, "") for name in operands[0 if "-e" in command.words else 1 :])
    elif program in ("cat", "echo", "printf"):
        yield from ((name, "") for name in command.writes)


def _moved(sources: list[str], target: str) -> Iterator[Change]:
    for source in sources:
        is_folder = len(sources) > 1 or target.endswith(("/", "."))
        is_folder |= bool(posixpath.splitext(source)[1]) and "." not in target
        name = posixpath.basename(source.rstrip("/"))
        yield source, Status.REMOVED
        yield posixpath.join(target, name) if is_folder else target, ""


def _operands(words: list[str]) -> list[str]:
    pairs = zip(words, words[1:])
    return [w for before, w in pairs if w and not w.startswith("-") and before not in _WITH_VALUE]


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
