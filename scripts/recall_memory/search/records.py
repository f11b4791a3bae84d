"""What is searched: records, cut into passages and stored in compressed blocks."""

import json
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recall_memory.base.seal import fingerprint
from recall_memory.base.text import shortened
from recall_memory.base.turn import Event, Kind, Status

MAX_RECORD_CHARS = 2_000_000
PASSAGE_CHARS = 1200
_BLOCK_CHARS = 64_000

DIALOGUE = ("user", "assistant")
ROLES = (*DIALOGUE, "reasoning", "tool", "subagent")
_ROLE_OF = {
    Kind.PROMPT: "user",
    Kind.ANSWER: "user",
    Kind.PASTED: "user",
    Kind.REPLY: "assistant",
    Kind.PLAN: "assistant",
    Kind.REASONING: "reasoning",
    Kind.SUBAGENT: "subagent",
}


class Record(NamedTuple):
    kind: str
    id: str
    role: str
    text: str

    @property
    def tag(self) -> str:
        """Names the record within its turn. A logged command has the tag of its output."""
        kind = Kind.OUTPUT if self.kind == Kind.COMMAND else self.kind
        return fingerprint(f"{kind} {self.id or self.text}")[:5]


def records_of(events: Iterable[Event], *, subagent: bool = False) -> list[Record]:
    return [_record(event, subagent) for event in events if event.text or event.detail]


def _record(event: Event, subagent: bool) -> Record:
    pieces = (event.detail, event.text) if event.kind == Kind.ANSWER else (event.text, event.detail)
    text = "\n".join(filter(None, pieces))
    if event.kind == Kind.COMMAND and event.status == Status.FAILED:
        text += "\n(failed)"
    role = "subagent" if subagent else _ROLE_OF.get(event.kind, "tool")
    return Record(event.kind, event.id, role, shortened(text, MAX_RECORD_CHARS))


def role_term(role: str) -> str:
    """Returns the term that marks a passage with its role. No text can produce it."""
    return f"§{role}"


def passages(text: str) -> list[str]:
    """Cuts `text` into pieces, at the end of a line or a word where there is one."""
    pieces, start = [], 0
    while len(text) - start > PASSAGE_CHARS:
        middle, limit = start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS
        end = text.rfind("\n", middle, limit) + 1 or text.rfind(" ", middle, limit) + 1
        end = end or _end_of_word(text, middle, limit)
        pieces.append(text[start:end])
        start = end
    return [*pieces, text[start:]]


def _end_of_word(text: str, middle: int, limit: int) -> int:
    places = range(limit - 1, middle, -1)
    return next((at + 1 for at in places if not text[at].isalnum() and text[at] != "_"), limit)


def in_blocks(records: Iterable[Record]) -> Iterator[list[Record]]:
    block, size = [], 0
    for record in records:
        block.append(record)
        size += len(record.text)
        if size > _BLOCK_CHARS:
            yield block
            block, size = [], 0
    if block:
        yield block


def pack(block: list[Record]) -> bytes:
    return zlib.compress(json.dumps(block, ensure_ascii=False).encode("utf-8", "surrogatepass"), 4)


def unpack(packed: bytes) -> list[Record]:
    return [Record._make(fields) for fields in json.loads(zlib.decompress(packed))]
