"""The names that release 0.1.0 made public. Nothing is ever removed from these tables."""

ROLES = ("user", "assistant", "reasoning", "tool", "subagent")
SCOPES = ("session", "cwd", "project", "global")

FLAGS = {
    "show": "--fenced",
    "save": "--transcript --harness claude opencode codex --engine numpy python --quiet",
    "note": "",
    "log": "--limit --json --fenced",
    "view": "--no-open",
    "search": "--scope --json --limit --since --until --file --role --session --regex "
    + " ".join(SCOPES + ROLES),
    "get": "--scope --json " + " ".join(SCOPES),
    "sessions": "--scope --json --limit --since --until --file " + " ".join(SCOPES),
    "import": "",
    "pause": "--session",
    "unpause": "--session",
    "forget": "--session --ref --match --before --yes",
    "share": "--session --author",
    "doctor": "--json",
    "install": "--opencode --codex --project --uninstall",
    "mcp": "",
    "demo": "",
}
TERMINAL_ONLY = ("get", "sessions", "install", "mcp", "demo")
SLASH_COMMANDS = [name for name in FLAGS if name not in TERMINAL_ONLY]
