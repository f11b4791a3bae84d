"""A throwaway machine on which Recall is run from outside, as users and harnesses run it.

Nothing here imports the package, so the same tests run against any checkout. `RECALL_CHECKOUT`
names one other than this.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import time
import uuid
from datetime import datetime, timezone
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
CHECKOUT = Path(os.environ.get("RECALL_CHECKOUT", REPOSITORY)).resolve()
SCRIPTS = CHECKOUT / "scripts"


class Machine:
    """A home folder with one project. Its PATH is empty, so no installed harness is ever run."""

    def __init__(self, home):
        self.home = home.resolve()
        self.project = self.home / "shop"
        self.store = self.project / ".recall"
        self.key = self.home / ".local/state/recall/key"
        self.transcripts = (
            self.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.project))
        )
        self.project.mkdir(parents=True)
        self.transcripts.mkdir(parents=True)
        self.env = {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "PATH": str(self.home / "bin"),
        }
        for name in ("SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR", "TEMP"):
            if name in os.environ:
                self.env[name] = os.environ[name]

    def run(self, *command, stdin="", cwd=None):
        return subprocess.run(
            [str(word) for word in command],
            input=stdin,
            cwd=cwd or self.project,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def script(self, name, *arguments, **options):
        """Run an entry script with the flags that the hooks use, and return the process."""
        return self.run(sys.executable, "-E", "-S", SCRIPTS / name, *arguments, **options)

    def recall(self, *arguments, **options):
        """Run a command that must succeed, and return what it printed."""
        return output_of(self.script("recall.py", *arguments, **options))

    def json(self, *arguments):
        return json.loads(self.recall(*arguments, "--json"))

    def hook(self, event, session, **fields):
        """Send Claude Code's payload for an event, and return what the hook printed."""
        payload = {
            "hook_event_name": event,
            "session_id": session.id,
            "transcript_path": str(session.path),
            "cwd": str(self.project),
            **fields,
        }
        name = "session_start.py" if event == "SessionStart" else "capture.py"
        return output_of(self.script(name, stdin=json.dumps(payload)))

    def start(self, session, source="startup"):
        """Return the text that the model is given at a session's start."""
        answer = json.loads(self.hook("SessionStart", session, source=source) or "{}")
        return answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def mcp(self, requests, server=None):
        """Send (method, params) pairs to one MCP server, and return their results in order."""
        server = server or [sys.executable, "-E", SCRIPTS / "recall.py", "mcp"]
        hello = {
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        }
        messages = [
            {"id": "hello", "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
        ]
        for number, (method, params) in enumerate(requests):
            messages.append({"id": number, "method": method, "params": params})
        lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        answers = map(json.loads, output_of(self.run(*server, stdin=lines)).splitlines())
        by_id = {answer.get("id"): answer for answer in answers}
        return [by_id[number]["result"] for number in range(len(requests))]

    def configure(self, **settings):
        (self.project / "recall.config.json").write_text(json.dumps(settings))

    def configure_user(self, **settings):
        path = self.home / ".config/recall/config.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def session(self, session_id=None):
        return Session(self, session_id or str(uuid.uuid4()))

    def logged_text(self):
        return json.dumps(self.json("log", "--limit", 1000))

    def stored_text(self):
        """Return every file of the store as one text, with the backups unpacked."""
        contents = []
        for path in self.store.rglob("*"):
            if path.suffix == ".gz":
                contents.append(gzip.decompress(path.read_bytes()))
            elif path.is_file():
                contents.append(path.read_bytes())
        return b"\n".join(contents).decode("utf-8", "replace")


class Session:
    """Writes a transcript as Claude Code does, or goes on with one that exists."""

    def __init__(self, machine, session_id):
        self.id = session_id
        self.folder = machine.project
        self.path = machine.transcripts / f"{session_id}.jsonl"
        self.last_record = None
        if self.path.exists():
            self.last_record = json.loads(self.path.read_bytes().splitlines()[-1])["uuid"]

    def prompt(self, text):
        return self._message("user", text, promptId=str(uuid.uuid4()))

    def reply(self, text):
        return self._message("assistant", [{"type": "text", "text": text}])

    def think(self, text):
        return self._message("assistant", [{"type": "thinking", "thinking": text}])

    def edit(self, name):
        return self._tool("Edit", {"file_path": str(self.folder / name)}, "Updated.", failed=False)

    def run(self, command, output, *, failed=False):
        return self._tool("Bash", {"command": command}, output, failed=failed)

    def compact(self, summary):
        self._record(
            type="system",
            subtype="compact_boundary",
            parentUuid=None,
            logicalParentUuid=self.last_record,
        )
        return self._message("user", summary, isCompactSummary=True)

    def _tool(self, name, arguments, output, *, failed):
        call = f"toolu_{uuid.uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": name, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        self._message("assistant", [use])
        return self._message("user", [result])

    def _message(self, role, content, **fields):
        return self._record(type=role, message={"role": role, "content": content}, **fields)

    def _record(self, **fields):
        time.sleep(0.002)  # Turns are ordered by their times, which count milliseconds.
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        record = {
            "parentUuid": self.last_record,
            "isSidechain": False,
            "uuid": str(uuid.uuid4()),
            "timestamp": now.replace("+00:00", "Z"),
            "entrypoint": "cli",
            "cwd": str(self.folder),
            "sessionId": self.id,
            "gitBranch": "main",
            **fields,
        }
        self.last_record = record["uuid"]
        with self.path.open("ab") as file:
            file.write(json.dumps(record).encode() + b"\n")
        return self


def output_of(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def fenced_blocks(text):
    """Return the contents of each block that Recall fenced for a model."""
    return [body for _, body in re.findall(r"<(recall-[\w-]+)>\n(.*?)\n</\1>", text, re.S)]
