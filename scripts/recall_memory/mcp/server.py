"""JSON-RPC over stdio, a message to a line. No request ends the server."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import IO

from recall_memory import __version__
from recall_memory.base import installation
from recall_memory.base.errors import RecallError
from recall_memory.harness.jsonl import object_at, text_at
from recall_memory.harness.protocol import Json
from recall_memory.history.trace import describe
from recall_memory.mcp import schemas
from recall_memory.mcp.tools import Tools

MAX_REQUEST_BYTES = 1_000_000
_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
_STARTED_FROM = installation.version_on_disk()
_RESTART = "Recall was updated or removed while this session ran. Please restart the session."


def serve(requests: IO[bytes], answers: IO[bytes], tools: Tools) -> None:
    for line in _lines(requests):
        if answer := _answer_line(line, tools):
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """Yields each line that is not blank; of one that is too long, only the start."""
    while line := stream.readline(MAX_REQUEST_BYTES):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_REQUEST_BYTES)
        if line.strip():
            yield line


def _answer_line(line: bytes, tools: Tools) -> Json | list[Json] | None:
    if len(line) == MAX_REQUEST_BYTES:
        return _error(_id_in(line), _INVALID_REQUEST, f"Over {MAX_REQUEST_BYTES:,} bytes.")
    try:
        message = json.loads(line.decode("utf-8-sig", "replace"), parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return _error(None, _PARSE_ERROR, "Not JSON. Send one message on each line.")
    if isinstance(message, list) and message:
        return [answer for each in message if (answer := _answer(each, tools))]
    return _answer(message, tools)


def _id_in(start: bytes) -> object:
    """Finds the id in the start of an oversized request, whose client would else wait for ever."""
    try:
        after = start.partition(b'"params"')[0].partition(b'"id"')[2].lstrip(b": ")
        found, _ = json.JSONDecoder().raw_decode(after[:200].decode())
    except ValueError:
        return None
    return found if type(found) in (str, int) else None


def _answer(message: object, tools: Tools) -> Json | None:
    if not isinstance(message, dict):
        return _error(None, _INVALID_REQUEST, "A request is a JSON object.")
    method, request_id = text_at(message, "method"), message.get("id")
    if "result" in message or "error" in message or (method and "id" not in message):
        return None  # A response or a notification.
    if type(request_id) not in (str, int) or not method:
        request_id = request_id if type(request_id) in (str, int) else None
        return _error(request_id, _INVALID_REQUEST, "A request needs a method and an id.")
    params = object_at(message, "params")
    result: Json = {}
    if method == "initialize":
        offered = params.get("protocolVersion")
        result = {
            "protocolVersion": offered if offered in _VERSIONS else _VERSIONS[0],
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "recall", "version": __version__},
            "instructions": schemas.INSTRUCTIONS,
        }
    elif method == "tools/list":
        result = {"tools": schemas.TOOLS}
    elif method == "tools/call":
        if params.get("name") not in schemas.NAMES:
            return _error(request_id, _INVALID_PARAMS, f"The tools are {', '.join(schemas.NAMES)}.")
        result = _call(params, tools)
    elif method != "ping":
        return _error(request_id, _NO_SUCH_METHOD, "Method not found.")
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def _call(params: Json, tools: Tools) -> Json:
    thread = text_at(object_at(params, "_meta"), "threadId")
    try:
        text, failed = tools.call(params["name"], params.get("arguments") or {}, thread), False
    except Exception as error:
        text, failed = _explained(error), True
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _explained(error: Exception) -> str:
    """Modules are loaded as they are needed, so an update can pull them from under a server."""
    is_replaced = installation.version_on_disk() != _STARTED_FROM
    return _RESTART if is_replaced and not isinstance(error, RecallError) else describe(error)


def _error(request_id: object, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
