"""Loads the settings: the defaults, then the user's file, then the project's."""

import json
import os
from typing import Any, NamedTuple

from recall_memory.base import files, jsonc, user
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
    reminders: bool = True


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
    "reminders": (False, True),
    **{key: CHOICES[key] for key in ("on_start", "search_mode", "search_scope")},
}
# A misspelling of one of these, if ignored, could store what the user meant to keep out.
_LIMITING_STORAGE = ("capture_history", "redact", "include_git", "search_mode", "output_dir")
_MISSPELLING_SIMILARITY = 0.8
_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def user_file() -> str:
    return os.path.join(user.config_folder(), "config.json")


def load(root: str, worktree: str = "") -> Settings:
    """Merge the files. One that cannot be understood raises, since it may have meant "off"."""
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
    order = _NARROWEST_FIRST.get(key, ())
    return key in bounds and value in order and order.index(value) > order.index(bounds[key])


def _read(path: str, unknown: list[str]) -> dict[str, Any]:
    """Return the file's settings, and add the keys that are not settings to `unknown`."""
    keys = {_letters(key): key for key in Config._fields}
    values = {}
    for written, value in _parse(path).items():
        key = keys.get(_letters(written))
        if key and value is not None:
            values[key] = _checked(path, key, value)
        elif not key and written[:1].isalpha():  # Not "$schema" or "//".
            _refuse_misspelling(path, written[:40])
            unknown.append(written[:40])
    return values


def _parse(path: str) -> dict[str, object]:
    try:
        content = jsonc.loads(files.read_text(path, MAX_BYTES, follow=True))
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
    elif str(value).strip().lower() in _TRUE + _FALSE:
        return word in _TRUE
    else:
        wanted = "true or false"
    raise _unusable(path, f'"{key}" must be {wanted}')


def _refuse_misspelling(path: str, written: str) -> None:
    """Raise if `written` is nearly a key that limits what is stored."""
    import difflib  # Only a file with an unknown key pays for it.

    name = written.lower()
    for key in difflib.get_close_matches(name, Config._fields, 1, _MISSPELLING_SIMILARITY):
        adds_a_word = name.startswith(f"{key}_")  # As a later release's key may.
        if key in _LIMITING_STORAGE and not adds_a_word:
            raise _unusable(path, f'there is no key {json.dumps(written)}; the nearest is "{key}"')


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()


def _unusable(path: str, cause: str) -> RecallError:
    return RecallError(f"{path}: {cause}. Nothing is captured until the file is corrected.")
