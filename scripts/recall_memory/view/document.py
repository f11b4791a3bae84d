"""Joining the assets and the content into one HTML document that can reach nothing else."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from recall_memory.view.content import Json

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("page.css", "side.css", "calendar.css", "filters.css", "timeline.css")
# They share one scope, and each builds on those before it.
_SCRIPTS = (
    *("dom.js", "text.js", "markdown.js", "marks.js", "query.js", "quote.js", "address.js"),
    *("model.js", "pager.js", "events.js", "turn.js", "session.js", "timeline.js", "calendar.js"),
    *("digest.js", "memory.js", "side.js", "filters.js", "theme.js", "keys.js", "main.js"),
)
_POLICY = (
    "default-src 'none'; script-src {script}; style-src {style}; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
# These make text read in another order than it runs, so they are shown and not obeyed.
_REORDERING = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))


def render(content: Json) -> str:
    style, script = _joined(*_STYLES), _joined(*_SCRIPTS)
    return Template(_joined("page.html")).substitute(
        policy=_POLICY.format(script=_hash_source(script), style=_hash_source(style)),
        style=style,
        script=script,
        content=_inert_json(content),
    )


def _joined(*names: str) -> str:
    return "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)


def _hash_source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _inert_json(content: Json) -> str:
    """Without a "<", nothing in it can end its element."""
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    for code in _REORDERING:
        text = text.replace(chr(code), f"<U+{code:04X}>")
    return text.replace("<", "\\u003c")
