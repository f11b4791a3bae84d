"""A project in a throwaway home, and Recall run on it as users and harnesses run it."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from recall_memory.base.project import Project
from recall_memory.history.log import Log
from support.transcript import Transcript

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = ROOT / "scripts"


class World:
    def __init__(self, home, name="my project"):
        self.home, self.root = home, home / name
        self.store = self.root / ".recall"
        self.root.mkdir(parents=True, exist_ok=True)
        self.env = {**os.environ, "HOME": str(home), "USERPROFILE": str(home)}

    @property
    def project(self):
        return Project(str(self.root))

    def session(self, session=None, *, folder=None, **options):
        return Transcript(self.home, folder or self.root, session, **options)

    def configure(self, **settings):
        (self.root / "recall.config.json").write_text(json.dumps(settings))

    def configure_user(self, **settings):
        path = self.home / ".config/recall/config.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def payload(self, event, transcript, **fields):
        return {
            "hook_event_name": event,
            "session_id": transcript.session,
            "transcript_path": str(transcript.path),
            "cwd": str(transcript.folder),
            **fields,
        }

    def hook(self, event, transcript, *, env=None, **fields):
        """What the hook printed: parsed if it is JSON, and {} if it is nothing."""
        own_scripts = {"SessionStart": "session_start.py", "PostToolUse": "after_command.py"}
        script = own_scripts.get(event, "capture.py")
        done = subprocess.run(
            [sys.executable, SCRIPTS / script],
            input=json.dumps(self.payload(event, transcript, **fields)),
            cwd=transcript.folder,
            env={**self.env, "CLAUDE_PROJECT_DIR": str(transcript.folder), **(env or {})},
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout.startswith("{") else done.stdout or {}

    def start(self, transcript=None, source="startup", **options):
        """What the model is given at a session's start, and what the user is shown."""
        answer = self.hook("SessionStart", transcript or self.session(), source=source, **options)
        context = answer.get("hookSpecificOutput", {}).get("additionalContext", "")
        return context, answer.get("systemMessage", "")

    def recall(self, *args, status=0, cwd=None):
        done = subprocess.run(
            [sys.executable, SCRIPTS / "recall.py", *map(str, args)],
            cwd=cwd or self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done.stdout + done.stderr if status else done.stdout

    def git(self, *args, cwd=None):
        if not shutil.which("git"):
            pytest.skip("needs git")
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-c", "init.defaultBranch=main", *map(str, args)]
        return subprocess.check_output(command, cwd=cwd or self.root, env=self.env, text=True)

    def init_git(self):
        self.git("init", "-q")
        self.git("commit", "-q", "--allow-empty", "-m", "Start")

    def worktree(self, branch):
        self.init_git()
        self.git("worktree", "add", "-q", "-b", branch, self.home / branch)
        return self.home / branch

    def logged(self, *turns, **options):
        """A session with these (prompt, reply) turns, each followed by its Stop."""
        session = self.session(**options)
        for prompt, reply in turns:
            self.hook("Stop", session.turn(prompt, reply))
        return session

    def turns(self):
        return Log(self.project.store, read_only=True).all_turns()

    def said(self):
        """Every logged prompt and reply, in order."""
        return [event.text for turn in self.turns() for event in turn.of("prompt", "reply")]

    def stored_bytes(self):
        """All that Recall keeps for the project, backups unpacked."""
        paths = (path for path in self.store.rglob("*") if path.is_file())
        return b"\n".join(
            gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            for path in paths
        )
