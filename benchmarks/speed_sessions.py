"""Invented Claude Code sessions of a real size, for the speed benchmark.

The rates follow 69 published sessions, which average 5.6 turns, 86 tool calls, 35 shell commands,
5 failed calls, 3 commits and 9,400 characters of replies. The words come from Python's standard
library. Tool output is short, since the log keeps little of it.
"""

import math
import re

import search_corpus

RULES = (
    "Always run the {0} tests before you change {1}.",
    "Never call {0} from {1}.",
    "From now on, use {0} instead of {1}.",
)
DECISIONS = ("We'll use {0} for {1}.", "Let's go with {0} rather than {1}.")
REQUESTS = (
    "Fix {0} so that it no longer skips {1}.",
    "Add a test for {0}, and check that {1} still works.",
    "Why does {0} depend on {1}?",
    "Actually, move {0} next to {1}.",
    "Looks good. Commit it, then go on with {0}.",
)
CHECKS = ("pytest -q tests/{0}", "ruff check src/{0}", "mypy src/{0}", "make test")
ERRORS = ("AssertionError", "KeyError", "TypeError", "ImportError")


class Session(search_corpus.Session):
    """A session whose transcript is written a turn at a time."""

    def __init__(self, library, project, folder, seed, seconds):
        super().__init__(library, project, seed)
        self.seconds = seconds
        self.words = re.findall(r"\b[a-z]{5,}\b", self.prose(40, 40))
        self.transcript = folder / f"{self.id}.jsonl"
        self.branch = self.random.choice(["main", f"work-on-{self.word()}"])

    def add_turns(self, count=None):
        """Appends `count` turns to the transcript, or as many as a session tends to have."""
        for _ in range(count or self.amount(median=3, mean=5.6)):
            self.add_turn(self.prompt())

    def add_turn(self, prompt):
        self.record("user", {"role": "user", "content": prompt})
        for _ in range(self.amount(median=10, mean=16)):
            self.step()
        sentences = self.amount(median=8, mean=13)
        paragraphs = [self.prose(1, 3) for _ in range(math.ceil(sentences / 2))]
        self.assistant({"type": "text", "text": "\n\n".join(paragraphs)})
        with self.transcript.open("a", encoding="utf-8") as file:
            file.writelines(self.lines)
        self.lines = []

    def prompt(self):
        """Returns a request, which sometimes comes with a rule, a decision or pasted text."""
        parts = [self.filled(REQUESTS)]
        if self.random.random() < 0.16:
            parts.append(self.filled(RULES))
        if self.random.random() < 0.06:
            parts.append(self.filled(DECISIONS))
        if self.random.random() < 0.1:
            parts.append(self.prose(3, 80))
        return " ".join(parts)

    def step(self):
        if self.random.random() < 0.6:
            self.assistant({"type": "text", "text": self.prose(1, 1)})
        actions = (self.read_file, self.edit_file, self.look, self.check, self.commit)
        (action,) = self.random.choices(actions, weights=(39, 20, 23, 14, 4))
        action()

    def read_file(self):
        self.tool("Read", {"file_path": f"{self.project}/src/{self.file()}"}, self.prose(1, 2), {})

    def edit_file(self):
        path = f"{self.project}/src/{self.file()}"
        arguments = {"file_path": path, "old_string": self.word(), "new_string": self.word()}
        self.tool("Edit", arguments, f"{path} was updated.", {})

    def look(self):
        searches = [
            f"grep -n {self.word()} src/{self.file()} | head -20"
            for _ in range(self.amount(median=2, mean=5))
        ]
        self.shell(" && ".join(searches), self.prose(1, 2))

    def check(self):
        if self.random.random() < 0.6:
            self.shell(self.check_command(), "12 passed in 0.41s")
            return
        call = f"toolu_{self.random.randbytes(12).hex()}"
        arguments = {"command": self.check_command()}
        self.assistant({"type": "tool_use", "id": call, "name": "Bash", "input": arguments})
        result = {"type": "tool_result", "tool_use_id": call, "content": self.failure()}
        self.record("user", {"role": "user", "content": [result | {"is_error": True}]})

    def commit(self):
        subject = f"Make {self.word()} handle {self.word()}"
        command = f'git add -A && git commit -m "{subject}" -m "{self.prose(1, 4)}"'
        self.shell(command, f"[{self.branch} {self.random.randbytes(4).hex()}] {subject}")

    def check_command(self):
        return self.random.choice(CHECKS).format(self.file())

    def failure(self):
        test = f"tests/{self.file()}::test_{self.word()}"
        error = f"{self.random.choice(ERRORS)}: {self.prose(1, 1)}"
        return f"Exit code 1\nFAILED {test} - {error}\n1 failed, 11 passed in 0.52s"

    def assistant(self, block):
        self.record("assistant", {"role": "assistant", "model": "a-model", "content": [block]})

    def record(self, kind, message, **fields):
        super().record(kind, message, gitBranch=self.branch, **fields)

    def filled(self, templates):
        return self.random.choice(templates).format(self.word(), self.word())

    def file(self):
        name, _ = self.random.choice(self.files)
        return name

    def word(self):
        return self.random.choice(self.words)

    def amount(self, median, mean):
        """Draws a count from a log-normal distribution, which has the long tail of real ones."""
        spread = math.sqrt(2 * math.log(mean / median))
        return max(1, round(self.random.lognormvariate(math.log(median), spread)))
