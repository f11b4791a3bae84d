"""The types of record that Gemini is known to write."""

from collections.abc import Iterator

from recall_memory.harness import jsonl
from recall_memory.harness.formats import KNOWN
from recall_memory.harness.gemini import records
from recall_memory.harness.jsonl import text_at

_READ = ("user", "gemini", "error")
_BOOKKEEPING = ("info", "warning", "recall-")
_UNTYPED = {"$set", "$patch", "projectHash"}


def pieces(path: str) -> Iterator[tuple[str, object]]:
    with jsonl.open_transcript(path) as file:
        for record, _ in records.read(path, file):
            kind = text_at(record, "type")
            if kind in _READ:
                yield KNOWN, record
            elif not kind.startswith(_BOOKKEEPING) and _UNTYPED.isdisjoint(record):
                yield kind or "untyped", record
