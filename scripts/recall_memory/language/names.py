"""The exact names in a prompt: what can only mean one piece of work."""

import re
from typing import NamedTuple

_READ_CHARS = 2000
_MOST_NAMES = 5
_BEFORE_A_NUMBER = ("#", "/pull/", "/issues/", "_requests/", "PR ", "issue ", "Issue ")
_NOT_TICKETS = frozenset({"UTF", "SHA", "ISO", "RFC", "AES", "TLS", "HTTP", "GPT", "ECMA", "IEEE"})


class NameKind:
    NUMBER = "number"  # Of a pull request or an issue.
    TICKET = "ticket"
    COMMIT = "commit"
    BRANCH = "branch"
    IDENTIFIER = "identifier"  # Of code. A file can be read, so its name draws nothing.


_PATTERNS = {
    NameKind.NUMBER: (
        r"(?i)(?:/(?:pull|issues|merge_requests)/|\b(?:PR|MR|issue|pull request) ?[#!]?"
        r"|(?<![\w&])#(?=\d\d))([1-9]\d{0,5})\b"
    ),
    NameKind.TICKET: r"\b([A-Z][A-Z\d]{1,9}-\d{1,6}(?:-\d+)?)\b",
    NameKind.COMMIT: r"(?<![\w/#-])(?=[a-f]*\d)(?=\d*[a-f])([\da-f]{7})[\da-f]{0,33}(?![\w/-])",
    NameKind.BRANCH: r"(?<![\w/.:@-])([a-z]\w*[/-][\w/-]*\w)(?![\w/-]|\.\w)",
    NameKind.IDENTIFIER: (
        r"\b(?=\w{8})([A-Za-z][a-z\d]+(?:[A-Z][a-z\d]+)+|[A-Za-z]+(?:_[A-Za-z\d]+)+)\b(?!\.\w)"
    ),
}


class Name(NamedTuple):
    kind: str
    text: str
    repository: str = ""  # As "/owner/name/", if a number came in an address.

    @property
    def shown(self) -> str:
        return f"#{self.text}" if self.kind == NameKind.NUMBER else self.text

    @property
    def spellings(self) -> list[str]:
        """Each way in which a mention of it begins."""
        if self.kind != NameKind.NUMBER:
            return [self.text]
        return [lead + self.text for lead in _BEFORE_A_NUMBER]

    def is_in(self, text: str) -> bool:
        start = "" if self.kind == NameKind.NUMBER else r"(?<![A-Za-z\d_])"
        end = "" if self.kind == NameKind.COMMIT else r"(?![A-Za-z\d_])"
        spelt = "|".join(map(re.escape, self.spellings))
        return self.text in text and bool(re.search(f"{start}(?:{spelt}){end}", text))

    def is_meant_in(self, text: str) -> bool:
        """A word like JavaScript may be a product's name, unless it is marked as code."""
        is_doubtful = re.fullmatch(r"[A-Z][a-z]+[A-Z][a-z]+", self.text)
        return f"`{self.text}" in text if is_doubtful else self.is_in(text)


def names_in(prompt: str) -> list[Name]:
    """Return a few, the most exact kinds first. A branch is only a word that could be one."""
    found: list[Name] = []
    start = prompt[:_READ_CHARS]
    for kind, pattern in _PATTERNS.items():
        texts = dict.fromkeys(re.findall(pattern, start, re.ASCII))
        names = [Name(kind, text) for text in texts if text.partition("-")[0] not in _NOT_TICKETS]
        if kind == NameKind.NUMBER:
            names = [name._replace(repository=_repository(name.text, start)) for name in names]
        if len(names) <= _MOST_NAMES:  # More are a pasted list or a log, and none is the subject.
            found += names
    return found[:_MOST_NAMES]


def _repository(number: str, prompt: str) -> str:
    for address in prompt.split():
        for lead in ("/pull/", "/issues/", "/-/merge_requests/"):
            if lead + number in address:
                return f"/{'/'.join(address.partition(lead)[0].split('/')[-2:])}/"
    return ""
