"""OpenCode 2, which takes the first version's configuration and mock, and has another API."""

from base64 import b64encode

from .model import say
from .opencode import ChatModel, OpenCode, Server

PASSWORD = "dummy"


class Model2(ChatModel):
    def is_compaction(self, request):
        return request.last_user_text.startswith(("You MUST summarize", "Update the existing"))

    def summary_reply(self):
        """A summary without the template's headings is refused."""
        return say(f"## Objective\n- {self.summary}")


class Server2(Server):
    def __init__(self, argv, cwd, env):
        super().__init__(argv, cwd, {**env, "OPENCODE_PASSWORD": PASSWORD})
        self.headers["Authorization"] = (
            "Basic " + b64encode(f"opencode:{PASSWORD}".encode()).decode()
        )
        self._folder = cwd

    def new_session(self, folder=None):
        location = {"directory": str(folder or self._folder)}
        return self.request("POST", "/api/session", {"location": location})["data"]["id"]

    def do(self, session_id, action, **body):
        """Wait for whatever it starts to end."""
        answer = self.request("POST", f"/api/session/{session_id}/{action}", body)
        self.request("POST", f"/api/experimental/session/{session_id}/wait")
        return answer and answer["data"]

    def send(self, session_id, prompt):
        """Return the prompt's id."""
        return self.do(session_id, "prompt", text=prompt)["id"]

    def compact(self, session_id):
        self.do(session_id, "compact")


class OpenCode2(OpenCode):
    pin = "opencode2"
    model_type = Model2

    def run(self, prompt, *flags, **options):
        return super().run(prompt, "--standalone", *flags, **options)

    def serve(self):
        return self.start(Server2, "serve", "--hostname=127.0.0.1", "--port=0")

    def export(self, session_id):
        return self.cli("session", "export", "--standalone", session_id).stdout
