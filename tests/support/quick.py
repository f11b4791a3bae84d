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

    def kept_files(self):
        """Each file of the project's stores and the user's own folders, unpacked, in lower case."""
        folders = (self.root, self.home / ".local", self.home / ".config")
        paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
        return {
            path.relative_to(self.home).as_posix(): _unpacked(path).lower()
            for path in paths
            if ".git" not in path.parts
        }

    def kept_anywhere(self):
        return b"\n".join(self.kept_files().values())


def _unpacked(path):
    data = path.read_bytes()
    if path.suffix == ".sqlite3" and data:
        with closing(sqlite3.connect(path)) as db:
            blocks = db.execute("SELECT text FROM blocks").fetchall()
        return b"\n".join([data, *(zlib.decompress(block) for (block,) in blocks)])
    return gzip.decompress(data) if path.suffix == ".gz" else data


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
