"""A world that runs Recall in this process, for tests of many steps or with a failing disk."""

import errno
import gzip
import io
import json
import sqlite3
import zlib
from contextlib import closing, contextmanager
from unittest import mock

from recall_memory import cli, hooks
from recall_memory.base import files
from recall_memory.cli.console import Console
from support.world import World


class QuickWorld(World):
    def hook(self, event, transcript, **fields):
        printed = hooks.respond(
            json.dumps(self.payload(event, transcript, **fields)).encode(), event
        )
        return json.loads(printed) if printed.startswith("{") else printed or {}

    def recall(self, *args, status=0):
        """With `status=None`, the command may fail."""
        out = io.StringIO()
        ended = cli.run(list(map(str, args)), Console(out, out), str(self.root))
        assert status in (None, ended), out.getvalue()
        assert "bug in Recall" not in out.getvalue()
        return out.getvalue()

    def clean(self):
        self.git("clean", "-xdfq", "-e", "recall.config.json")

    def move(self, name):
        self.root = self.root.rename(self.home / name)
        self.store = self.root / self.store.name

    def kept_anywhere(self):
        """The bytes of every store in the project and of the user's state folder, unpacked."""
        kept = []
        for path in (*self.root.rglob("*"), *(self.home / ".local").rglob("*")):
            if path.is_file() and ".git" not in path.parts:
                data = path.read_bytes()
                kept.append(gzip.decompress(data) if path.suffix == ".gz" else data)
                if path.suffix == ".sqlite3" and data:
                    with closing(sqlite3.connect(path)) as db:
                        kept += [
                            zlib.decompress(b) for (b,) in db.execute("SELECT text FROM blocks")
                        ]
        return b"\n".join(kept).lower()


@contextmanager
def disk_full_after(writes):
    """Let so many writes succeed, and fail the rest."""
    left = iter(range(writes))

    def limited(write):
        def attempt(path, content):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device", path)
            write(path, content)

        return attempt

    with mock.patch.multiple(files, replace=limited(files.replace), append=limited(files.append)):
        yield
