"""Reading a prompt: the user's own sentences, apart from what they pasted."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from recall_memory.base.turn import Kind, Turn
from recall_memory.language import cues, prose
from recall_memory.language.terms import terms

REQUEST_TERMS = 3
_READ_CHARS = 3000  # From each end of a prompt. People type around what they paste.
_DOCUMENT_CHARS = 800
_ERROR_CHARS = 140
_OUTPUT = (
    r"[$>+@{}\[\]<│├└✗✓×⎿]|\s{2,}[^-*\s\d]|\t|\d\d[:/-]\d\d|\d{4}-\d\d|Traceback|at \S+ \("
    r"|\S{0,60}(?:[Ee]rror|ERROR|ERR!|Exception|[Ww]arning|WARN|FAIL|fatal|panic)\S{0,12}[: ]"
    r"|\S{1,200}:\d+|.{0,200}\S {3,}\S"
)
_ATTACHMENT = r"\[(?:Image|image|Pasted text)[^\]\n]{0,200}\]"


def of(turn: Turn) -> list[str]:
    return [event.text for event in turn.events if event.kind == Kind.PROMPT and event.text.strip()]


def is_document(prompt: str) -> bool:
    """A plan, an issue or a template, which speaks for one task."""
    return len(prompt) > _DOCUMENT_CHARS and "\n#" in prompt and "# " in prompt


def typed(prompt: str) -> Sequence[str]:
    """The sentences that the user wrote, without code, logs or the body of a document."""
    return _parted(prompt)[0]


@lru_cache(maxsize=1024)
def typed_terms(prompt: str) -> list[str]:
    return terms(" ".join(typed(prompt)))


def has_paste(prompt: str) -> bool:
    return bool(_parted(prompt)[1])


def is_request(prompt: str) -> bool:
    """Say whether a prompt tells what is wanted, unlike "yes", "push" or a line for the shell."""
    if prompt.startswith("!"):
        return False
    return substance(prompt) >= (1 if prompt.startswith("/") else REQUEST_TERMS)


def gist(prompt: str, limit: int, leaving_out: Container[str] = ()) -> str:
    """Put a prompt on one line: the user's sentences, and the error in what they pasted."""
    every, error = _parted(prompt)
    own = [sentence for sentence in every if sentence not in leaving_out]
    if every and not (own or error or is_document(prompt)):
        return ""
    text = prose.joined(own)
    if is_document(prompt):
        return prose.clipped(f"{text.removesuffix(' …')} {outline(prompt)}", limit)
    if error and len(text) < limit - 60:
        quoted = f"“{prose.clipped(error, min(limit - len(text) - 5, _ERROR_CHARS))}”"
        return (
            text.replace(": …", f": {quoted}", 1) if ": …" in text else f"{text} {quoted}".strip()
        )
    if len(text) > limit and len(own[-1]) < limit // 2:  # A long message ends in its request.
        return f"{prose.clipped(text, limit - len(own[-1]) - 3).rstrip('…')} … {own[-1]}"
    return prose.clipped(text or prompt, limit)


def outline(document: str) -> str:
    """A document's title and its opening words."""
    body = f"\n{document[:_READ_CHARS]}"
    title, _, rest = body[max(body.find("\n#"), 0) :].strip().partition("\n")
    opening = prose.joined(sentence.text for sentence in prose.sentences(rest)[:3])
    title = title.strip("# ").removeprefix("Plan: ")
    return f"{title} — {opening}" if opening else title


@lru_cache(maxsize=1024)
def substance(prompt: str) -> int:
    """How many terms a prompt has, apart from "yes, go ahead"."""
    return len(set(terms(cues.ASSENT.without(cues.normalized(prompt[:300])))))


@lru_cache(maxsize=1024)
def _parted(prompt: str) -> tuple[list[str], str]:
    """The typed sentences, and the line of pasted output that best names an error, if any does."""
    if is_document(prompt):
        prompt = f"\n{prompt}".partition("\n#")[0]
    prompt = re.sub(_ATTACHMENT, "", prompt)
    if len(prompt) > 2 * _READ_CHARS:
        head, middle = prompt[:_READ_CHARS], prompt[_READ_CHARS:-_READ_CHARS]
        unmatched_fence = "```" if middle.count("```") % 2 else ""
        prompt = f"{head}\n{unmatched_fence}\n{prompt[-_READ_CHARS:]}"
    stretches = prompt.replace("\\\n", "\n").split("```")
    lines = "\n\n".join(stretches[::2]).strip().split("\n")
    kept, pasted = [], "\n".join(stretches[1::2]).split("\n")
    is_pasted = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""]):
        if len(lines) > 1 and re.match(_OUTPUT, line):
            is_pasted = True
        elif is_pasted and not before.strip() and not after.strip() and _is_plain(line):
            is_pasted = False
        if is_pasted:
            pasted.append(line)
        elif line.endswith(":") and not prose.is_item(after):
            kept.append(f"{line} …")
        else:
            kept.append(line)
    sentences = [s.text for s in prose.sentences("\n".join(kept), labelled=False)]
    return sentences, prose.error_line(pasted)


def _is_plain(line: str) -> bool:
    start = line[:200]
    letters = sum(map(str.isalpha, start)) + start.count(" ")
    return line[:1].isalpha() and letters > 0.85 * len(start) and len(terms(start)) > 1
