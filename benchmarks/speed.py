"""Time Recall's hooks and `save` as whole processes, against a bare interpreter.

    python3 benchmarks/speed.py [--sessions 30 300 3000] [--runs 15]
    python3 benchmarks/speed.py --large

Prints a Markdown table for docs/performance.md, which gives the method. Everything happens in a
temporary home, with the default settings and a bare virtual environment. Needs `sh` and git.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import search_corpus
from speed_sessions import Session

ROOT = Path(__file__).resolve().parents[1]
PLUGIN_FOLDERS = (".claude-plugin", "commands", "hooks", "scripts")
HOOKS = json.loads((ROOT / "hooks/hooks.json").read_text("utf-8"))["hooks"]
SECONDS_BETWEEN_SESSIONS = 3 * 3600
RUNS_WITH_FILES_MISSING = 3


class Timing(NamedTuple):
    """The seconds that some work took, and those of the bare interpreter that ran just after."""

    work: float
    bare: float


class Row(NamedTuple):
    """A row of the table. It gives the median ratio, or else the slowest run in seconds."""

    title: str
    limit: str = ""
    in_seconds: bool = False

    def cell(self, timings):
        if not timings:
            return "not run"
        if self.in_seconds:
            return f"{max(timing.work for timing in timings):.2f} s"
        return f"{statistics.median(timing.work / timing.bare for timing in timings):.1f}"


START = Row("A start, just after the previous session ended", "4")
PROMPT = Row("A prompt", "4")
PASSED = Row("After a command that passed", "2")
FAILED = Row("After a command that failed", "4")
STOP = Row("Stop, with one new turn", "2")
SAVE = Row("`save`, with one new turn", "12")
END = Row("SessionEnd", "1.5 s", in_seconds=True)
END_WITHOUT_CHECKPOINT = Row("SessionEnd, with the checkpoint missing", "1.5 s", in_seconds=True)
START_WITHOUT_LOCAL = Row("A start, with all of `.local/` missing", in_seconds=True)
ROWS = (START, PROMPT, PASSED, FAILED, STOP, SAVE, END, END_WITHOUT_CHECKPOINT, START_WITHOUT_LOCAL)


class Bench:
    """A git project in a temporary home, which is used as Claude Code would use it."""

    def __init__(self, home, library, sessions_to_come):
        self.library = library
        self.project = home / "project"
        self.store = self.project / ".recall"
        self.transcripts = (
            home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.project))
        )
        self.project.mkdir()
        self.transcripts.mkdir(parents=True)
        # A writable copy and an environment of our own let Python cache bytecode, as for a user.
        self.plugin = home / "plugin"
        for folder in PLUGIN_FOLDERS:
            shutil.copytree(ROOT / folder, self.plugin / folder)
        venv.create(home / "venv", symlinks=True)
        self.environment = {
            "HOME": str(home),
            "PATH": f"{home}/venv/bin:{os.defpath}",
            "CLAUDE_PLUGIN_ROOT": str(self.plugin),
            "CLAUDE_PROJECT_DIR": str(self.project),
        }
        identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com")
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", *identity, "commit", "-q", "--allow-empty", "-m", "Start")
        self.began = int(time.time()) - (sessions_to_come + 1) * SECONDS_BETWEEN_SESSIONS
        self.session_count = 0
        self.timings = defaultdict(list)

    def new_session(self):
        self.session_count += 1
        seconds = self.began + self.session_count * SECONDS_BETWEEN_SESSIONS
        return Session(self.library, self.project, self.transcripts, self.session_count, seconds)

    def run(self, *command, stdin=""):
        """Runs a command in the project, and returns what it printed."""
        options = {"cwd": self.project, "env": self.environment, "encoding": "utf-8"}
        done = subprocess.run(command, input=stdin, capture_output=True, **options)
        require(done.returncode == 0, f"{command} failed: {done.stderr}")
        return done.stdout

    def recall(self, *arguments):
        return self.run("python3", self.plugin / "scripts/recall.py", *arguments)

    def hook(self, event, session, **fields):
        """Runs what hooks.json registers for an event, and returns what that printed."""
        payload = {
            "hook_event_name": event,
            "session_id": session.id,
            "transcript_path": str(session.transcript),
            "cwd": str(self.project),
        }
        stdin = json.dumps(payload | fields)
        commands = hook_commands(event, fields.get("tool_name"))
        return "".join(self.run("sh", "-c", command, stdin=stdin) for command in commands)

    @contextmanager
    def timed(self, row):
        """Times its block for a row, and then a bare interpreter."""
        started = time.perf_counter()
        yield
        finished = time.perf_counter()
        self.run("python3", "-c", "import json")
        self.timings[row].append(Timing(finished - started, time.perf_counter() - finished))

    def log_size(self):
        return (self.store / "history.md").stat().st_size


def hook_commands(event, tool=None):
    """Returns the commands that run on every such event, which leaves out those with an `if`."""
    commands = []
    for group in HOOKS.get(event, ()):
        if tool is None or re.search(group.get("matcher", ""), tool):
            commands += [hook["command"] for hook in group["hooks"] if "if" not in hook]
    return commands


def start(bench, row):
    session = bench.new_session()
    with bench.timed(row):
        output = bench.hook("SessionStart", session, source="startup")
    require("additionalContext" in output, f"The start gave no digest: {output}")
    return session


def end(bench, session, row):
    with bench.timed(row):
        bench.hook("SessionEnd", session, reason="prompt_input_exit")


def after_commands(bench, session):
    """Times the hooks that follow a shell command, if there are any."""
    call = {"tool_name": "Bash", "tool_input": {"command": session.check_command()}}
    if hook_commands("PostToolUse", "Bash"):
        response = {"stdout": "12 passed in 0.41s", "stderr": "", "interrupted": False}
        with bench.timed(PASSED):
            bench.hook("PostToolUse", session, tool_response=response, **call)
    if hook_commands("PostToolUseFailure", "Bash"):
        error = session.failure()
        with bench.timed(FAILED):
            bench.hook("PostToolUseFailure", session, error=error, **call)


def live_session(bench):
    """Takes one session from its start to its end, and times the hooks of its last turn."""
    session = start(bench, START)
    session.add_turns()
    bench.hook("Stop", session)
    prompt = session.prompt()
    with bench.timed(PROMPT):
        bench.hook("UserPromptSubmit", session, prompt=prompt)
    after_commands(bench, session)
    session.add_turn(prompt)
    size = bench.log_size()
    with bench.timed(STOP):
        bench.hook("Stop", session)
    require(bench.log_size() > size, "Stop logged nothing.")
    end(bench, session, END)


def sessions_with_files_missing(bench):
    shutil.rmtree(bench.store / ".local")
    session = start(bench, START_WITHOUT_LOCAL)
    session.add_turns()
    bench.hook("Stop", session)
    checkpoints = list(bench.store.glob(".local/checkpoint*.json"))
    for path in checkpoints:
        path.unlink()
    if checkpoints:
        session.add_turns(1)
        end(bench, session, END_WITHOUT_CHECKPOINT)


def saves(bench, runs):
    session = bench.new_session()
    session.add_turns()
    bench.recall("save")
    for _ in range(runs):
        session.add_turns(1)
        with bench.timed(SAVE):
            output = bench.recall("save")
        require("Saved" in output, "`save` wrote no digest.")


def measure(library, sessions, runs):
    """Returns each row's timings, with `sessions` sessions behind the middle run."""
    imported = max(1, sessions - runs // 2 - 1)
    with new_bench(library, imported + runs + RUNS_WITH_FILES_MISSING + 2) as bench:
        started = time.perf_counter()
        for _ in range(imported):
            bench.new_session().add_turns()
        bench.recall("import")
        built = f"{bench.log_size() / 1e6:.1f} MB of log in {time.perf_counter() - started:.0f} s"
        print(f"{sessions:,} sessions: built {built}.", file=sys.stderr)
        live_session(bench)  # This one fills the bytecode cache.
        bench.timings.clear()
        for _ in range(runs):
            live_session(bench)
        for _ in range(RUNS_WITH_FILES_MISSING):
            sessions_with_files_missing(bench)
        saves(bench, runs)  # These come last, so that no start finds a saved digest.
        return bench.timings


def hooks_table(library, sizes, runs):
    columns = [measure(library, size, runs) for size in sizes]
    rows = [[row.title, row.limit, *(row.cell(column[row]) for column in columns)] for row in ROWS]
    bare = [statistics.median(timing.bare for timing in column[START]) for column in columns]
    rows.append(["The bare interpreter", "", *(f"{seconds * 1000:.0f} ms" for seconds in bare)])
    print_table(["Work", "Limit", *(f"{size:,} sessions" for size in sizes)], rows)


def add_long_line(session, size):
    """Adds a prompt of one line that is slow to redact."""
    piece = "token = <system-x a@b://c: "
    session.add_turn(piece * (size // len(piece)))


def large_inputs_table(library):
    cases = (
        ("Stop, by new turns in a transcript", "Stop", Session.add_turns, 100),
        ("PreCompact, by turns in a session", "PreCompact", Session.add_turns, 100),
        ("Stop, by bytes in one line", "Stop", add_long_line, 1_000_000),
    )
    rows = []
    for title, event, fill, size in cases:
        row = Row(title, in_seconds=True)
        with new_bench(library, 3) as bench:
            for amount in (1, size, size * 10):
                session = bench.new_session()
                fill(session, amount)
                with bench.timed(row):
                    bench.hook(event, session)
        _, smaller, larger = bench.timings[row]  # The first run fills the bytecode cache.
        rows.append([title, f"{size:,}", row.cell([smaller]), row.cell([larger])])
    print_table(["Work", "Size", "At that size", "At ten times that"], rows)


@contextmanager
def new_bench(library, sessions_to_come):
    with tempfile.TemporaryDirectory() as home:
        yield Bench(Path(home).resolve(), library, sessions_to_come)


def print_table(header, rows):
    print(f"| {' | '.join(header)} |")
    print("|---" * len(header) + "|")
    for row in rows:
        print(f"| {' | '.join(row)} |")


def require(condition, complaint):
    """Stops the run, since a hook fails open and one that did nothing would look fast."""
    if not condition:
        sys.exit(complaint)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument(
        "--sessions", type=int, nargs="+", default=[30, 300, 3000], help="sizes of the history"
    )
    parser.add_argument("--runs", type=int, default=15, help="runs behind each ratio")
    parser.add_argument("--large", action="store_true", help="time very large inputs instead")
    args = parser.parse_args()
    if min(args.runs, *args.sessions) < 1:
        parser.error("--sessions and --runs must be at least 1.")
    library = search_corpus.Library()
    if args.large:
        large_inputs_table(library)
    else:
        hooks_table(library, args.sessions, args.runs)


if __name__ == "__main__":
    main()
