"""The calls in a command line, in a form that shows how one attempt differs from the next."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from recall_memory.language.shell import parts, steps

_MESSAGE = r"""(?s)"\$\(cat <<-?\s*['"]?(\w+).*?(?:\n\s*\1\s*\)"|\Z)"""
_DOCUMENT = r"""(?s)<<-?\s*['"]?(\w+)['"]?([^\n]*).*?(?:\n\s*\1\b|\Z)"""
_LEXEME = r"""(?:"[^"]*"|'[^']*'|\S)+"""
_PROSE = r""""[^"]{30,}"|'[^']{30,}'"""
_INNER = r"""(?s)^(.*?\b(?:ba|z)?sh -l?c) (['"])(.*)\2$"""
_LAUNCHER = (
    r"(?:\w+=\S* |sudo |env (?:-u \S+ )*|time |timeout \S+ |npx (?:-y |--yes )?|bunx |uvx "
    r"|(?:ba)?sh (?!-)|\S*python[\d.]* -m |(?:uv|poetry|pipenv|pdm|hatch) run "
    r"|(?:bundle|pnpm|npm) exec |\S+ (?:run|exec|develop) .*?(?:-- |sh -l?c )"
    r"|(?:\S+ )*?(?:ba|z)?sh -l?c )*"
)
_LONGEST_CALL = 400
_ASIDES = frozenset({"echo", "printf", "pwd", "true", "sleep", "ls", "which", "do", "done", "for"})
_WITH_VALUE = r"-[CcFfHjnpRUw]|--(?:filter|prefix|cwd|workspace|project)"
_GROUPS = ("run", "pr", "issue", "repo", "release", "compose", "mod", "pip", "worktree")


class Call(NamedTuple):
    """One program's part of a command line. Messages and scripts in it are cut to "…"."""

    text: str
    folder: str  # Where the command line's own `cd` had led.
    launcher: list[str]  # What stands before the program, as `uv run` or `CI=1` may.
    words: list[str]  # The program and its arguments.

    @property
    def program(self) -> str:
        return self.words[0].replace("\\", "/").rpartition("/")[2].removesuffix(".exe")

    @property
    def action(self) -> list[str]:
        """The program and its subcommand, such as `git push` or `npm run build`."""
        return [self.program, *_subcommand(tuple(self.words))]

    @property
    def purpose(self) -> str:
        """What it checks, if anything: `test`, `lint`, `build` and so on."""
        if not {"remove", "uninstall"}.isdisjoint(self.action):
            return ""
        return "".join(step.purpose for step in steps(self.text))

    @property
    def form(self) -> str:
        return " ".join([*self.launcher, *self.words])


@lru_cache(maxsize=256)
def calls(command: str) -> list[Call]:
    """Return the calls that do something, in order."""
    command = re.sub(_DOCUMENT, r"\2", re.sub(_MESSAGE, '"…"', command))
    found, folder = [], ""
    for part in parts(command):
        wrapped = re.match(_INNER, part)
        for inner in parts(wrapped[3]) if wrapped else [part]:
            text = " ".join(re.sub(_PROSE, _without_prose, inner).split())
            text = re.sub(r"^\w+=\$\(", "", text)
            if text.startswith("cd "):
                folder = posixpath.normpath(posixpath.join(folder, text[3:].strip("\"'")))
                continue
            shown = f"{wrapped[1]} {wrapped[2]}{text}{wrapped[2]}" if wrapped else text
            call = _call(shown, folder, f"{wrapped[1]} {text}" if wrapped else text)
            is_aside = not call.words or call.words[0] in _ASIDES or call.words[0][0] == "#"
            if not is_aside and len(text) <= _LONGEST_CALL and text.count("'") % 2 == 0:
                found.append(call)
    return found


@lru_cache(maxsize=256)
def _subcommand(words: tuple[str, ...]) -> list[str]:
    found = []
    for before, word in zip(words, words[1:]):
        if word[0] == "-" or re.fullmatch(_WITH_VALUE, before):
            continue
        if not re.fullmatch(r"[a-z][\w:-]*", word):
            break
        found.append(word)
        if word not in _GROUPS:
            break
    return found


def added(before: Call, after: Call) -> list[str]:
    """Return the words that only the later call has."""
    known = {*before.launcher, *before.words}
    return [word for word in (*after.launcher, *after.words) if word not in known]


def bare(argument: str) -> str:
    """Reduce an argument to the part that an error would quote."""
    return argument.strip("\"'").rstrip("/").rpartition("/")[2].partition("=")[0].lstrip("-")


def names(text: str, word: str) -> bool:
    return bool(word) and bool(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def _call(shown: str, folder: str, text: str) -> Call:
    launcher = re.match(_LAUNCHER, text[:300])
    end = launcher.end() if launcher else 0
    return Call(shown, folder, re.findall(_LEXEME, text[:end]), re.findall(_LEXEME, text[end:]))


def _without_prose(quoted: re.Match[str]) -> str:
    is_setting = re.match(r".\w+=\w", quoted[0])
    return '"…"' if len(quoted[0].split()) > 2 and not is_setting else quoted[0]
