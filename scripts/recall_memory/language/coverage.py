"""Whether a command that passed ran what had failed in another."""

import re
from functools import lru_cache
from typing import NamedTuple

from recall_memory.language.shell import WHOLE_BUILDS, Step, is_target

_TOOLS = {
    "JavaScript": "npm pnpm yarn bun deno node turbo jest vitest mocha tsc eslint biome",
    "Python": "python python3 uv poetry tox nox pytest ruff mypy pyright flake8 pylint",
    "Go": "go golangci-lint",
    "Rust": "cargo",
    "Ruby": "bundle rake rspec rubocop",
    "JVM": "mvn mvnw gradle gradlew sbt",
    ".NET": "dotnet",
    "Elixir": "mix",
    "PHP": "composer php phpunit",
    "Swift": "swift xcodebuild",
    "Dart": "dart flutter",
}
_LANGUAGES = {tool: language for language, tools in _TOOLS.items() for tool in tools.split()}
_RIVALS = "jest vitest mocha eslint biome prettier ruff black flake8 pylint mypy pyright"
_CHECKERS = frozenset(_RIVALS.split())
_OWN_SUITES = frozenset({"e2e", "playwright", "cypress"})
_BY_NAME = ("-k", "-t", "-g", "-run", "--grep", "--testNamePattern", "--tests", "-Dtest")
_BY_PART = ("-m", "-p", "-pl", "--package", "--filter", "--workspace", "--prefix", "--project")
_LEAVING_OUT = ("--deselect", "--ignore", "--exclude", "--skip")
_MODULE = r"(?:(?<=python)|(?<=python3)) -m "
_ARGUMENT = r""""[^"]*"|'[^']*'|[^\s=]+"""


class _Selection(NamedTuple):
    """What a check was told to run. Where nothing is given, it runs everything."""

    suites: set[str]  # Such as the script "test:unit".
    parts: set[str]  # Packages, markers and what is left out.
    names: set[str]  # Patterns for the names of tests.
    paths: set[str]


def clears(passed: Step, failed: Step, detail: str) -> bool:
    """Whether the success of `passed` shows that `failed`, which printed `detail`, now passes."""
    if not failed.purpose:
        return passed.words[:2] == failed.words[:2] and _is_same_place(passed, failed, detail)
    return (
        _is_same_check(passed, failed)
        and _is_same_place(passed, failed, detail)
        and (passed.text == failed.text or _covers(_selection(passed), _selection(failed), detail))
    )


def _is_same_check(passed: Step, failed: Step) -> bool:
    if passed.purpose != failed.purpose:
        # A script called "check" seldom runs the tests.
        has_tests = "verify" in passed.words or not WHOLE_BUILDS.isdisjoint(passed.words[:3])
        has_tests = has_tests or passed.program in WHOLE_BUILDS
        if passed.purpose != "all" or (failed.purpose == "test" and not has_tests):
            return False
    languages = {_LANGUAGES.get(step.program) for step in (passed, failed)} - {None}
    ours, theirs = (_CHECKERS.intersection((s.program, *s.words[:3])) for s in (passed, failed))
    return len(languages) < 2 and (ours == theirs or not ours or not theirs)


def _is_same_place(passed: Step, failed: Step, detail: str) -> bool:
    """A shell may stay where `cd` left it, so a command without one may have run anywhere."""
    here, there = (f"/{step.folder.strip('./')}" for step in (passed, failed))
    if there == "/":
        return here == "/" or passed.folder[0] in "/~$" or ":" in here or here[1:] in detail
    return here == "/" or here.endswith(there) or there.endswith(here)


def _covers(ran: _Selection, failed: _Selection, detail: str) -> bool:
    if ran.suites != failed.suites or not ran.parts <= failed.parts:
        return False
    lines = (line.split() for line in detail.split("\n") if line.startswith(("FAILED ", "ERROR ")))
    tests = [word for words in lines for word in words[1:2] if "::" in word]
    for chosen, before in ((ran.names, failed.names), (ran.paths, failed.paths)):
        if not chosen or (before and all(_is_picked(item, chosen) for item in before)):
            continue
        if not all(_is_picked(item, chosen) for item in tests or [detail]):
            return False
    return True


def _is_picked(text: str, patterns: set[str]) -> bool:
    return any(pattern in text for pattern in patterns)


@lru_cache(maxsize=1024)
def _selection(step: Step) -> _Selection:
    found = _Selection(set(), set(), set(), set())
    arguments = re.findall(_ARGUMENT, re.sub(_MODULE, " ", step.text).partition(step.words[0])[2])
    found.suites.update(_OWN_SUITES.intersection(step.words[:3]))
    for before, word in zip([step.program, *arguments], arguments):
        value = word.strip("\"'")
        if word[0] == "-" or word == "run" or word.isdigit():
            continue
        if before in _BY_PART or before in _LEAVING_OUT:
            found.parts.add(f"{before} {value}")
        elif before in _BY_NAME:
            found.names.add(value)
        elif is_target(word):
            found.paths.add(value.strip("./"))
        elif before in ("test", "pytest", "jest", "vitest") and step.purpose == "test":
            found.names.add(value)
        elif before[0] != "-" and (":" in word or word.startswith("test-")):
            found.suites.add(word.removesuffix(":fix"))
    found.suites.discard(step.purpose)
    return found
