"""Claude Code transcripts of any size, for the search benchmark.

Synthetic ones take their code and prose from this Python's standard library, so the vocabulary is
a real one. About a quarter of their bytes is conversation text, as in real transcripts.
"""

import base64
import json
import random
import re
import sysconfig
import time
import uuid
from pathlib import Path

UUID = re.compile(rb"\b[0-9a-f]{8}(?=(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)")
SENTENCE = re.compile(r"[A-Z][a-z]+(?:[ ,]+[A-Za-z_'()]+){6,30}\.")


class Library:
    def __init__(self):
        top = Path(sysconfig.get_path("stdlib"))
        paths = sorted(p for p in top.rglob("*.py") if not {"site-packages", "test"} & {*p.parts})
        texts = {p.relative_to(top).as_posix(): p.read_text("utf-8", "replace") for p in paths}
        self.files = [(name, text.split("\n")) for name, text in texts.items() if len(text) > 8000]
        prose = {name: SENTENCE.findall(" ".join(text.split())) for name, text in texts.items()}
        self.prose = {name: sentences for name, sentences in prose.items() if len(sentences) > 5}
        self.files = [(name, lines) for name, lines in self.files if name in self.prose]


class Session:
    """Works on a handful of files: reads, edits, greps and tests them, and talks about them."""

    def __init__(self, library, project, seed):
        self.random = random.Random(seed)
        self.library, self.project = library, project
        self.files = self.random.sample(library.files, 6)
        self.id, self.last_id = self.new_id(), None
        self.seconds = 1_750_000_000 + seed * 20_000
        self.lines = []

    def text(self):
        for _ in range(self.random.randint(2, 24)):
            self.record("user", {"role": "user", "content": self.prose(1, 3)})
            for _ in range(int(self.random.expovariate(1 / 9))):
                self.step()
            self.assistant({"type": "text", "text": self.prose(2, 14)})
        return "".join(self.lines).encode()

    def step(self):
        if self.random.random() < 0.4:
            signature = base64.b64encode(self.random.randbytes(1200)).decode()
            thinking = self.prose(2, 20)
            self.assistant({"type": "thinking", "thinking": thinking, "signature": signature})
        if self.random.random() < 0.25:
            self.assistant({"type": "text", "text": self.prose(1, 2)})
        name, lines = self.random.choice(self.files)
        start = self.random.randrange(len(lines))
        action = self.random.choice([self.read, self.edit, self.grep, self.test])
        action(f"{self.project}/src/{name}", lines, start)

    def read(self, path, lines, start):
        shown = lines[start : start + self.random.randint(20, 160)]
        output = "\n".join(f"{number}\t{line}" for number, line in enumerate(shown, start))
        self.tool("Read", {"file_path": path}, output, {"file": {"content": "\n".join(shown)}})

    def edit(self, path, lines, start):
        old, new = "\n".join(lines[start : start + 8]), "\n".join(lines[start + 3 : start + 18])
        arguments = {"file_path": path, "old_string": old, "new_string": new}
        original = "\n".join(lines[:200])
        self.tool("Edit", arguments, f"{path} was updated.", {**arguments, "original": original})

    def grep(self, path, lines, start):
        word = max(re.findall(r"\w+", lines[start]), key=len, default="self")
        found = [f"{path}:{number}:{line}" for number, line in enumerate(lines) if word in line]
        self.shell(f"grep -rn {word} src", "\n".join(found[:30]))

    def test(self, path, lines, start):
        digest, seconds = self.random.randbytes(20).hex(), self.random.random() * 20
        trace = "\n".join(f"    {line}" for line in lines[start : start + 12])
        output = f"HEAD is at {digest}\n{trace}\nE   AssertionError: {self.prose(1, 1)}\n"
        self.shell(f"git log -1 && pytest -q {path}", f"{output}1 failed in {seconds:.2f}s")

    def shell(self, command, output):
        self.tool("Bash", {"command": command}, output, {"stdout": output, "stderr": ""})

    def tool(self, name, arguments, output, data):
        call = f"toolu_{self.random.randbytes(12).hex()}"
        self.assistant({"type": "tool_use", "id": call, "name": name, "input": arguments})
        result = {"type": "tool_result", "tool_use_id": call, "content": output}
        self.record("user", {"role": "user", "content": [result]}, toolUseResult=data)

    def assistant(self, block):
        kinds = ("input", "output", "cache_read_input", "cache_creation_input", "ephemeral_input")
        usage = {f"{kind}_tokens": self.random.randrange(90_000) for kind in kinds}
        message = {"id": f"msg_{self.random.randbytes(12).hex()}", "model": "a-model"}
        message |= {"type": "message", "role": "assistant", "content": [block], "usage": usage}
        self.record("assistant", message, requestId=f"req_{self.random.randbytes(12).hex()}")

    def record(self, kind, message, **fields):
        self.seconds += 5
        previous, self.last_id = self.last_id, self.new_id()
        record = {
            "parentUuid": previous,
            "isSidechain": False,
            "userType": "external",
            "entrypoint": "cli",
            "cwd": str(self.project),
            "sessionId": self.id,
            "version": "2.1.0",
            "gitBranch": "main",
            "type": kind,
            "message": message,
            "uuid": self.last_id,
            "timestamp": time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(self.seconds)),
        }
        self.lines.append(json.dumps(record | fields, separators=(",", ":")) + "\n")

    def prose(self, fewest, most):
        sentences = self.library.prose[self.random.choice(self.files)[0]]
        return " ".join(self.random.choices(sentences, k=self.random.randint(fewest, most)))

    def new_id(self):
        return str(uuid.UUID(int=self.random.getrandbits(128)))


def synthetic(project):
    """An endless supply of transcripts."""
    library = Library()
    for seed in range(10**9):
        yield Session(library, project, seed).text()


def replicas(folder, project):
    """The real transcripts in `folder`, again and again, each time with ids of their own."""
    originals = [_moved(path, project) for path in sorted(Path(folder).glob("*.jsonl"))]
    for copy in range(10**9):
        for text in originals:
            yield UUID.sub(lambda found, copy=copy: b"%08x" % (int(found[0], 16) ^ copy), text)


def exchanges(folder):
    """Each prompt that was typed in the real transcripts in `folder`, with its last reply."""
    found = []
    for path in sorted(Path(folder).glob("*.jsonl")):
        for record in map(json.loads, path.read_bytes().splitlines()):
            content = record.get("message", {}).get("content") or ""
            blocks = [{"text": content}] if isinstance(content, str) else content
            text = "\n".join(block["text"] for block in blocks if "text" in block)
            if not text or text.startswith(("<", "[")) or record.get("isMeta"):
                continue
            if record["type"] == "user":
                found.append([text, ""])
            elif found:
                found[-1][1] = text
    return [pair for pair in found if pair[1]]


def _moved(path, project):
    cwd = b'"cwd":' + json.dumps(str(project)).encode()
    return re.sub(rb'"cwd": ?"(?:[^"\\]|\\.)*"', lambda _: cwd, path.read_bytes())


def write(transcripts, home, project, size):
    """Lay out `size` bytes of them as Claude Code would; returns their paths."""
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    folder.mkdir(parents=True)
    paths = []
    while size > 0:
        paths.append(folder / f"{uuid.UUID(int=len(paths) << 96)}.jsonl")
        size -= paths[-1].write_bytes(next(transcripts))
    return paths


def queries(paths, count):
    """Questions, keywords, identifiers and lines of output, drawn from the transcripts."""
    chance, found = random.Random(0), []
    while len(found) < count:
        records = map(json.loads, chance.choice(paths).read_bytes().splitlines())
        contents = [r["message"]["content"] for r in records if "content" in r.get("message", ())]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        said = [block["text"].split() for block in blocks if len(block.get("text", "")) > 100]
        shown = "\n".join(b["content"] for b in blocks if isinstance(b.get("content"), str))
        names = re.findall(r"\b[A-Za-z]{2,20}[_A-Z][a-z]\w{2,30}", shown)
        lines = [line.strip() for line in shown.split("\n") if 30 < len(line.strip()) < 100]
        if said and names and lines:
            question = f"what did we say about {' '.join(chance.choice(said)[:8])}?"
            keywords = " ".join(chance.choices(chance.choice(said), k=3))
            found += [question, keywords, chance.choice(names), chance.choice(lines)]
    return found[:count]
