"""Reading a command line: its steps, and what each of them checks."""

import re
from functools import lru_cache
from typing import NamedTuple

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
_QUERIES = frozenset({"view", "show", "list", "ls", "info", "search", "status", "logs", "ps"})
_CHECKS = {
    "test": "test tests pytest unittest jest vitest mocha rspec phpunit ctest nextest e2e spec",
    "lint": "lint eslint ruff clippy vet flake8 pylint rubocop biome shellcheck fmt format",
    "types": "typecheck tsc mypy pyright",
    "build": "build compile xcodebuild",
    "all": "verify check tox nox",
}
_PURPOSES = {word: purpose for purpose, words in _CHECKS.items() for word in words.split()}
_TOOLS = {
    "JavaScript": "npm pnpm yarn bun deno node turbo jest vitest mocha tsc eslint biome",
    "Python": "python python3 uv poetry tox nox pytest ruff mypy pyright flake8 pylint",
    "Go": "go golangci-lint",
    "Rust": "cargo",
    "Ruby": "bundle rake rspec rubocop",
    "JVM": "mvn mvnw gradle gradlew",
}
_LANGUAGES = {tool: language for language, tools in _TOOLS.items() for tool in tools.split()}
_WRAPPERS = frozenset({"sudo", "time", "timeout", "npx", "bunx"})
_PUBLISHING = frozenset({"commit", "push", "merge", "rebase", "pull", "create"})
_STEPS = re.compile(r"""(?:"[^"]*"|'[^']*'|\d?>&\d|[^;&\n])+""")
_PLUMBING = re.compile(r"""\s(?:\||\d?>|<<)(?![^"']*["'](?:\s|$))""")
_NAMES = re.compile(r"[a-z][a-z0-9]*")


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
        languages = {_LANGUAGES.get(step.words[0].rpartition("/")[2]) for step in (self, failed)}
        if len(languages - {None}) > 1:
            return False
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
        if _QUERIES.intersection(words[1:2]):
            continue
        if words[0] in ("git", "gh"):
            if verb := _verb(text.split()):
                found.append(Step(text, (words[0], verb), ""))
        else:
            found.append(Step(text, tuple(words), _purpose(words)))
    return found


def _verb(words: list[str]) -> str:
    """The subcommand of git or gh, if it is one that records or publishes work."""
    pairs = zip(words, words[1:])
    named = (w for before, w in pairs if w[0] != "-" and before not in ("-C", "-c"))
    verb = next((word for word in named if word not in ("git", "gh", "pr")), "")
    return verb if verb in _PUBLISHING else ""


def _purpose(words: list[str]) -> str:
    named = [words[0].rpartition("/")[2], *(word for word in words[1:4] if not _is_target(word))]
    if {"install", "add"} & set(named) or any(w[0] in "\"'" for w in words[:2]):
        return ""
    if words in (["make"], ["cargo", "check"]):
        return "build"
    found = [_PURPOSES[name] for name in _NAMES.findall(" ".join(named)) if name in _PURPOSES]
    return next((purpose for purpose in found if purpose != "all"), "all" if found else "")


def _is_target(word: str) -> bool:
    return "/" in word or "." in word or "_" in word or word[0] in "\"'" or word[0].isupper()
