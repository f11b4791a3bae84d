"""A long-running CLI that is spoken to line by line."""

import json
import queue
import subprocess
import threading

from .sandbox import TIMEOUT


class Process:
    def __init__(self, argv, cwd, env):
        self.process = subprocess.Popen(
            argv, cwd=cwd, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self._lines = queue.Queue()
        threading.Thread(target=self._pump, daemon=True).start()

    def write(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def read_line(self):
        try:
            line = self._lines.get(timeout=TIMEOUT)
        except queue.Empty:
            raise TimeoutError(f"{self.process.args} was silent for {TIMEOUT} s") from None
        if line is None:
            raise RuntimeError(f"{self.process.args} exited with {self.process.wait()}")
        return line

    def close(self):
        """End the process as a user would, so that its end-of-session hooks run."""
        self.process.stdin.close()
        try:
            self.process.wait(TIMEOUT)
        finally:
            self.kill()

    def kill(self):
        """End the process as a crash would: no hook runs."""
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self.close()

    def _pump(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)
