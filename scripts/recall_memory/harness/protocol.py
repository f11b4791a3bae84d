"""What a reader offers. Only readers know a harness's format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from recall_memory.base.turn import Turn

Json = dict[str, Any]
Cursor = Json  # Opaque to all but its reader. It is stored, so it holds no conversation text.


class Source(NamedTuple):
    """One transcript. A session may have several."""

    harness: str
    session: str
    path: str  # A file, or an address that only its reader knows what to do with.
    subagent: bool = False  # Its entries carry the parent's refs, and only unlogged kinds.


class Harness(Protocol):
    COMMAND_PREFIX: str  # What a user types before `save` or `doctor` in a session.

    def home(self) -> str:
        """The harness's own folder, which exists once it has been used."""

    def identify(self, path: str) -> Source | None:
        """The source in this file, if it is in the harness's format."""

    def sources(self, folders: Sequence[str] | None) -> Iterator[Source]:
        """Cheaply, at least all that were launched in or below `folders`; with None, all."""

    def look_again(self, folders: Sequence[str]) -> None:
        """Bring `sources` up to date, however long that takes."""

    def launch_folder(self, source: Source) -> str:
        """Where the session started, which decides its project; "" if that is not known yet."""

    def version(self, source: Source) -> str:
        """Changes whenever there is more to read; "" if the source is gone."""

    def modified(self, source: Source) -> float:
        """When it last changed, in seconds since 1970."""

    def is_headless(self, source: Source) -> bool:
        """Asked in a hook: whether nobody is there to answer a question."""

    def read(
        self, source: Source, cursor: Cursor, *, logged_only: bool = False
    ) -> Iterator[tuple[Turn, Cursor]]:
        """Entries after `cursor`, which is {} at first, each with the cursor to go on from.

        Events may come again, with the same ids. An entry may have none, to move the cursor.
        Text is whole and unredacted, and none of it is Recall's own output.
        With `logged_only`, it may save time by leaving out the kinds that the log does not keep.
        """

    def unwritten(self, cursor: Cursor, payload: Json) -> Turn | None:
        """An entry for what a hook's payload knows and the transcript may not hold yet."""

    def summary(self, source: Source, payload: Json) -> str:
        """Asked after a compaction: the harness's summary, or "" if it cannot be had."""
