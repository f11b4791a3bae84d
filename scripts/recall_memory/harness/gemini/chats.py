"""Where Gemini keeps its sessions: `tmp/PROJECT/chats/`, and subagents in a folder below that."""

import os
from glob import escape, glob

from recall_memory.base import files, user
from recall_memory.base.errors import RecallError
from recall_memory.base.store import SMALL_FILE
from recall_memory.harness import jsonl
from recall_memory.harness.gemini import records
from recall_memory.harness.jsonl import text_at
from recall_memory.harness.protocol import Json

NAME = "gemini"
CHATS = "chats"
_HEADER_FIELDS = ("sessionId", "projectHash", "startTime")


def home() -> str:
    return os.path.abspath(
        os.path.join(os.environ.get("GEMINI_CLI_HOME") or user.home(), ".gemini")
    )


def folders() -> list[str]:
    return sorted(glob(os.path.join(escape(home()), "tmp", "*", CHATS)))


def transcripts(chats: str) -> list[str]:
    """Gemini copies a session in its older format to the newer one when it is resumed."""
    paths = {*_matching(chats, "session-*.json*"), *_matching(chats, "*", "*.jsonl")}
    return sorted(p for p in paths if p.endswith((".json", ".jsonl")) and f"{p}l" not in paths)


def project_of(chats: str) -> str:
    try:
        marker = os.path.join(os.path.dirname(chats), ".project_root")
        return files.read_text(marker, SMALL_FILE, follow=True).strip()
    except (OSError, RecallError):
        return ""


def folder_of(path: str) -> str:
    """Return the `chats` folder that holds a session's or a subagent's transcript."""
    folder = os.path.dirname(path)
    return folder if os.path.basename(folder) == CHATS else os.path.dirname(folder)


def header(path: str) -> Json:
    """Return what a transcript's first record says of its session, or {} for any other file."""
    try:
        first = records.whole(path) if records.is_older(path) else jsonl.record_at(path, 0)
    except (OSError, RecallError):
        return {}
    return first if all(text_at(first, field) for field in _HEADER_FIELDS) else {}


def of_session(chats: str, session: str) -> str:
    """Return a session's transcript, or "". A resume makes a later one, which stays empty."""
    paths = _matching(chats, f"session-*-{escape(session[:8])}.jsonl")
    headers = {path: header(path) for path in paths}
    own = [path for path in paths if headers[path].get("sessionId") == session]
    return min(own, key=lambda path: text_at(headers[path], "startTime"), default="")


def of_subagent(path: str, session: str, agent: str) -> str:
    names = (os.path.basename(session), f"{os.path.basename(agent)}.jsonl")
    return os.path.join(folder_of(path), *names)


def _matching(folder: str, *pattern: str) -> list[str]:
    return glob(os.path.join(escape(folder), *pattern))
