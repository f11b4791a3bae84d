"""Whether a value is a secret, or only stands where one could."""

from __future__ import annotations

from functools import cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

MARK = "[REDACTED]"
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"
NAME_CHARS = LETTERS + DIGITS + "_-."

BREAK = r"(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)"  # as itself, or escaped in a string

Span = tuple[int, int]

_NOUNS = ("pass", "pwd", "secret", "token", "key", "auth", "cred")
# Words are kept as one spaced string: building sets would be most of this module's import time.
_NOT_VALUES = (
    " none null nil undefined true false yes no on off required optional empty unset missing set"
    " redacted hidden masked placeholder example todo tbd n/a ok await new async function lambda"
    " str string int integer number bool boolean bytes any unknown object text char varchar void"
    " u8 u32 u64 i32 i64 int32 int64 bytes32 uint8array base64 utf8 utf-8 sha256 bcrypt argon2"
    " bearer basic oauth2 include omit same-origin inherit read write value input data result "
)
_FUNCTION_WORDS = (
    " a an the is are was be must should not to of for or and your you please enter in with from"
    " if it this that at cannot required invalid incorrect missing password token key"
    " flag option argument parameter "
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    import re

    return re.compile(pattern, re.ASCII)


def is_stand_in(value: str) -> bool:
    """A placeholder, a variable to be expanded, or what is left of a secret already removed."""
    lowered = value.lower()
    if not value or MARK[:-1] in value or f" {lowered.rstrip('?')} " in _NOT_VALUES:
        return True
    if value.startswith(("${", "$(", "{{", "#{", "%(", "%{", "<%", "\\$", "{$", "op://", "arn:")):
        return True
    if value[0] == "$":
        name = value[1:].removeprefix("env:").replace("->", ".")
        return name.isdigit() or (is_dotted_name(name) and _is_variable_name(name))
    if value[0] + value[-1] in ("<>", "{}", "[]", "%%") or value in ("%s", "%v", "%q"):
        return not looks_random(value[1:-1])
    return (
        not lowered.strip("x*.…•#?_- ")
        or (value[0] in "<{" and value[1:].replace("-", "").replace("_", "").isalpha())
        or lowered.startswith(("your_", "your-", "your "))
        or lowered.endswith(("_here", "-here", "-xxx", "_xxx", "***"))
        or (len(value) < 20 and value.endswith(("...", "…")))
    )


def _is_variable_name(name: str) -> bool:
    return name.isupper() or not any(char in DIGITS for char in name) or "_" in name


def is_dotted_name(value: str) -> bool:
    return all(
        part.isidentifier() for part in value.replace("?.", ".").replace("::", ".").split(".")
    )


def mentions_secret(value: str) -> bool:
    lowered = value.lower()
    return any(noun in lowered for noun in _NOUNS)


def is_location(value: str) -> bool:
    """A path or URL: where a secret is kept, rather than the secret."""
    if "://" in value[:16] or value.startswith(("~/", "./", "../", ".\\")):
        return True
    if value[1:3] in (":\\", ":/") or value.endswith((".pem", ".key", ".json", ".txt", ".p12")):
        return True
    if value.startswith("/") and not value.endswith("=") and "+" not in value:
        _, first, *others = value.split("/")
        return not (looks_random(first) if others else looks_like_password(first))
    return "/" in value and value.islower() and not looks_random(value)


def is_sentence(value: str) -> bool:
    words = value.lower().split()
    return len(words) > 1 and any(f" {word.strip('.,:!')} " in _FUNCTION_WORDS for word in words)


def is_digest_or_uuid(value: str) -> bool:
    return len(value) in (36, 40, 64) and not value.lower().strip("0123456789abcdef-")


def looks_random(value: str) -> bool:
    """Letters and digits that change kind more often than those of words do."""
    if len(value) >= 32 and not value.strip("0123456789abcdef"):
        return True
    changes = length = 0
    previous = ""
    for char in value[:64]:
        kind = "0" if char in DIGITS else "a" if char.islower() else "A" if char.isupper() else ""
        length += bool(kind)
        if kind and previous and kind != previous and previous + kind != "Aa":
            changes += 1
        elif kind == previous == "A" and not value.isupper():
            changes += length % 2
        previous = kind
    return length >= 8 and changes >= 3 and changes * 4 >= length


def looks_like_password(value: str) -> bool:
    """Not a word, a name, a number, a version or a quantity."""
    if len(value) < 6 or " " in value or not any(char in LETTERS for char in value):
        return False
    is_colour = value[0] == "#" and not value[1:].lower().strip("0123456789abcdef")
    if is_colour or value.startswith(("[", "^", ":")):
        return False
    if looks_random(value):
        return True
    if any(char in "!@#$%^&*" for char in value.strip("*#@").rstrip("!")):
        return True
    if not any(char in DIGITS for char in value):
        return len(value) >= 24 and value.isalpha() and value in (value.lower(), value.upper())
    is_quantity = value.lstrip(DIGITS + ".").lstrip("-").isalpha() and value[0] in DIGITS
    is_standard = value.lower().startswith(("sha", "aes", "rsa", "argon2", "pbkdf2", "base64"))
    is_version = value.count(".") > 1 and value.lstrip("v^~")[:1] in DIGITS
    return not (is_quantity or (is_standard and not value[3:6].isalpha()) or is_version)
