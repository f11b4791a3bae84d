"""The tools as the agent sees them. Every word here is paid for in each session."""

from typing import Any

from recall_memory.base.config import CHOICES
from recall_memory.base.errors import RecallError
from recall_memory.harness.protocol import Json
from recall_memory.search.filters import quoted
from recall_memory.search.records import ROLES

CURRENT_SESSION = "current_session"  # Set by a hook or a shim, and not advertised.
_TEXT: Json = {"type": "string"}
_NUMBER: Json = {"type": "integer"}
_SCOPE: Json = {**_TEXT, "enum": list(CHOICES["search_scope"])}
_ROLE: Json = {**_TEXT, "enum": list(ROLES)}


def _tool(name: str, description: str, required: list[str], **properties: Json) -> Json:
    schema = {"type": "object", "properties": properties}
    return {
        "name": name,
        "description": description,
        "inputSchema": {**schema, "required": required} if required else schema,
        "annotations": {"readOnlyHint": True, "openWorldHint": False},
        "_meta": {"anthropic/alwaysLoad": True},
    }


INSTRUCTIONS = (
    "Recall holds this project's earlier sessions, and this one from before compaction. Search it "
    "when the user refers to past work, when an error or a choice may have come up before, and "
    "before asking what they may already have said. It matches words, so give two or three "
    "wordings in one call. For a day's or a branch's work use recall_sessions, and for the reason "
    "behind code, recall_why. If it reports a miss, say so rather than stretch a hit."
)
TOOLS = [
    _tool(
        "recall",
        "Search past sessions when earlier work, an error or a decision may matter. "
        "Give 2-3 wordings: query, also.",
        ["query"],
        query=_TEXT,
        also={"type": "array", "items": _TEXT},
        scope=_SCOPE,
        role=_ROLE,
        since=_TEXT,
        until=_TEXT,
        file=_TEXT,
        session=_TEXT,
        limit=_NUMBER,
    ),
    _tool(
        "recall_get", "Read a ref; its turn without .suffix.", ["ref"], ref=_TEXT, offset=_NUMBER
    ),
    _tool("recall_context", "Messages around a ref.", ["ref"], ref=_TEXT, limit=_NUMBER),
    _tool(
        "recall_messages", "Page through a session.", [], session=_TEXT, role=_ROLE, offset=_NUMBER
    ),
    _tool(
        "recall_sessions",
        "What was done or left open. since/until: date, 3d, thursday; same in both for one day. "
        "session: its digest.",
        [],
        scope=_SCOPE,
        since=_TEXT,
        until=_TEXT,
        branch=_TEXT,
        session=_TEXT,
        limit=_NUMBER,
    ),
    _tool("recall_why", "Turns behind a file or path:line.", ["path"], path=_TEXT),
    {
        **_tool(
            "recall_review",
            "Only if asked to review memory, or to `remember` the user's exact words.",
            [],
            remember=_TEXT,
            proposals={"type": "array", "items": {"type": "object"}},
        ),
        "annotations": {"readOnlyHint": False, "destructiveHint": False, "openWorldHint": False},
    },
]
NAMES = [tool["name"] for tool in TOOLS]

# Taken, though not advertised, since models try them and they have a plain meaning.
_UNADVERTISED = {
    "recall": ("branch",),
    "recall_messages": ("limit",),
    "recall_sessions": ("file",),
    "recall_why": ("limit",),
}
_ARGUMENTS: dict[str, Json] = {CURRENT_SESSION: _TEXT}
for _each in TOOLS:
    _ARGUMENTS |= _each["inputSchema"]["properties"]


def checked(name: str, given: object) -> Json:
    """Returns the arguments in their types. Models send "5" for 5, and null or "" for nothing."""
    if not isinstance(given, dict):
        raise RecallError("The arguments must be a JSON object.")
    schema = TOOLS[NAMES.index(name)]["inputSchema"]
    accepted = {*schema["properties"], CURRENT_SESSION, "scope", *_UNADVERTISED.get(name, ())}
    for unknown in given.keys() - accepted:
        known = ", ".join(schema["properties"])
        raise RecallError(f"{name} has no argument {quoted(unknown)}. It takes: {known}.")
    arguments = {key: _typed(key, value) for key, value in given.items() if value not in (None, "")}
    for key in schema.get("required", ()):
        if not arguments.get(key, "").strip():
            raise RecallError(f"{name} needs `{key}`.")
    return arguments


def _typed(key: str, value: Any) -> Any:
    schema = _ARGUMENTS[key]
    if schema["type"] == "integer":
        digits = str(value).removesuffix(".0")
        if digits.isdecimal() and len(digits) < 16:
            return int(digits)
        wanted = "a whole number, 0 or more"
    elif key == "proposals":  # Each is checked, and refused, by itself.
        return value
    elif schema["type"] == "array":
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, str) for item in items):
            return items
        wanted = "a list of strings"
    elif isinstance(value, str) and value in schema.get("enum", [value]):
        return value
    else:
        wanted = f"one of {', '.join(schema['enum'])}" if "enum" in schema else "a string"
    raise RecallError(f"`{key}` must be {wanted}.")
