"""Codex, through `exec` and `app-server`, against a mock of the Responses API."""

import json

from .harness import Harness, Turn, parse_lines
from .model import MockModel, named_events, new_id
from .process import Process

# gpt-5.5 calls tools directly. Pass `--model` with another bundled model for code mode.
CONFIG = """\
model = "gpt-5.5"
model_provider = "mock"
model_auto_compact_token_limit = 50000
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 30000  # The mock answers at once, before a server can start.

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""


class ResponsesModel(MockModel):
    endpoint = "/v1/responses"
    full_context_tokens = 60_000

    def is_compaction(self, request):
        return "CONTEXT CHECKPOINT COMPACTION" in request.last_user_text

    def is_side_request(self, request):
        return False

    def encode(self, request, reply):
        response = {"id": new_id("resp")}
        tokens = self.input_tokens(reply)
        usage = {"input_tokens": tokens, "output_tokens": 10, "total_tokens": tokens + 10}
        events = [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": {"id": new_id("item"), **_item(reply)}},
            {"type": "response.completed", "response": {**response, "usage": usage}},
        ]
        return "text/event-stream", named_events(events)


def _item(reply):
    if not reply.tool:
        content = [{"type": "output_text", "text": reply.text}]
        return {"type": "message", "role": "assistant", "content": content}
    call = {"name": reply.tool, "call_id": new_id("call"), "namespace": reply.namespace}
    if isinstance(reply.arguments, str):
        return {**call, "type": "custom_tool_call", "input": reply.arguments}
    return {**call, "type": "function_call", "arguments": json.dumps(reply.arguments)}


class AppServer(Process):
    """Reaches what `exec` cannot: `thread/revert`, `thread/compact/start`, `turn/interrupt`."""

    def rpc(self, method, params, until=None):
        """Return the call's result, once the notification named by `until` has come too."""
        request_id = new_id("rpc")
        self.write({"id": request_id, "method": method, "params": params})
        response = None
        while response is None or until:
            message = json.loads(self.read_line())
            if message.get("id") == request_id:
                response = message
                if "error" in response:
                    raise RuntimeError(f"{method}: {response['error']}")
            elif message.get("method") == until:
                until = None
        return response["result"]


class Codex(Harness):
    name = "codex"

    def __init__(self, sandbox):
        super().__init__(sandbox, ResponsesModel())
        sandbox.env["MOCK_KEY"] = "dummy"
        self.config = sandbox.home / ".codex" / "config.toml"
        self.config.parent.mkdir(exist_ok=True)
        self.config.write_text(CONFIG.format(url=self.model.url), encoding="utf-8")

    def install(self, marketplace, plugin="recall@recall"):
        """Install the plugin. Codex skips its hooks until `trust_hooks`."""
        self.cli("plugin", "marketplace", "add", marketplace)
        self.cli("plugin", "add", plugin)

    def trust_hooks(self):
        """Do what a user does in /hooks. Returns Codex's listing: hooks, warnings and errors."""
        with self.app_server() as server:
            (listing,) = server.rpc("hooks/list", {"cwds": [str(self.sandbox.project)]})["data"]
            state = {h["key"]: {"trusted_hash": h["currentHash"]} for h in listing["hooks"]}
            edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
            server.rpc("config/batchWrite", {"edits": [edit]})
        return listing

    def run(self, prompt, *flags, resume=None, cwd=None):
        """One turn through `codex exec`."""
        args = ["exec", "--json", *flags, *(["resume", resume] if resume else []), prompt]
        events = parse_lines(self.cli(*args, cwd=cwd).stdout)
        items = [event["item"] for event in events if event["type"] == "item.completed"]
        replies = [item["text"] for item in items if item["type"] == "agent_message"]
        return Turn(events[0]["thread_id"], replies[-1] if replies else "", events)

    def app_server(self):
        server = self.start(AppServer, "app-server")
        client = {"name": "rig", "version": "1"}
        server.rpc("initialize", {"clientInfo": client, "capabilities": {"experimentalApi": True}})
        return server
