"""Copilot CLI, headless, against the mock of the Messages API."""

from .claude import MessagesModel
from .harness import Harness, Turn, parse_lines


class CopilotModel(MessagesModel):
    full_context_tokens = 190_000

    def is_compaction(self, request):
        return "detailed summary of the conversation" in request.last_user_text


class Copilot(Harness):
    name = "copilot"

    def __init__(self, sandbox):
        super().__init__(sandbox, CopilotModel())
        sandbox.env.update(
            COPILOT_OFFLINE="true",
            COPILOT_AUTO_UPDATE="false",
            COPILOT_MODEL="claude-sonnet-4.5",
            COPILOT_PROVIDER_TYPE="anthropic",
            COPILOT_PROVIDER_API_KEY="dummy",
            COPILOT_PROVIDER_BASE_URL=self.model.url,
        )

    def run(self, prompt, *flags, resume=None, cwd=None):
        """One turn, with every tool allowed."""
        args = ["--output-format=json", "--allow-all-tools", *flags, "-p", prompt]
        printed = self.cli(*args, *([f"--resume={resume}"] if resume else []), cwd=cwd).stdout
        events = parse_lines(printed)
        replies = [e["data"]["content"] for e in events if e["type"] == "assistant.message"]
        return Turn(events[-1]["sessionId"], replies[-1] if replies else "", events)
