"""Reading a command line: its steps, and what each of them checks."""

import posixpath
import re
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

_LOOKING = """
[ awk cat case cd cp curl cut diff do done du echo elif else esac export fd fi file
find for grep head if jq kill ls lsof mkdir mv nl open pgrep pkill printf ps pwd rg rm sed set sleep
sort source stat tail tee test then touch tr tree true type uniq wc which while xargs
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
_QUERIES = frozenset({"view", "show", "list", "ls", "info", "search", "status", "logs", "ps"})
_CHECKS = {
    "test": "test tests pytest unittest jest vitest mocha rspec phpunit ctest nextest e2e spec",
    "lint": "lint eslint ruff clippy vet flake8 pylint rubocop biome shellcheck",
    "format": "fmt format prettier black gofmt rustfmt",
    "types": "typecheck tsc mypy pyright",
    "build": "build compile xcodebuild",
    "all": "verify check tox nox",
}
_PURPOSES = {word: purpose for purpose, words in _CHECKS.items() for word in words.split()}
_VERBS = frozenset(
    [
        "test",
        "tests",
        "e2e",
        "spec",
        "lint",
        "vet",
        "fmt",
        "format",
        "typecheck",
        "build",
        "compile",
        "verify",
        "check",
    ]
)
_RUNNERS = frozenset({"make", "just", "task", "npm", "pnpm", "yarn", "bun", "turbo", "rake"})
WHOLE_BUILDS = frozenset({"make", "tox", "nox", "mvn", "mvnw", "gradle", "gradlew"})
_REHEARSALS = """
--help --version --dry-run --collect-only --co --list --listTests --list-tests --no-run --fixtures
"""
_DOING_NOTHING = frozenset(_REHEARSALS.split())
_WRAPPERS = frozenset({"sudo", "time", "timeout", "env", "npx", "bunx"})
_LAUNCHING = frozenset({"run", "exec", "--", "-c", "wsl"})
_TOOLS = _RUNNERS | WHOLE_BUILDS | {"python", "python3", "go", "cargo", "deno", "dotnet", "mix"}
_PUBLISHING = frozenset({"commit", "push", "merge", "rebase", "pull", "create"})
_STEPS = re.compile(r"""(?:"[^"]*"|'[^']*'|\d?>&\d|[^;&\n])+""")
_PLUMBING = re.compile(r"""\s(?:\||\d?>|<<)(?![^"']*["'](?:\s|$))""")
_CASE_PATTERN = re.compile(r"^[^\s(]+\)\s+")
_DOCUMENT = r"""(?s)(<<-? ?["'\\]?(\w+)\b[^\n]*)\n.*?(?:(?<=\n)[ \t]*\2(?=[\n)]|\Z)|\Z)"""
_NAMES = re.compile(r"[a-z][a-z0-9]*")


class Step(NamedTuple):
    """One program's part of a command line, without pipes and redirections."""

    text: str
    words: tuple[str, ...]  # The program and its arguments, without options.
    purpose: str  # A key of _CHECKS, or "".
    folder: str = ""  # Where the command line's own `cd` had led.
    launcher: str = ""  # A program that only set it going, such as `uv` in `uv run pytest`.

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]

    @property
    def options(self) -> list[str]:
        return [word for word in _unquoted(self.text) if word.startswith("--")]


@lru_cache(maxsize=4096)
def parts(command: str) -> list[str]:
    """Each program's part of a command line. Quoted text and here-documents start none."""
    script = command.replace("\\\n", " ")
    if "<<" in script:
        script = re.sub(_DOCUMENT, r"\1", script)
    found = (_PLUMBING.split(part, 1)[0].strip("() \t") for part in _STEPS.findall(script))
    return [_CASE_PATTERN.sub("", part) for part in found]


@lru_cache(maxsize=4096)
def steps(command: str) -> list[Step]:
    """The steps that do something, as opposed to looking around."""
    found, folder = [], ""
    for text in parts(command):
        words = [word for word in text.split() if word[0] != "-" and "=" not in word]
        while words and (words[0] in _WRAPPERS or words[0].isdigit()):
            del words[0]
        if words[:1] == ["cd"]:
            folder = posixpath.normpath(posixpath.join(folder, " ".join(words[1:]).strip("\"'")))
        if not words or words[0] in _LOOKING_AROUND or words[0].startswith(_LOOKING_PREFIXES):
            continue
        if _QUERIES.intersection(words[1:2]) or _DOING_NOTHING.intersection(_unquoted(text)):
            continue
        if words[0] not in ("git", "gh"):
            launched = _launched(text, words)
            launcher = words[0] if launched is not words else ""
            found.append(Step(text, tuple(launched), _purpose(launched), folder, launcher))
        elif verb := _publishing(git_arguments(text)):
            found.append(Step(text, (words[0], verb), ""))
    return found


def git_arguments(part: str) -> list[str]:
    """The subcommand of git or gh and all that follows it. Nothing for another program."""
    words = list(dropwhile(lambda w: "=" in w or w in _WRAPPERS or w.isdigit(), part.split()))
    if words[:1] in (["git"], ["gh"]):
        for at, word in enumerate(words[1:], 1):
            if word[0] != "-" and word != "pr" and words[at - 1] not in ("-C", "-c"):
                return words[at:]
    return []


def is_target(word: str) -> bool:
    return "/" in word or "." in word or "_" in word or word[0] in "\"'" or word[0].isupper()


def _launched(text: str, words: list[str]) -> list[str]:
    """Return the words of the check that a launcher runs, or else `words` as they are."""
    written = _unquoted(text)
    is_script = words[0] in _RUNNERS and "exec" not in written  # `npm run test` launches nothing.
    for at, word in enumerate(words[1:], 1):
        is_tool = word in _TOOLS or (word in _PURPOSES and word not in _VERBS)
        if is_tool and not is_script and word in written and _purpose(words[at:]):
            return words[at:] if _LAUNCHING.intersection(written[: written.index(word)]) else words
    return words


def _publishing(arguments: list[str]) -> str:
    """The subcommand, if it records or publishes work."""
    verb = "".join(arguments[:1])
    is_rehearsal = verb == "push" and "-n" in arguments
    return verb if verb in _PUBLISHING and not is_rehearsal else ""


def _unquoted(text: str) -> list[str]:
    return text.partition('"')[0].partition("'")[0].split()


def _purpose(words: list[str]) -> str:
    named = [words[0].rpartition("/")[2], *(word for word in words[1:4] if not is_target(word))]
    if {"install", "add"} & set(named) or any(w[0] in "\"'" for w in words[:2]):
        return ""
    if words == ["make"] or words[:2] == ["cargo", "check"]:
        return "build"
    found = [_PURPOSES[name] for name in _NAMES.findall(" ".join(named)) if name in _PURPOSES]
    if found[:2] == ["lint", "format"]:  # A linter's formatter.
        return "format"
    runs_tasks = any(name in _RUNNERS or name in WHOLE_BUILDS for name in named)
    return next((p for p in found if p != "all"), "all" if found and runs_tasks else "")
