"""Reading files as people save them, and writing them so that a kill leaves them whole."""

from __future__ import annotations

import codecs
import io
import os
import stat
import sys
import time
from collections.abc import Iterable
from typing import IO

from recall_memory.base.errors import RecallError

DRAFT_SUFFIX = ".tmp"
_SNIFFED_BYTES = 4096
_NO_LINKS = getattr(os, "O_NOFOLLOW", 0)
_NO_WAITING = getattr(os, "O_NONBLOCK", 0)  # Opening a FIFO would hang.


def open_regular(
    path: str, mode: str = "rb", *, follow: bool = False, buffer: int = -1
) -> IO[bytes]:
    """Open an ordinary file, and nothing else. A new one is private to the user."""

    def opener(name: str, flags: int) -> int:
        return os.open(name, flags | _NO_WAITING | (0 if follow else _NO_LINKS), 0o600)

    require_regular(path, follow=follow)
    return open(path, mode, buffer, opener=opener)


def require_regular(path: str, *, follow: bool = False) -> None:
    try:
        mode = os.stat(path, follow_symlinks=follow).st_mode
    except FileNotFoundError:
        return
    if not stat.S_ISREG(mode):
        raise RecallError(f"{path} is a link, a folder or a special file. Move it away.")


def read_text(path: str, limit: int, *, follow: bool = False) -> str:
    """The file's text with LF line ends, or "" if there is no such file."""
    return _with_lf(decode(read_bytes(path, limit, follow=follow)))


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
    try:
        return data.decode(_wide_encoding(data) or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError:
        return data.decode(_wide_encoding(data) or _narrow_encoding(data), "replace")


def as_utf8(file: IO[bytes]) -> IO[bytes]:
    """`file` itself, or a copy in memory if an editor saved it as UTF-16 or with bare CRs."""
    start = file.read(_SNIFFED_BYTES)
    file.seek(0)
    if not _wide_encoding(start) and (b"\n" in start or b"\r" not in start[:-1]):
        return file
    with file:
        return io.BytesIO(_with_lf(decode(file.read())).encode())


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _wide_encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    zeros = "".join("x" if byte else "0" for byte in data[:4])
    return {"x0x0": "utf-16-le", "0x0x": "utf-16-be"}.get(zeros, "")


def _narrow_encoding(data: bytes) -> str:
    """Damaged UTF-8 still has some valid sequences; Windows' old encoding has none."""
    return "cp1252" if data.decode("utf-8", "ignore").isascii() else "utf-8-sig"


def replace(path: str, chunks: Iterable[bytes]) -> None:
    """Write a draft and rename it into place."""
    require_regular(path)
    draft = f"{path}.{os.urandom(4).hex()}{DRAFT_SUFFIX}"
    try:
        with open_regular(draft, "xb") as file:
            file.writelines(chunks)
        os.replace(draft, path)
    finally:
        remove(draft)


def append(path: str, data: bytes) -> None:
    """Add all of `data` or, when the disk fills, none of it."""
    with open_regular(path, "ab") as file:
        size, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[os.write(file.fileno(), rest) :]
        except OSError:
            file.truncate(size)
            raise


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def version(path: str) -> str:
    """Changes whenever the file does, and starts with its size; "" if there is no such file."""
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
    """A file that holds the lock until it is closed. The system frees a dead holder's lock."""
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
