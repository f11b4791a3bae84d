"""Claude Code, headless, against a mock of the Messages API."""

import json

from .harness import Harness, Turn, parse_lines
from .model import MockModel, named_events, new_id, say
from .process import Process
from .terminal import Terminal


class MessagesModel(MockModel):
    endpoint = "/v1/messages"
    full_context_tokens = 990_000

    def is_compaction(self, request):
        # The CLI does not label these requests, so only their wording tells.
        return "create a detailed summary of" in request.last_user_text

    def summary_reply(self):
        return say(f"<summary>{self.summary}</summary>")

    def encode(self, request, reply):
        block = {"type": "text", "text": reply.text}
        if reply.tool:
            block = {"type": "tool_use", "id": new_id("toolu"), "name": reply.tool}
            block["input"] = reply.arguments
        message = {
            "id": new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.body["model"],
            "content": [block],
            "stop_reason": "tool_use" if reply.tool else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": self.input_tokens(reply), "output_tokens": 10},
        }
        if request.body.get("stream"):
            return "text/event-stream", named_events(_stream(message))
        return "application/json", json.dumps(message)


def _stream(message):
    (block,) = message["content"]
    if block["type"] == "tool_use":
        start = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        start = {**block, "text": ""}
        delta = {"type": "text_delta", "text": block["text"]}
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": start},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": message["usage"]},
        {"type": "message_stop"},
    ]


class Window(Process):
    """One CLI process. It outlives /clear, so it can hold several sessions."""

    def send(self, prompt):
        """Submit a prompt or slash command and wait for the turn to end."""
        self.submit(prompt)
        return self.wait()

    def submit(self, prompt):
        """Submit without waiting. During a turn this queues the prompt."""
        self.write({"type": "user", "message": {"role": "user", "content": prompt}})

    def interrupt(self):
        """The headless counterpart of pressing Esc."""
        request = {"subtype": "interrupt"}
        self.write({"type": "control_request", "request_id": new_id("req"), "request": request})

    def wait(self):
        events = []
        while not events or events[-1]["type"] != "result":
            events.append(json.loads(self.read_line()))
        return Turn(events[-1]["session_id"], events[-1].get("result", ""), events)


class Claude(Harness):
    name = "claude"

    def __init__(self, sandbox):
        super().__init__(sandbox, MessagesModel())
        sandbox.env.update(
            ANTHROPIC_API_KEY="dummy",
            ANTHROPIC_BASE_URL=self.model.url,
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            CLAUDE_CODE_MAX_RETRIES="0",
            DISABLE_AUTOUPDATER="1",
            DISABLE_TELEMETRY="1",
        )

    def install(self, marketplace, plugin="recall@recall"):
        self.cli("plugin", "marketplace", "add", marketplace)
        self.cli("plugin", "install", plugin)

    def open(self, *flags, resume=None, allow=(), cwd=None):
        """Start a Window. `allow` lists the tools that need no permission prompt."""
        args = ["-p", "--verbose", "--permission-mode=default", *flags]
        args += ["--input-format=stream-json", "--output-format=stream-json"]
        args += [f"--allowedTools={tool}" for tool in allow]
        if resume:
            args.append(f"--resume={resume}")
        return self.start(Window, *args, cwd=cwd)

    def terminal(self, *flags):
        """Start the terminal interface, past the questions of a first launch."""
        path = self.sandbox.home / ".claude.json"
        state = json.loads(path.read_text()) if path.exists() else {}
        state.update(
            hasCompletedOnboarding=True,
            customApiKeyResponses={"approved": ["dummy"]},
            projects={str(self.sandbox.project): {"hasTrustDialogAccepted": True}},
        )
        path.write_text(json.dumps(state))
        terminal = Terminal(self.sandbox, self.binary, "--permission-mode=default", *flags)
        self.enter_context(terminal).wait_for("for shortcuts")
        return terminal

    def run(self, prompt, *flags, **options):
        """One turn in a window of its own."""
        with self.open(*flags, **options) as window:
            return window.send(prompt)

    def transcript(self, session_id):
        """A session's records. Close its window first: the CLI writes in batches."""
        (path,) = self.sandbox.home.glob(f".claude/projects/*/{session_id}.jsonl")
        return parse_lines(path.read_text(encoding="utf-8"))


class OldestClaude(Claude):
    """The first version with UserPromptExpansion. Earlier ones load none of Recall's hooks."""

    pin = "claude-oldest"
