"""Splits a line of shell or PowerShell into its commands and their words, without running it."""

import re
from typing import NamedTuple

_MAX_CHARS = 50_000
_MAX_DOCUMENTS = 20
_HERE_DOCUMENT = r"""(?s)<<-?[ \t]*['"]?(\w+)['"]?([^\n]*)\n(.*?)\n[ \t]*\1\b"""
_HERE_STRING = r"""(?s)@(['"])\r?\n(.*?)\r?\n\1@"""
_LEXEME = r"""(?s)\d?>&\d|[\d&]?>>?|[;&|\n()]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\ |[^\s;&|()>'"])+"""
_QUOTED = r"""(?s)'([^']*)'|"((?:\\.|[^"\\])*)"|\\( )"""
_HELD = r"(?:\$\(\s*cat\s*)?\0(\d+)\0(?:\s*\))?"
_PREFIXES = ("sudo", "command", "then", "do", "else", "{")


class Command(NamedTuple):
    words: list[str]  # Without quotes, redirections and leading assignments.
    document: str  # What a here-document feeds it.
    writes: list[str]  # Where its output is redirected.
    subshells: tuple[int, ...] = ()  # A number for each pair of parentheses round it.

    @property
    def program(self) -> str:
        """Its name in lower case, without the folder of a system program such as `/bin/rm`."""
        return self.words[0].lower().removeprefix("/usr").removeprefix("/bin/")

    def values(self, *options: str) -> list[str]:
        """Return what follows these options, as in `-m TEXT`, `-am TEXT` or `--message=TEXT`."""
        found = []
        for word, following in zip(self.words, [*self.words[1:], ""]):
            name, equals, value = word.partition("=")
            is_short = len(word) < 5 and word[:1] == "-" and word[1:].isalpha()
            if equals and name in options:
                found.append(value)
            elif word in options or (is_short and f"-{word[-1]}" in options):
                found.append(following)
        return found


def commands(line: str) -> list[Command]:
    if len(line) > _MAX_CHARS or line.count("<<") > _MAX_DOCUMENTS:
        return []
    line, documents = _without_documents(line)
    found, redirection = [Command([], "", [])], ""
    for place, lexeme in enumerate(re.findall(_LEXEME, line.replace("\\\n", " "))):
        word = re.sub(_QUOTED, _inside, lexeme)
        if documents:
            word = re.sub(_HELD, lambda held: documents[int(held[1])], word)
        if lexeme in ";&|\n()":
            around = found[-1].subshells
            subshells = {"(": (*around, place), ")": around[:-1]}.get(lexeme, around)
            found.append(Command([], "", [], subshells))
        elif lexeme.lstrip("0123456789&").startswith(">"):
            redirection = "" if ">&" in lexeme else lexeme
        elif redirection:
            found[-1].writes.extend([word] if redirection[0] == ">" else [])
            redirection = ""
        elif lexeme.startswith("\0"):
            found[-1] = found[-1]._replace(document=word)
        elif found[-1].words or not (lexeme in _PREFIXES or re.match(r"\w+=", lexeme)):
            found[-1].words.append(word)
    return [command for command in found if command.words]


def _without_documents(line: str) -> tuple[str, list[str]]:
    """Put a number in place of each here-document, whose quotes and newlines mean nothing."""
    documents: list[str] = []

    def held(document: str) -> str:
        documents.append(document)
        return f"\0{len(documents) - 1}\0"

    line = line.replace("\0", "")
    if "<<" in line:
        line = re.sub(_HERE_DOCUMENT, lambda found: f" {held(found[3])} {found[2]}", line)
    if "\n'@" in line or '\n"@' in line:
        line = re.sub(_HERE_STRING, lambda found: f"'{held(found[2])}'", line)
    return line, documents


def _inside(quoted: "re.Match[str]") -> str:
    return quoted[1] or quoted[3] or re.sub(r'\\(["`$])', r"\1", quoted[2] or "")
