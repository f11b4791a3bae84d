"""A CLI's terminal interface, in a tmux of its own."""

import shlex

from .sandbox import wait_until


class Terminal:
    def __init__(self, sandbox, *argv):
        self._sandbox = sandbox
        self._tmux("new-session", "-d", "-x", "120", "-y", "150", shlex.join(map(str, argv)))

    def screen(self):
        return self._tmux("capture-pane", "-p", "-J")

    def wait_for(self, text):
        """Return the screen, once it shows the text."""
        try:
            return wait_until(lambda: text in (screen := self.screen()) and screen, 60)
        except TimeoutError:
            raise TimeoutError(f"no {text!r} in:\n{self.screen().strip()}") from None

    def type(self, line):
        self._tmux("send-keys", "-l", line)
        self.wait_for(line)
        self._tmux("send-keys", "Enter")

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        self._tmux("kill-server")

    def _tmux(self, *args):
        return self._sandbox.run(
            "tmux", "-u", "-S", self._sandbox.bin / "tmux.socket", *args
        ).stdout
