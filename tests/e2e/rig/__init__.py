"""Drive the real Claude Code, OpenCode and Codex against scripted models on loopback."""

from .model import Reply, Request, call, fail, freeform, say

__all__ = ["Reply", "Request", "call", "fail", "freeform", "say"]
