"""Takes a digest apart into headings, lines, and the parts of a line that cite a turn."""

import re
from collections.abc import Container
from typing import Any

_CITATION = re.compile(r" \[([^\s\[\]]+)\]([;,] |$)")


def sections(digest: str, refs: Container[str]) -> list[dict[str, Any]]:
    """Return a digest's lines by heading. One that was edited by hand may have any shape."""
    found: list[dict[str, Any]] = [{"heading": "", "lines": []}]
    for line in filter(None, map(str.strip, digest.split("\n"))):
        if line.startswith("## "):
            found.append({"heading": line.removeprefix("## "), "lines": []})
        else:
            found[-1]["lines"].append(_parts(line.removeprefix("- "), refs))
    return [section for section in found if section["heading"] or section["lines"]]


def _parts(line: str, refs: Container[str]) -> list[dict[str, str]]:
    parts, start = [], 0
    for citation in _CITATION.finditer(line):
        if citation[1] in refs:
            parts.append({"text": line[start : citation.start()], "ref": citation[1]})
            start = citation.end()
    if line[start:]:
        parts.append({"text": line[start:], "ref": ""})
    return parts
