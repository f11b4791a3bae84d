"""The throwaway home and git project that the harnesses of one test share."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TIMEOUT = 120
NODE_MODULES = Path(__file__).resolve().parents[1] / "node_modules"
BINARIES = {
    "claude": "@anthropic-ai/claude-code-linux-*/claude",
    "claude-oldest": "claude-code-oldest-*/claude",
    "codex": "@openai/codex-linux-*/vendor/*/bin/codex",
    "copilot": "@github/copilot-linux-*/copilot",
    "gemini": "@google/gemini-cli/bundle/gemini.js",
    "opencode": "opencode-linux-*/bin/opencode",
    "opencode2": "@opencode/cli-linux-*/bin/opencode",
}
# Some kernels put these unconfigured devices in every new network namespace.
FALLBACK_TUNNELS = {
    "erspan0", "gre0", "gretap0", "ip6_vti0", "ip6gre0", "ip6tnl0", "ip_vti0", "sit0", "tunl0",
}  # fmt: skip


def is_sealed():
    """Whether loopback is this process's only network."""
    if sys.platform != "linux":
        return False
    return {name for _, name in socket.if_nameindex()} <= {"lo", *FALLBACK_TUNNELS}


def pinned_binary(name):
    """The program that package.json pins, or None if it is not installed."""
    # The plain build's path is the shortest; variants add a suffix such as "-musl".
    return min(NODE_MODULES.glob(BINARIES[name]), key=lambda path: len(str(path)), default=None)


def wait_until(condition, timeout=30):
    """Poll for the work of a background hook; return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still false after {timeout} s: {condition}")
        time.sleep(0.05)
    return value


class Sandbox:
    """`env` is the whole environment of everything started here."""

    def __init__(self, root):
        if not is_sealed():
            raise RuntimeError("the network is reachable; start the tests with tests/e2e/run")
        self.home = root / "home"
        self.project = self.home / "my project"
        self.bin = root / "bin"
        for folder in (self.project, self.bin, root / "tmp"):
            folder.mkdir(parents=True)
        # Resolved, so that hooks run outside the tests' virtual environment, as a user's do.
        (self.bin / "python3").symlink_to(Path(sys.executable).resolve())
        self.env = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "LANG": "C.UTF-8",
        }
        self.git("config", "--global", "user.name", "Dev")
        self.git("config", "--global", "user.email", "dev@example.com")
        self.git("init", "--initial-branch=main")
        self.git("commit", "--allow-empty", "--message=Start the project")

    def run(self, *argv, check=True, cwd=None, stdin=""):
        """Run a command in the project and return its CompletedProcess."""
        # Stdout goes to a file because OpenCode can exit before a pipe has drained.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as stdout:
            result = subprocess.run(
                [os.fspath(arg) for arg in argv],
                cwd=cwd or self.project,
                env=self.env,
                input=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                timeout=TIMEOUT,
            )
            stdout.seek(0)
            result.stdout = stdout.read()
        if check and result.returncode:
            output = result.stdout + result.stderr
            raise RuntimeError(f"{result.args} exited with {result.returncode}:\n{output}")
        return result

    def git(self, *args):
        return self.run("git", *args).stdout
