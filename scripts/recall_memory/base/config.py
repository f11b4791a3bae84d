"""Settings: the defaults, then the user's file, then the project's."""

import json
import os
from typing import Any, NamedTuple

from recall_memory.base import files
from recall_memory.base.errors import RecallError

FILE_NAME = "recall.config.json"
MAX_BYTES = 100_000


class Config(NamedTuple):
    output_dir: str = ".recall"
    capture_history: bool = True
    auto_save_context: str = "off"
    summary_sentences: int = 8
    redact: bool = True
    include_git: bool = True
    max_input_chars: int = 200_000
    max_context_chars: int = 4800
    on_start: str = "ask"
    search_mode: str = "indexed"
    search_scope: str = "project"
    allow_global_search: bool = False


class Settings(NamedTuple):
    config: Config
    origins: dict[str, str]  # "user" or "project", for each key that a file set.
    unknown: list[str]


CHOICES = {
    "auto_save_context": ("off", "on_end"),
    "on_start": ("off", "ask", "resume"),
    "search_mode": ("ephemeral", "indexed"),
    "search_scope": ("session", "cwd", "project", "global"),
}
MINIMUMS = {"summary_sentences": 0, "max_input_chars": 0, "max_context_chars": 400}

# A project's file comes with a clone, so of these it can only narrow what the user has set.
_NARROWEST_FIRST: dict[str, tuple[object, ...]] = {
    "capture_history": (False, True),
    "redact": (True, False),
    "include_git": (False, True),
    **{key: CHOICES[key] for key in ("on_start", "search_mode", "search_scope")},
}
_BOOLEANS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


def user_file() -> str:
    base = os.environ.get("XDG_CONFIG_HOME", "")
    if not os.path.isabs(base):
        base = os.path.join(os.path.expanduser("~"), ".config")
    return os.path.join(base, "recall", "config.json")


def load(root: str, worktree: str = "") -> Settings:
    """Raises `RecallError` for a file that cannot be understood: it may have meant "off"."""
    unknown: list[str] = []
    users = _read(user_file(), unknown)
    projects = _read(os.path.join(root, FILE_NAME), unknown)
    if worktree and worktree != root:
        for key, value in _read(os.path.join(worktree, FILE_NAME), unknown).items():
            if key in _NARROWEST_FIRST and not _widens(key, value, Config()._asdict() | projects):
                projects[key] = value
    projects.pop("allow_global_search", None)
    if projects.get("search_scope") == "global":
        del projects["search_scope"]
    projects = {key: value for key, value in projects.items() if not _widens(key, value, users)}
    origins = dict.fromkeys(users, "user") | dict.fromkeys(projects, "project")
    return Settings(Config(**users | projects), origins, unknown)


def _widens(key: str, value: object, bounds: dict[str, Any]) -> bool:
    order = _NARROWEST_FIRST.get(key)
    return bool(order and key in bounds and order.index(value) > order.index(bounds[key]))


def _read(path: str, unknown: list[str]) -> dict[str, Any]:
    values = {}
    for written, value in _parse(path).items():
        key = next((key for key in Config._fields if _letters(key) == _letters(written)), None)
        if key and value is not None:
            values[key] = _checked(path, key, value)
        elif not key and written[:1].isalpha():  # Not "$schema" or "//".
            _refuse_misspelling(path, written)
            unknown.append(written[:40])
    return values


def _parse(path: str) -> dict[str, object]:
    try:
        text = files.read_text(path, MAX_BYTES, follow=True)
        if not text.strip():
            return {}
        from recall_memory.base import jsonc

        content = jsonc.loads(text)
    except json.JSONDecodeError as error:
        raise _unusable(path, f"line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise _unusable(path, "a value is too deeply nested or too long") from None
    except OSError as error:
        raise _unusable(path, error.strerror or "it cannot be opened") from None
    if not isinstance(content, dict):
        raise _unusable(path, 'line 1: expected an object, such as {"on_start": "resume"}')
    return content


def _checked(path: str, key: str, value: object) -> object:
    word = _letters(str(value))
    if key in CHOICES:
        for choice in CHOICES[key]:
            if _letters(choice) == word or (choice == "off" and word == "false"):
                return choice
        wanted = "one of " + ", ".join(f'"{choice}"' for choice in CHOICES[key])
    elif key in MINIMUMS:
        digits = str(value).strip().removesuffix(".0").replace("_", "")
        if digits.isdecimal() and len(digits) < 10 and int(digits) >= MINIMUMS[key]:
            return int(digits)
        wanted = f"a whole number from {MINIMUMS[key]} to 999999999"
    elif key == "output_dir":
        if isinstance(value, str) and value.strip() and value.isprintable():
            return value.strip()
        wanted = "the name of a folder"
    elif str(value).strip().lower() in _BOOLEANS:
        return _BOOLEANS[word]
    else:
        wanted = "true or false"
    raise _unusable(path, f'"{key}" must be {wanted}')


def _refuse_misspelling(path: str, written: str) -> None:
    import difflib

    shown = written[:40]
    for nearest in difflib.get_close_matches(shown.lower(), Config._fields, n=1):
        raise _unusable(path, f'there is no key {json.dumps(shown)}; the nearest is "{nearest}"')


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _unusable(path: str, cause: str) -> RecallError:
    return RecallError(f"{path}: {cause}. Nothing is captured until the file is corrected.")
