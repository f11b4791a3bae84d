"""Reads files as people save them, and writes them so that a kill leaves them whole."""

import codecs
import io
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable
from typing import IO, TypeVar, cast

from recall_memory.base.errors import RecallError
from recall_memory.base.text import with_lf

DRAFT_SUFFIX = ".tmp"
_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)
_NO_WAITING = getattr(os, "O_NONBLOCK", 0)  # Opening a FIFO would hang.
_SECONDS_TO_WAIT_FOR_READERS = 5
_Result = TypeVar("_Result")


def open_regular(
    path: str, mode: str = "rb", *, follow: bool = False, buffer: int = -1
) -> IO[bytes]:
    """Open an ordinary file, and nothing else. A new one is private to the user."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | _NO_WAITING | (0 if follow else _NO_LINKS), 0o600)

    require_regular(path, follow=follow)
    return _when_free(path, lambda: open(path, mode, buffer, opener=opener))


def require_regular(path: str, *, follow: bool = False) -> None:
    try:
        mode = os.stat(path, follow_symlinks=follow).st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        raise RecallError(f"{path} is a link, a folder or a special file. Move it away.")


def read_text(path: str, limit: int, *, follow: bool = False) -> str:
    """Return the file's text with LF line ends, or "" if there is no such file."""
    return with_lf(decode(read_bytes(path, limit, follow=follow)))


def read_bytes(path: str, limit: int, *, follow: bool = False) -> bytes:
    try:
        with open_regular(path, follow=follow) as file:
            require_within(path, os.fstat(file.fileno()).st_size, limit)
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return b""


def require_within(path: str, size: int, limit: int) -> None:
    if size > limit:
        raise RecallError(f"{path} is over the limit of {limit:,} bytes. Shorten or move it.")


def decode(data: bytes) -> str:
    """Turn UTF-8, -16 or -32 into text. A byte that is not valid there is read as Windows-1252."""
    return data.decode(_encoding(data), "recall-cp1252")


def as_utf8(file: IO[bytes]) -> IO[bytes]:
    """Return `file`, or a copy in memory if an editor saved it as UTF-16 or with bare CRs."""
    start = file.read(4096)
    file.seek(0)
    has_bare_crs = b"\r" in start[:-1] and b"\n" not in start
    if _encoding(start).startswith("utf-8") and not has_bare_crs:
        return file
    with file:
        return io.BytesIO(with_lf(decode(file.read())).encode())


def _encoding(data: bytes) -> str:
    # A crash can leave zeros at the start of a file, which would pass for UTF-32.
    return "utf-8" if data.startswith(bytes(4)) else json.detect_encoding(data)


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    invalid = cast(UnicodeDecodeError, error)
    return invalid.object[invalid.start : invalid.end].decode("cp1252", "replace"), invalid.end


codecs.register_error("recall-cp1252", _as_cp1252)


def replace(path: str, chunks: Iterable[bytes]) -> None:
    """Write a draft and rename it into place."""
    require_regular(path)
    draft = f"{path}.{os.urandom(4).hex()}{DRAFT_SUFFIX}"
    try:
        with open_regular(draft, "xb") as file:
            file.writelines(chunks)
        _when_free(path, lambda: os.replace(draft, path))
    finally:
        remove(draft)


def append(path: str, data: bytes) -> None:
    """Add all of `data` or, when the disk fills, none of it."""
    with open_regular(path, "ab") as file:
        size = file.tell()
        try:
            while data:
                written = os.write(file.fileno(), data)
                data = data[written:]
        except OSError:
            file.truncate(size)
            raise


def remove(path: str) -> None:
    if os.path.lexists(path):
        _when_free(path, lambda: os.unlink(path))


def _when_free(path: str, action: Callable[[], _Result]) -> _Result:
    """Keep trying on Windows, which cannot replace or remove a file while anyone has it open."""
    if os.name != "nt":
        return action()
    deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_READERS
    while True:
        try:
            return action()
        except PermissionError as error:
            if time.monotonic() > deadline:
                cause = "It is open in another program, or read-only. Close it and try again"
                raise PermissionError(error.errno, cause, path) from None
            time.sleep(0.02)


def version(path: str) -> str:
    """Return a mark that starts with the file's size and changes with it; "" if it is missing."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ino}"


def modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0.0


def locked(path: str, patience: float) -> IO[bytes]:
    """Take a lock, which holds until the returned file is closed or the process dies."""
    file = open_regular(path, "ab")
    deadline = time.monotonic() + patience
    while not _try_lock(file):
        if time.monotonic() > deadline:
            file.close()
            raise RecallError("Another Recall process is still writing. Try again in a moment.")
        time.sleep(0.005)
    return file


def _try_lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
