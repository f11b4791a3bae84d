"""Runs a generator in a second process, so that reading and indexing use a core each."""

import multiprocessing
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


def ahead(items: Iterator[T]) -> Generator[T, None, None]:
    """Yields the same items, none of which may be None. It forks only where that is safe."""
    if sys.platform == "win32" or threading.active_count() > 1:
        yield from items
        return
    receiving, sending = multiprocessing.Pipe(duplex=False)

    def send() -> None:
        receiving.close()
        with suppress(BrokenPipeError, KeyboardInterrupt):  # The parent is stopping.
            for item in items:
                sending.send(item)
            sending.send(None)

    child = multiprocessing.get_context("fork").Process(target=send)
    child.start()
    sending.close()
    try:
        yield from iter(receiving.recv, None)
    except EOFError:
        raise ChildProcessError("the process that read the transcripts was killed") from None
    finally:
        child.kill()
        child.join()
        receiving.close()
