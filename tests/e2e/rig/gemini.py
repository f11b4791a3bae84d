"""Gemini CLI, headless, against a mock of the Gemini API."""

import json

from .harness import Harness, Turn, parse_lines
from .model import MockModel, Request, say

MODEL = "gemini-2.5-flash"
SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"name": MODEL},
}


class GeminiModel(MockModel):
    full_context_tokens = 900_000

    def serves(self, path):
        return path.endswith((":streamGenerateContent", ":generateContent"))

    def request_for(self, path, body):
        """Give the request the field names of the other APIs."""
        messages = [
            {"role": content["role"], "content": [_part(part) for part in content["parts"]]}
            for content in body["contents"]
        ]
        tools = [tool for group in body.get("tools", []) for tool in group["functionDeclarations"]]
        system = body.get("systemInstruction", {}).get("parts")
        is_streamed = path.endswith(":streamGenerateContent")
        fields = {"system": system, "messages": messages, "tools": tools}
        return Request({**fields, "stream": is_streamed})

    def is_compaction(self, request):
        return "<state_snapshot>" in request.last_user_text

    def summary_reply(self):
        return say(f"<state_snapshot>{self.summary}</state_snapshot>")

    def encode(self, request, reply):
        part = {"text": reply.text}
        if reply.tool:
            part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        tokens = self.input_tokens(reply)
        response = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": tokens, "totalTokenCount": tokens + 10},
        }
        if request.body["stream"]:
            return "text/event-stream", f"data: {json.dumps(response)}\n\n"
        return "application/json", json.dumps(response)


def _part(part):
    return part.get("functionResponse", {}).get("response") or part


class Gemini(Harness):
    name = "gemini"

    def __init__(self, sandbox):
        super().__init__(sandbox, GeminiModel())
        sandbox.env.update(
            GEMINI_API_KEY="dummy",
            GOOGLE_GEMINI_BASE_URL=self.model.url,
            GEMINI_CLI_TRUST_WORKSPACE="true",
            GEMINI_CLI_NO_RELAUNCH="true",  # Else each start is two.
        )
        settings = sandbox.home / ".gemini/settings.json"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(json.dumps(SETTINGS), encoding="utf-8")

    def run(self, prompt, *flags, resume=None, cwd=None):
        """One turn, with every tool allowed."""
        args = ["--output-format=stream-json", "--yolo", *flags, "-p", prompt]
        printed = self.cli(*args, *(["--resume", resume] if resume else []), cwd=cwd).stdout
        events = parse_lines(printed)
        replies = [event["content"] for event in events if event.get("role") == "assistant"]
        return Turn(events[0]["session_id"], replies[-1] if replies else "", events)
