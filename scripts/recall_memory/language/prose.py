"""From Markdown to sentences that can stand alone on a line."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_BREAK = r"[.!?؟।。！？](?:(?<=[。！？])[。！？」）]*\s*|[\"')”]?\s+)"
_ABBREVIATIONS = (
    "e.g.",
    "i.e.",
    " vs.",
    " cf.",
    " etc.",
    " approx.",
    "z.B.",
    " Mr.",
    " Dr.",
    "...",
)
_ITEM = r"(?:[-*+•]|\d{1,2}[.)])\s+(?:\[[ xX]\]\s+)?"
_CODE = r"`[^`]*`"
# Each of these matches a code span first, so that nothing within one is taken for markup.
_LINK = rf"{_CODE}|(?<![A-Za-z0-9_)\]])\[([^\[\]]{{1,200}})\]\(([^()\s]{{1,300}})\)"
_BOLD = (
    rf"{_CODE}|(?<![A-Za-z0-9/*.])\*\*(?![\s/*.,)])(.{{1,400}}?)(?<![\s/(])\*\*(?![A-Za-z0-9/*])"
)
_CELL = rf"((?:{_CODE}|\\\||[^|`]|`(?![^`]*`))*)\|"
STOPS = tuple(".,!?:;…。！？؟：")
_COLONS = (":", "：")
_QUESTION_MARKS = ("?", "？", "؟")
_ALL_IS_WELL = ("(pass)", "PASSED", " 0 fail", " 0 error")
_GOOD_VERDICTS = ("Passed", "Skipped", "SKIPPED", "... ok")
_LABEL_CHARS = 40
_INLINE_CODE_CHARS = 120
_INLINE_CODE_LINES = 2


class Sentence(NamedTuple):
    text: str
    label: str = ""  # The heading or lead-in that it stands under.
    opens: bool = True  # Whether it is the first of its paragraph, list item or table row.
    listed: bool = False


def split(text: str) -> list[str]:
    """The sentences of one line. Code spans, brackets and abbreviations are not broken."""
    found, start, checked, ticks, depth = [], 0, 0, 0, 0
    for match in re.finditer(_BREAK, text):
        end = match.end()
        piece, checked = text[checked:end], end
        if depth or "`" in piece or "(" in piece:
            ticks += piece.count("`")
            depth = max(depth + piece.count("(") - piece.count(")"), 0)
        piece = piece.rstrip()
        is_aside = piece[-1] == ")" and text[end : end + 1].islower()
        is_inside = (ticks % 2 or depth or is_aside) and end - start < 400
        if not (is_inside or piece.endswith(_ABBREVIATIONS) or piece[:-1].isdigit()):
            found.append(text[start:end].rstrip())
            start, ticks, depth = end, 0, 0
    return [*found, text[start:]] if start < len(text) else found


def sentences(markdown: str, *, labelled: bool = True) -> list[Sentence]:
    """If `labelled`, a short lead-in such as "Changes:" becomes the label of its list."""
    found = []
    heading = label = ""
    blocks = list(_blocks(markdown))
    for number, (kind, text) in enumerate(blocks):
        if kind == "heading":
            heading = label = text if len(text) <= _LABEL_CHARS else ""
            continue
        parts = split(text)
        if kind == "text":
            label = heading
            if labelled and text.endswith(_COLONS):
                has_list = number + 1 < len(blocks) and blocks[number + 1][0] == "item"
                if len(parts[-1]) <= _LABEL_CHARS:
                    lead_in = parts.pop()[:-1].rstrip()
                    label = lead_in if has_list else label
        is_item = kind == "item"
        for at, part in enumerate(parts):
            found.append(Sentence(part, label if is_item else heading, not at, is_item))
    return found


def joined(parts: Iterable[str]) -> str:
    """Sentences as one line. A semicolon follows one that has no stop, such as a list item."""
    line = ""
    for part in parts:
        line += part if not line else f" {part}" if line.endswith(STOPS) else f"; {part}"
    return line


def is_question(sentence: str) -> bool:
    return sentence.rstrip(")\"' ").endswith(_QUESTION_MARKS)


def is_item(line: str) -> bool:
    return bool(re.match(_ITEM, line.lstrip()))


def error_line(output: list[str]) -> str:
    """The first line that states an error, or else the first that mentions one."""
    named = [line for line in output if "error" in line.lower() or "fail" in line.lower()]
    named = [line for line in named if not tells_of_success(line)]
    return next((line for line in named if "error:" in line.lower()), "".join(named[:1])).strip()


def tells_of_success(line: str) -> bool:
    is_ticked = line.lstrip().startswith(("✓", "✔", "ok ", "PASS ", "--- PASS"))
    is_passed = is_ticked or line.rstrip().endswith(_GOOD_VERDICTS)
    return is_passed or any(map(line.__contains__, _ALL_IS_WELL))


def clipped(text: str, limit: int) -> str:
    """One line within `limit`, cut at the end of a sentence, or else marked and between words."""
    line = " ".join(text[: limit * 4].split())
    if len(line) <= limit:
        return line
    end = 0
    for part in split(line[: limit + 1])[:-1]:
        end = line.index(part, end) + len(part)
    if limit // 3 <= end <= limit:
        return line[:end]
    head = line[: limit - 2]
    if " " in head[limit // 2 :]:
        head = head.rpartition(" ")[0]
    return head.rstrip(",;: ") + "…" + "`" * (head.count("`") % 2)


def _blocks(markdown: str) -> Iterator[tuple[str, str]]:
    """Each heading, item and paragraph. A short code block joins the line that introduces it."""
    kind = text = ""
    for number, stretch in enumerate(f"\n{markdown}".replace("  ```", "\n```").split("\n```")):
        lines = stretch.split("\n")[1:]
        if number % 2:
            code = [line.strip() for line in lines if line.strip()]
            is_short = len(code) <= _INLINE_CODE_LINES and len(stretch) <= _INLINE_CODE_CHARS
            if code and is_short and text.endswith(_COLONS):
                text += " " + ", ".join(f"`{line}`" for line in code)
            continue
        for following in _lines(lines):
            if text:
                yield kind, text
            kind, text = following
    if text:
        yield kind, text


def _lines(lines: list[str]) -> Iterator[tuple[str, str]]:
    wrapped = ""
    columns: list[str] = []
    for at, written in enumerate(lines):
        line = wrapped + written.strip()
        after = lines[at + 1].lstrip() if at + 1 < len(lines) else ""
        is_wrapped = 60 < len(written) <= 120 and (after[:1].islower() or after[:1] in ("`", "("))
        is_wrapped = is_wrapped and line[-1:] not in ".:|"
        wrapped = f"{line} " if is_wrapped and len(line) < 2000 else ""
        if wrapped or not line.strip("-*_=|:> "):
            continue
        if line[0] == "#" and line.lstrip("#")[:1] == " ":
            yield "heading", _unmarked(line.lstrip("# ")).rstrip(":")
        elif line[0] == "|" and after.startswith(("|-", "| -", "|:", "| :")):
            columns = _cells(line)
        elif line[0] == "|" and len(cells := _cells(line)) == len(columns) > 0:
            yield "item", _row(cells, columns)
        elif item := re.match(_ITEM, line):
            yield "item", _unmarked(line[item.end() :])
        elif line[:2] == "**" == line[-2:] and line.count("**") == 2 and line[-3] not in ".!?。":
            yield "heading", _unmarked(line).rstrip(":：")
        else:
            yield "text", _unmarked(line.removeprefix("> "))


def _cells(line: str) -> list[str]:
    cells = re.findall(_CELL, f"{line[1:1000].removesuffix('|')}|")
    return [_unmarked(cell.strip().replace("\\|", "|")) for cell in cells]


def _row(cells: list[str], columns: list[str]) -> str:
    if len(cells) > 2:
        cells[1:] = [f"{cell} ({column})" for cell, column in zip(cells[1:], columns[1:]) if cell]
    return f"{cells[0]}: {', '.join(filter(None, cells[1:]))}".strip(": ")


def _unmarked(line: str) -> str:
    """Remove the marks of links and of bold text, and nothing that only looks like them."""
    if "](" in line:
        line = re.sub(_LINK, _link_text, line)
    if "**" in line:
        line = re.sub(_BOLD, lambda bold: bold[1] or bold[0], line)
    return line


def _link_text(link: re.Match[str]) -> str:
    if not link[1]:
        return link[0]
    return f"{link[1]} ({link[2]})" if "//" in link[2] and link[1] not in link[2] else link[1]
