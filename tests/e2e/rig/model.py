"""A scripted model server that records every request. Each harness adds its wire format."""

import json
import threading
import time
import uuid
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Optional, Union


@dataclass(frozen=True)
class Reply:
    """One scripted answer. Build it with `say`, `call`, `freeform` or `fail`."""

    text: str = ""
    tool: str = ""
    arguments: Union[dict, str] = field(default_factory=dict)
    namespace: Optional[str] = None
    status: int = 200
    delay: float = 0.0
    fills_context: bool = False


def say(text, *, delay=0.0, fills_context=False):
    """End the turn. `fills_context` reports a token count that makes the harness compact."""
    return Reply(text, delay=delay, fills_context=fills_context)


def call(tool, /, *, namespace=None, fills_context=False, **arguments):
    """Ask for one tool call. Codex's MCP tools take a `namespace`, such as "mcp__recall"."""
    return Reply(tool=tool, arguments=arguments, namespace=namespace, fills_context=fills_context)


def freeform(tool, text):
    """Call a Codex tool that takes raw text: `apply_patch`, or code mode's `exec`."""
    return Reply(tool=tool, arguments=text)


def fail(status=500):
    """Answer with an HTTP error. Each retry by the harness takes another reply."""
    return Reply(status=status)


@dataclass(frozen=True)
class Request:
    """One request from a harness."""

    body: dict

    @property
    def text(self):
        """The instructions, messages and tool results that the model would read."""
        parts = [self.body.get(key) for key in ("system", "instructions", "messages", "input")]
        return "\n".join(texts(parts))

    @property
    def last_user_text(self):
        messages = self.body.get("messages") or self.body.get("input") or []
        return "\n".join(texts([m for m in messages if m.get("role") == "user"][-1:]))

    @property
    def tool_names(self):
        tools = self.body.get("tools") or []
        return [tool.get("function", tool).get("name") for tool in tools]


def texts(content):
    if isinstance(content, str):
        yield content
    elif isinstance(content, list):
        for part in content:
            yield from texts(part)
    elif isinstance(content, dict):
        yield from texts([content.get(key) for key in ("text", "content", "output")])


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def named_events(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


class MockModel(ThreadingHTTPServer):
    """Answers the conversation from a script, and with "OK." once that runs out.

    Compactions get `summary` and side requests (titles, say) get "OK."; neither uses the script.
    `requests` holds every request; `turns` and `compactions` hold those of each kind.
    """

    endpoint: str
    full_context_tokens: int

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.summary = "The user and the assistant worked on the project."
        self.pending = deque()
        self.requests, self.turns, self.compactions = [], [], []
        self._lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def script(self, *replies):
        """Queue replies. A function from Request to Reply can stand for one."""
        self.pending.extend(replies)

    def close(self):
        self.shutdown()
        self.server_close()

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            if self.is_compaction(request):
                self.compactions.append(request)
                return self.summary_reply()
            if self.is_side_request(request):
                return say("OK.")
            self.turns.append(request)
            reply = self.pending.popleft() if self.pending else say("OK.")
        return reply(request) if callable(reply) else reply

    def serves(self, path):
        return path == self.endpoint

    def request_for(self, path, body):
        return Request(body)

    def input_tokens(self, reply):
        return self.full_context_tokens if reply.fills_context else 100

    def summary_reply(self):
        return say(self.summary)

    def is_side_request(self, request):
        return not request.tool_names

    def is_compaction(self, request):
        raise NotImplementedError

    def encode(self, request, reply):
        """The content type and body of the response."""
        raise NotImplementedError


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        if not self.server.serves(path):
            self._send_error(404)
            return
        request = self.server.request_for(path, json.loads(body))
        reply = self.server.answer(request)
        time.sleep(reply.delay)
        if reply.status == 200:
            self._send(200, *self.server.encode(request, reply))
        else:
            self._send_error(reply.status)

    def log_message(self, *args):
        """Keep test output quiet."""

    def _send_error(self, status):
        error = {"type": "invalid_request_error", "message": "scripted failure"}
        self._send(status, "application/json", json.dumps({"type": "error", "error": error}))

    def _send(self, status, content_type, text):
        data = text.encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # A harness hangs up when its turn is interrupted.
