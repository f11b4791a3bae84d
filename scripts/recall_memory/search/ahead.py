"""Running a generator in a second process, so that reading and indexing use a core each."""

import os

# Used only between this process and its own fork.
import pickle  # nosec B403
import signal
import sys
import threading
from collections.abc import Generator, Iterator
from typing import TypeVar

T = TypeVar("T")
_PIPE_BYTES = 1 << 20


def ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """The same items. Where there is no safe fork they are made in this process."""
    if sys.platform == "win32" or threading.active_count() > 1 or (os.cpu_count() or 1) < 2:
        yield from items
        return
    receiving, sending = os.pipe()
    _widen(sending)
    try:
        child = os.fork()
    except OSError:
        child = -1
    if child == 0:
        os.close(receiving)
        _send(items, sending)
    os.close(sending)
    with open(receiving, "rb") as pipe:
        if child < 0:
            yield from items
            return
        try:
            while (message := pickle.load(pipe)) is not None:  # nosec B301
                if isinstance(message, Exception):
                    raise message
                yield message[0]
        except (EOFError, pickle.UnpicklingError):
            raise ChildProcessError("the process that read the transcripts was killed") from None
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _send(items: Iterator[T], descriptor: int) -> None:
    try:
        with open(descriptor, "wb") as pipe:
            try:
                for item in items:
                    pickle.dump((item,), pipe)
                    pipe.flush()
                pickle.dump(None, pipe)
            except Exception as error:
                pickle.dump(error, pipe)
    finally:
        os._exit(0)  # The parent's open files and transaction are not the child's to close.


def _widen(pipe: int) -> None:
    """A pipe that holds several turns evens out the long and the short ones."""
    if sys.platform == "linux":
        import contextlib
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, getattr(fcntl, "F_SETPIPE_SZ", 1031), _PIPE_BYTES)
