"""Search as the commands run it, without the cost of a process."""

import io
import json
import sqlite3
import zlib
from contextlib import closing

from recall_memory import cli
from recall_memory.base.project import Project
from recall_memory.cli.console import Console
from recall_memory.harness.protocol import Source
from recall_memory.history import capture


def run(world, *args, cwd=None):
    """The exit status, stdout and stderr."""
    out, err = io.StringIO(), io.StringIO()
    status = cli.run(list(map(str, args)), Console(out, err), str(cwd or world.root))
    return status, out.getvalue(), err.getvalue()


def listed(world, command, *args, cwd=None):
    status, out, err = run(world, command, "--json", *args, cwd=cwd)
    assert status == 0, err
    return json.loads(out)


def search(world, query, *flags, cwd=None):
    return listed(world, "search", *flags, "--", query, cwd=cwd)


def snippets(world, query, *flags, cwd=None):
    return [hit["snippet"] for hit in search(world, query, *flags, cwd=cwd)]


def log(transcript):
    """Do what a Stop hook does."""
    source = Source("claude", transcript.session, str(transcript.path))
    capture.catch_up(Project(str(transcript.folder)), source)
    return transcript


def index_file(world):
    (path,) = (world.store / ".local/index").glob("*.sqlite3")
    return path


def indexed_text(world):
    """All that the index file holds, its compressed text included."""

    with closing(sqlite3.connect(index_file(world))) as db:
        texts = [zlib.decompress(text) for (text,) in db.execute("SELECT text FROM blocks")]
    return b"\n".join([index_file(world).read_bytes(), *texts]).decode("utf-8", "replace")
