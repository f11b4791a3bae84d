"""The files in a store that `forget` must look into, and whether it understands each of them."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import IO

from recall_memory.base import files
from recall_memory.base.errors import RecallError
from recall_memory.base.store import HISTORY, LOCAL, STATE_FILE, TEAM, Store
from recall_memory.base.turn import Turn
from recall_memory.history import format
from recall_memory.history.corrections import CORRECTIONS
from recall_memory.history.logfile import LogFile

# The starts of the names of files that hold one thing a line. Add a new one here.
DOCUMENTS = ("context", "notes", "todo", "corrections")
_LOG_START = format.HEADER[:18]
_GZIP_MAGIC = b"\x1f\x8b"
_NOT_IN_TEXT = re.compile("[\x00-\x08\x0e-\x1a]")
_SAMPLE_BYTES = 4096
_MAX_UNPACKED_BYTES = 500_000_000


class Copy(LogFile):
    """A log or a document, or a copy that an editor, a merge or a rotation left, gzipped or not."""

    def __init__(self, store: Store, name: str) -> None:
        super().__init__(store, name, read_only=True)
        with files.open_regular(self.path) as file:
            self.is_packed = file.read(2) == _GZIP_MAGIC

    def open(self) -> IO[bytes]:
        if not self.is_packed:
            return super().open()
        try:
            with files.open_regular(self.path) as packed, gzip.open(packed) as file:
                data = file.read(_MAX_UNPACKED_BYTES + 1)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise RecallError(f"{self.path} is damaged.") from None
        files.require_within(self.path, len(data), _MAX_UNPACKED_BYTES)
        format.require_known_version(self.path, data[:200])
        return files.as_utf8(io.BytesIO(data))

    def is_text(self) -> bool:
        with self.open() as file:
            start = file.read(_SAMPLE_BYTES)
        is_log = start.startswith(_LOG_START)  # A crash can leave zeros in one.
        return is_log or not _NOT_IN_TEXT.search(start.decode("latin-1"))

    def lines(self) -> list[str]:
        with self.open() as file:
            data = file.read(STATE_FILE + 1)
        files.require_within(self.path, len(data), STATE_FILE)
        return [line.removesuffix("\r") for line in files.decode(data).split("\n")]

    def pieces(self) -> Iterator[tuple[bytes, "Turn | None"]]:
        """Yield a whole log in order: its entries, and what stands between them."""
        with self.open() as content:
            for span in self.spans():
                yield content.read(span.offset - content.tell()), None
                yield content.read(len(span.data)), format.parse_head(span.data)
            yield content.read(), None

    def between_entries(self) -> bytes:
        """Return what stands outside a log's entries, which its table spares reading."""
        parts = []
        with self.open() as content:
            for row in self.rows():
                parts.append(content.read(row.offset - content.tell()))
                content.seek(row.offset + row.size)
            return b"".join(parts) + content.read()

    def replace(self, chunks: Iterable[bytes]) -> None:
        files.replace(self.path, [gzip.compress(b"".join(chunks))] if self.is_packed else chunks)


class Copies:
    """Sorts a store's files. One that is not understood is never rewritten, only named."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.not_understood: list[str] = []
        logs, documents = [], []
        for name in self._names():
            bare = name.lower().lstrip(".#")
            if bare.startswith("history") or self._starts_as_log(name):
                logs.append(name)
            elif bare.startswith(DOCUMENTS) and "/" not in name and name != CORRECTIONS:
                documents.append(name)
        self.logs = self.understood(logs)
        self.documents = self.understood(documents)

    def understood(self, names: Iterable[str]) -> list[Copy]:
        found = []
        for name in names:
            try:
                copy = Copy(self.store, name)
                is_understood = copy.is_text() or name == HISTORY
            except (OSError, RecallError):
                if name == HISTORY:
                    raise
                is_understood = False
            if is_understood:
                found.append(copy)
            else:
                self.not_understood.append(name)
        return found

    def _names(self) -> list[str]:
        """List the store's top, and what is in the folders that someone else made there."""
        folders = set(self.store.folders(""))
        names = [name for name in self.store.names() if name not in folders]
        for folder in sorted(folders - {LOCAL, TEAM}):
            names += self.store.names(folder)
        return [name for name in names if not name.endswith(files.DRAFT_SUFFIX)]

    def _starts_as_log(self, name: str) -> bool:
        try:
            with files.open_regular(self.store.path(name)) as file:
                return file.read(len(_LOG_START)) == _LOG_START
        except (OSError, RecallError):
            return False
