"""Runs a user's regular expression, and gives up on one that would never finish.

No thread can stop `re`, and Windows has no alarm signal, so the matching is done by this file
run as a second process, which ends itself when its time is up.
"""

from __future__ import annotations

import faulthandler
import json
import re
import subprocess  # nosec B404
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Optional

PATIENCE_SECONDS = 4.0
_CHARS_PER_EXTRA_SECOND = 2_000_000

Spans = list[Optional[tuple[int, int]]]
Matcher = Callable[[Sequence[str]], Spans]


@contextmanager
def matcher(pattern: str) -> Iterator[Matcher]:
    """Yield a function that finds the first match in each text, or raises `TimeoutError`."""
    command = [sys.executable, "-I", "-S", __file__, str(PATIENCE_SECONDS)]
    worker = subprocess.Popen(  # nosec B603
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

    def first_matches(texts: Sequence[str]) -> Spans:
        if worker.stdin and worker.stdout:
            worker.stdin.write(json.dumps([pattern, texts]).encode() + b"\n")
            worker.stdin.flush()
            if answer := worker.stdout.readline():
                return [span and tuple(span) for span in json.loads(answer)]
        raise TimeoutError

    try:
        yield first_matches
    finally:
        worker.kill()
        with suppress(OSError):
            worker.communicate()


def _serve(seconds_left: float) -> None:
    for request in sys.stdin:
        pattern, texts = json.loads(request)
        seconds_left += sum(map(len, texts)) / _CHARS_PER_EXTRA_SECOND
        began = time.monotonic()
        faulthandler.dump_traceback_later(max(seconds_left, 0.001), exit=True)
        matches = [re.search(pattern, text, re.MULTILINE) for text in texts]
        faulthandler.cancel_dump_traceback_later()
        seconds_left -= time.monotonic() - began
        print(json.dumps([match and match.span() for match in matches]), flush=True)


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
