"""Reading a prompt: the user's own sentences, apart from what they pasted."""

import re
from functools import lru_cache

from recall_memory.digest import cues, prose
from recall_memory.digest.terms import terms
from recall_memory.turn import Kind, Turn

_READ_CHARS = 3000  # From each end of a prompt. People type around what they paste.
_DOCUMENT_CHARS = 800
_OUTPUT = re.compile(
    r"[$>+@{}\[\]<│├└✗✓×⎿]|\s{2,}[^-*\s\d]|\t|\d\d[:/-]\d\d|\d{4}-\d\d|Traceback|at \S+ \("
    r"|\S{0,60}(?:[Ee]rror|ERROR|ERR!|Exception|[Ww]arning|WARN|FAIL|fatal|panic)\S{0,12}[: ]"
    r"|\S{1,200}:\d+|.{0,200}\S {3,}\S"
)
_TASK_OUTPUT = re.compile(r"[A-Z][a-z ]{10,60}: \S+\.output")
_ATTACHMENT = re.compile(r"\[(?:Image|image|Pasted text)[^\]\n]{0,200}\]")


def of(turn: Turn) -> list[str]:
    """What was typed in a turn. A harness's pointer to a background task's output was not."""
    texts = (event.text for event in turn.events if event.kind == Kind.PROMPT)
    return [text for text in texts if text.strip() and not _TASK_OUTPUT.fullmatch(text)]


def is_document(prompt: str) -> bool:
    """A plan, an issue or a template, which speaks for one task."""
    return len(prompt) > _DOCUMENT_CHARS and "\n#" in prompt and "# " in prompt


@lru_cache(maxsize=4096)
def typed(prompt: str) -> tuple[str, ...]:
    """The sentences that the user wrote, without code, logs or the body of a document."""
    if is_document(prompt):
        prompt = f"\n{prompt}".partition("\n#")[0]
    prompt = _ATTACHMENT.sub("", prompt) if "[" in prompt else prompt
    prompt = "\n\n".join(prompt.replace("\\\n", "\n").split("```")[::2])
    if len(prompt) > 2 * _READ_CHARS:
        prompt = prompt[:_READ_CHARS] + "\n$\n" + prompt[-_READ_CHARS:]
    kept, is_pasted = [], False
    lines = prompt.strip().split("\n")
    for number, line in enumerate(lines):
        if len(lines) > 1 and _OUTPUT.match(line):
            is_pasted = True
        elif not is_pasted or (_is_plain(line) and not lines[number - 1].strip()):
            is_pasted = False
            kept.append(line + " …" * line.endswith(":"))
    return tuple(sentence.text for sentence in prose.sentences("\n".join(kept)))


def gist(prompt: str, limit: int) -> str:
    """A prompt on one line, in the user's words."""
    own = " ".join(typed(prompt))
    if is_document(prompt):
        return prose.clipped(f"{own.removesuffix(' …')} {outline(prompt)}", limit)
    own = own or prompt
    ending = typed(prompt)[-1] if len(own) > limit and typed(prompt) else ""
    if 0 < len(ending) < limit // 2:  # A long message tends to end in its request.
        return f"{prose.clipped(own, limit - len(ending) - 3).rstrip('…')} … {ending}"
    return prose.clipped(own, limit)


def outline(document: str) -> str:
    """A document's title and its opening words."""
    body = f"\n{document[:_READ_CHARS]}"
    title, _, rest = body[max(body.find("\n#"), 0) :].strip().partition("\n")
    opening = " ".join(sentence.text for sentence in prose.sentences(rest)[:3])
    return f"{title.strip('# ')}{' — ' * bool(opening)}{opening}"


@lru_cache(maxsize=4096)
def substance(prompt: str) -> int:
    """How many terms a prompt has, apart from "yes, go ahead"."""
    return len(set(terms(cues.ASSENT.without(cues.spoken(prompt[:300])))))


def _is_plain(line: str) -> bool:
    letters = sum(map(str.isalpha, line[:200])) + line[:200].count(" ")
    return line[:1].isalpha() and letters > 0.85 * len(line[:200])
