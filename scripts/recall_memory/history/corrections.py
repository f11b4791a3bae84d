"""`corrections.jsonl`: what the user kept, dropped, reworded or added, one sealed record a line.

Records are only ever added. Each is whole in itself and they apply in order of time, so two files
merge as the union of their records.
"""

import json
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Optional

from recall_memory.base import checkout, files
from recall_memory.base.errors import RecallError
from recall_memory.base.seal import fingerprint, machine_key
from recall_memory.base.store import STATE_FILE, Store
from recall_memory.base.turn import Turn
from recall_memory.base.user import state_folder
from recall_memory.history import ledger
from recall_memory.history.exclusions import Exclusions

CORRECTIONS = "corrections.jsonl"


class Action:
    KEEP = "keep"
    DROP = "drop"
    EDIT = "edit"
    ADD = "add"
    PIN = "pin"  # The user typed the note whose fingerprint is `id`.
    REVIEW = "review"  # A review has covered the turns up to `said`.


class Correction(NamedTuple):
    time: str
    action: str
    id: str = ""  # The item's. From here to `branch`, enough to make it again if it is gone.
    kind: str = ""
    text: str = ""
    quote: str = ""
    ref: str = ""
    said: str = ""  # When that turn began.
    session: str = ""
    branch: str = ""
    proposed: bool = False  # By an agent. It waits for the same record from the user.

    def is_forgotten(self, exclusions: Exclusions) -> bool:
        turn = Turn(self.ref, self.said, self.session, "")
        return bool(self.ref) and exclusions.is_forgotten(turn)


class Line(NamedTuple):
    text: str
    correction: Optional[Correction]  # None if the line is no record.
    is_proved: bool = False  # Whether this user's seal is on it.


def load(store: Store) -> list[Correction]:
    """Return this user's corrections, oldest first. A file that git tracks holds none."""
    if not store.exists(CORRECTIONS) or is_tracked(store):
        return []
    try:
        found = lines(store)
    except RecallError:  # A link, say. The doctor names it.
        return []
    exclusions = Exclusions(store)
    proved = {line.correction for line in found if line.correction and line.is_proved}
    return sorted(record for record in proved if not record.is_forgotten(exclusions))


def append(store: Store, corrections: Iterable[Correction]) -> None:
    """Seal these as the user's, and add them all or none."""
    if is_tracked(store):
        raise RecallError(
            f"git tracks {store.path(CORRECTIONS)}, so Recall takes no corrections from it. "
            "Untrack it with `git rm --cached`, and add it to .gitignore."
        )
    key = machine_key(create=True)
    if not key:
        raise RecallError(f"Recall cannot make its key in {state_folder()}. Make that writable.")
    with store.lock():
        kept = [line for line in store.read(CORRECTIONS, STATE_FILE).split("\n") if line]
        _write(store, [*kept, *(_sealed(correction, key) for correction in corrections)])
    ledger.note_corrections(store)


def erase(store: Store, exclusions: Exclusions, matches: Callable[[str], bool]) -> None:
    """Remove the records of forgotten turns, and those whose words `matches` accepts."""

    def stays(line: Line) -> bool:
        record = line.correction
        if not record:
            return not matches(line.text) and not any(ref in line.text for ref in exclusions.refs)
        return not (record.is_forgotten(exclusions) or matches(f"{record.text}\n{record.quote}"))

    if store.is_regular(CORRECTIONS):
        _write(store, [line.text for line in lines(store) if stays(line)])


def remove(store: Store, is_gone: Callable[[Correction], bool]) -> None:
    kept = (line for line in lines(store) if not (line.correction and is_gone(line.correction)))
    _write(store, [line.text for line in kept])


def sealed_elsewhere(store: Store) -> list[Correction]:
    exclusions = Exclusions(store)
    records = (line.correction for line in lines(store) if not line.is_proved)
    return [record for record in records if record and not record.is_forgotten(exclusions)]


def adopt(store: Store) -> None:
    """Under the lock, put this user's seal on every record."""
    key, found = machine_key(), lines(store)
    if found:
        texts = (_sealed(it.correction, key) if it.correction else it.text for it in found)
        _write(store, list(dict.fromkeys(texts)))  # A sync may have brought the same ones.
        ledger.note_corrections(store)


def from_fields(fields: dict[str, Any]) -> Correction:
    known = {name: str(fields[name]) for name in Correction._fields if name in fields}
    is_proposed = bool(known.pop("proposed", ""))
    return Correction(**known, proposed=is_proposed)


def lines(store: Store) -> list[Line]:
    key = machine_key()
    return [_parsed(text, key) for text in store.read(CORRECTIONS, STATE_FILE).split("\n") if text]


def is_tracked(store: Store) -> bool:
    return checkout.tracks(store.path(CORRECTIONS))


def version(store: Store) -> str:
    return files.version(store.path(CORRECTIONS))


def _write(store: Store, texts: list[str]) -> None:
    store.write(CORRECTIONS, "".join(f"{text}\n" for text in texts))


def _sealed(correction: Correction, key: bytes) -> str:
    fields = {name: value for name, value in correction._asdict().items() if value}
    return json.dumps({**fields, "seal": _seal(fields, key)}, ensure_ascii=False)


def _seal(fields: dict[str, Any], key: bytes) -> str:
    return fingerprint(json.dumps(["correction", sorted(fields.items())]), key)


def _parsed(text: str, key: bytes) -> Line:
    try:
        fields = {**json.loads(text)}
        seal = fields.pop("seal", "")
        correction = from_fields(fields)
    except (ValueError, TypeError, RecursionError):
        return Line(text, None)
    return Line(text, correction, bool(key) and seal == _seal(fields, key))
