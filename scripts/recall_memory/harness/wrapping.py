"""Takes a request out of the context that a harness, an editor or another client put round it."""

import re
from typing import NamedTuple

from recall_memory.base import fence, spans
from recall_memory.harness import pastes

_KNOWN = (
    *("system-reminder", "system_instruction", "system-instruction", "ide_", "local-command-"),
    *("bash-std", "task-notification", "teammate-message", "user-prompt-submit-hook"),
    *("environment_context", "user_instructions", "additional_data", "scheduled-task"),
    *("heartbeat", fence.TAG),
)
_MACHINE_WORDS = (
    r"(?:^|[-_])(?:system|context|event|notification|reminder|message|hook|agent|subagent|editor"
    r"|environment|workspace|browser|selection|files?|info|metadata|state|aborted|tick)(?:$|[-_])"
)
_USERS = r"channel$|user[-_](?:query|request|message|prompt|input)$"
_OPENING = r"<([a-z][\w-]{1,60})(?:\s[^<>]{0,2000})?>"
_REQUEST_HEADING = r"(?m)^#{1,2} My request(?: for \w+)?:[ \t]*$"
_MAX_UNCLOSED = 20


class Unwrapped(NamedTuple):
    request: str
    context: list[str]  # Each block, with its tags.


def unwrapped(text: str) -> Unwrapped:
    """Part a message. A block of markup that no client is likely to have written stays in it."""
    outline = _outline(text)
    context, done = [], 0
    if "# My request" in outline and outline.lstrip().startswith(("#", "<")):
        for heading in re.finditer(_REQUEST_HEADING, outline):
            context.append(text[done : heading.start()])
            done = heading.end()
    kept = []
    unclosed: set[str] = set()
    for tag in re.finditer(_OPENING, outline) if "</" in outline else ():
        name, at = tag[1], tag.start()
        if at < done or name in unclosed or len(unclosed) > _MAX_UNCLOSED:
            continue
        before_tag = "\n" if at == done else text[at - 1]
        is_users = before_tag == "\n" and re.match(_USERS, name)
        if not (is_users or _is_context(name, before_tag)):
            continue
        end = outline.find(f"</{name}>", at)
        if end < 0:
            unclosed.add(name)
            continue
        kept.append(text[done:at])
        done = end + len(f"</{name}>")
        if is_users:
            kept.append(text[tag.end() : end].strip())
        elif not name.startswith(fence.TAG):
            context.append(text[at:done])
    request = "".join([*kept, text[done:]]).replace(fence.UNTRUSTED, "")
    return Unwrapped(request.strip(), context)


def _outline(text: str) -> str:
    """Blank the private spans and tagged pastes, in which nothing is a client's markup."""
    pieces, done = [], 0
    for start, end in sorted([*spans.closed(text), *pastes.tagged(text)]):
        if end > done:
            pieces += [text[done:start], "." * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def _is_context(name: str, before_tag: str) -> bool:
    """People write <context> and <task>. Clients write compound names, on a line of their own."""
    if name.startswith(_KNOWN):
        return before_tag.isspace()
    is_compound = "-" in name or "_" in name
    return before_tag == "\n" and is_compound and bool(re.search(_MACHINE_WORDS, name))
