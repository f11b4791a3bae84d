"""OpenCode, through `run` and `serve`, against a mock of the Chat Completions API."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection

from .harness import Harness, Turn, parse_lines
from .model import MockModel, new_id
from .process import Process
from .sandbox import TIMEOUT


class ChatModel(MockModel):
    endpoint = "/v1/chat/completions"
    full_context_tokens = 99_000

    def is_compaction(self, request):
        return not request.tool_names and "title generator" not in str(request.body["messages"][0])

    def encode(self, request, reply):
        delta = {"role": "assistant", "content": reply.text}
        if reply.tool:
            function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
            call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
            delta["tool_calls"] = [call]
        finish = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if reply.tool else "stop"}
        usage = {"prompt_tokens": self.input_tokens(reply), "completion_tokens": 10}
        chunks = [
            {"choices": [{"index": 0, "delta": delta}]},
            {"choices": [finish], "usage": usage},
        ]
        events = [*map(json.dumps, chunks), "[DONE]"]
        return "text/event-stream", "".join(f"data: {event}\n\n" for event in events)


class Server(Process):
    """`opencode serve`, whose HTTP API reaches what `run` cannot: undo and manual compaction."""

    def __init__(self, argv, cwd, env):
        super().__init__(argv, cwd, env)
        self.headers = {"Content-Type": "application/json"}
        self._port = None

    def request(self, method, path, body=None):
        while not self._port:
            listening = re.search(r"http://127\.0\.0\.1:(\d+)", self.read_line())
            self._port = listening and int(listening[1])
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=TIMEOUT)) as connection:
            data = None if body is None else json.dumps(body)
            connection.request(method, path, data, self.headers)
            response = connection.getresponse()
            text = response.read().decode()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {text}")
        return json.loads(text) if text else None

    def new_session(self):
        return self.request("POST", "/session", {})["id"]

    def send(self, session_id, prompt):
        """Wait for the turn to end and return its last message."""
        parts = [{"type": "text", "text": prompt}]
        return self.request("POST", f"/session/{session_id}/message", {"parts": parts})

    def compact(self, session_id):
        model = {"providerID": "mock", "modelID": "mock"}
        self.request("POST", f"/session/{session_id}/summarize", model)

    def close(self):
        self.process.terminate()
        super().close()


class OpenCode(Harness):
    name = "opencode"
    model_type = ChatModel

    def __init__(self, sandbox):
        super().__init__(sandbox, self.model_type())
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"mock": {"limit": {"context": 100_000, "output": 4000}}},
        }
        config = {"model": "mock/mock", "enabled_providers": ["mock"]}
        sandbox.env.update(
            OPENCODE_CONFIG_CONTENT=json.dumps({**config, "provider": {"mock": provider}}),
            OPENCODE_DISABLE_AUTOUPDATE="1",
            OPENCODE_DISABLE_LSP_DOWNLOAD="1",
            OPENCODE_DISABLE_MODELS_FETCH="1",
        )

    def cli(self, *args, **options):
        self._mark_dependencies_installed()
        return super().cli(*args, **options)

    def run(self, prompt, *flags, resume=None, cwd=None):
        """One turn through `opencode run`."""
        args = ["run", "--format", "json", *flags, *(["--session", resume] if resume else [])]
        events = parse_lines(self.cli(*args, prompt, cwd=cwd).stdout)
        replies = [event["part"]["text"] for event in events if event["type"] == "text"]
        return Turn(events[0]["sessionID"], replies[-1] if replies else "", events)

    def serve(self):
        self._mark_dependencies_installed()
        return self.start(Server, "serve", "--hostname=127.0.0.1", "--port=0")

    def export(self, session_id):
        return json.loads(self.cli("export", session_id).stdout)

    def _mark_dependencies_installed(self):
        """Offline, start-up would wait over a minute on an install in each config folder."""
        user_config = self.sandbox.home / ".config" / "opencode"
        lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
        for folder in (user_config, *self.sandbox.home.glob("*/.opencode")):
            (folder / "node_modules").mkdir(parents=True, exist_ok=True)
            (folder / "package-lock.json").write_text(json.dumps(lock), encoding="utf-8")
