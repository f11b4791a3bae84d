"""Read the value that a name is linked to, quoted or bare, and keep it if it is a secret."""

from __future__ import annotations

from recall_memory.base.redact import values
from recall_memory.base.redact.expressions import is_expression
from recall_memory.base.redact.names import ANYTHING, PASSWORD, Name
from recall_memory.base.redact.values import DIGITS, NAME_CHARS, Span, compiled

_OPENING = r"""(?:[bruf@\[]|SecretStr\()?(?:(\\{0,7}["'])\1\1|(\\{0,7}["'`]))"""
_SCHEME = (
    r"(?i)(?:bearer|basic|token|digest|negotiate|ntlm|api-?key|bot|key|ssws"
    r"|oauth|aws4-[\w-]{1,20}) {1,9}"
)
_BARE = r"""(?:(?![&;,]\w[\w .-]{0,30}=|,\w{1,30}:|\\{1,7}[nr"']|</|["'`](?!\w))\S)"""
_LONGEST_QUOTED = 16384
_LONGEST_JUDGED = 200


def read(name: Name, start: int, need: int, *, is_config: bool = False) -> Span | None:
    """`is_config`: a bare word here is the value itself, as in a shell, and not a variable."""
    text, quote = name.text, ""
    head = text[start : start + 11]
    if ('"' in head or "'" in head or "`" in head) and (m := compiled(_OPENING).match(text, start)):
        start, quote = m.end(), m[2] or m[1] * 3
    may_have_scheme = name.noun in ("authorization", "auth", "token", "key")
    if may_have_scheme and " " in text[start : start + 18]:
        scheme = compiled(_SCHEME).match(text, start)
        if scheme:
            start, is_config = scheme.end(), name.noun == "authorization"
            is_word = (
                text[start : start + 6].rstrip().isalpha() and text[start + 1 : start + 6].islower()
            )
            need = ANYTHING if is_config and not is_word else PASSWORD
    if quote:
        return _quoted(name, start, quote, need, is_config)
    return _bare(name, start, need, is_config)


def is_secret(name: Name, value: str, need: int) -> bool:
    if len(value) < 3 or values.is_stand_in(value) or values.is_location(value):
        return False
    if name.spelling.lower() == "pwd" and value.count("/") + value.count("\\") > 1:
        return values.looks_random(value)  # More often it is the working directory.
    if need == ANYTHING:
        is_message = values.is_sentence(value) and (value[0].isupper() or name.noun in value)
        is_count = value.isdigit() and len(value) < (9 if name.noun == "token" else 4)
        return not is_count and not is_message and any(map(str.isalnum, value))
    if need == PASSWORD:
        if name.noun == "auth" and len(value) < 12 and value.isalnum():
            return False
        return values.looks_like_password(value.replace("; ", ";"))
    is_plain_key = name.spelling.lower() == "key" and not name.before.endswith(("?", "&"))
    if is_plain_key and values.is_digest_or_uuid(value):
        return name.follows_private_word
    if len(value) < 16 or value.strip(NAME_CHARS + "+/=,") or not values.looks_random(value):
        return False
    parts = value.replace("_", "-").replace(".", "-").replace("/", "-").split("-")
    return sum(part.isalpha() and part.islower() and len(part) > 3 for part in parts) < 2


def bare_end(text: str, start: int, repeat: str) -> int:
    match = compiled(_BARE + repeat).match(text, start)
    value = match[0] if match else ""
    if not value.isascii():
        # Chinese and Japanese put no space between a value and the rest of the sentence.
        value = value[: next((at for at, char in enumerate(value) if char >= "\u3000"), None)]
    return start + len(value.removesuffix("):").rstrip(",;)}]\\"))


def _quoted(name: Name, start: int, quote: str, need: int, is_config: bool) -> Span | None:
    text = name.text
    is_long_quote = quote.count(quote[-1]) == 3
    if not is_long_quote and text[start : start + 1] in " ),;\n\r+":
        return None  # The quote closed a string that ended in the name.
    closing = quote.replace("\\", r"\\")
    body = r".*?(?<!\\)" if quote[0] == "\\" else r"(?:\\.|[^\\])*?"
    match = compiled(f"(?s){body}(?={closing})").match(text, start, start + _LONGEST_QUOTED)
    first_line, is_broken, _ = (match[0] if match else "").partition("\n")
    may_break = is_long_quote or (name.spelling.isupper() and " " not in first_line)
    end = match.end() if match and (may_break or not is_broken) else bare_end(text, start, "+")
    value = text[start:end].strip()
    names_a_variable = value.isupper() and "_" in value and values.mentions_secret(value)
    is_label = not is_config and _letters(value) in (_letters(name.spelling), name.noun)
    if "${" in value or value.startswith(("'", '"')) or names_a_variable or is_label:
        return None
    if name.noun == "token" and len(value) >= 16 and value.replace("-", "").isalpha():
        need = ANYTHING if value.islower() and value[0] != "-" and need == PASSWORD else need
    return (start, end) if is_secret(name, value, need) else None


def _bare(name: Name, start: int, need: int, is_config: bool) -> Span | None:
    text = name.text
    end = bare_end(text, start, f"{{1,{_LONGEST_JUDGED}}}")
    value = text[start:end]
    if not is_secret(name, value, need) or (name.noun == "cookie" and "=" in value.rstrip("=")):
        return None
    is_env_line = is_config and name.spelling.isupper() and text[start - 1] == "="
    if is_env_line and value.istitle() and values.is_dotted_name(value):
        return start, end
    if is_expression(text, start):
        return None
    is_type = value[0].isupper() and "Key" in value and value.isalnum() and value[-1].isalpha()
    if name.spelling.endswith(value) or (is_type and not is_config):
        return None
    rest = (
        text[end : end + 80].replace("\\n", "\n").replace("\\r", "\n").partition("\n")[0].rstrip()
    )
    if value.isidentifier() and not values.looks_random(value):
        if not _is_literal_word(name, value, rest, is_config):
            return None
    elif value.replace("-", "").rstrip(".:").isalpha() and "-" in value and rest and not is_config:
        return None
    if len(value) > _LONGEST_JUDGED - 10:
        return start, bare_end(text, start, "+")
    is_phrase = not is_config and (value + rest).replace(" ", "").isalnum() and value.islower()
    return start, end + (len(rest) if is_phrase and value.isalpha() and name.begins_line else 0)


def _is_literal_word(name: Name, word: str, rest: str, is_config: bool) -> bool:
    """Whether an unquoted word is the value itself, and not a variable or a type."""
    has_digit = any(char in DIGITS for char in word)
    in_code = rest.startswith((",", ")", " }", " =", " |", " ?", " +"))
    if in_code or (rest.startswith(";") and not is_config):
        return has_digit and not (values.mentions_secret(word) and word[-2] not in DIGITS)
    if has_digit or is_config:
        return has_digit or not (word.isupper() and values.mentions_secret(word))
    is_variable = "_" in word or not word.islower() or word in name.spelling.lower()
    if (is_variable and word != "secret") or name.spelling.startswith(("self.", "this.")):
        return False
    return name.begins_line and not values.is_sentence(word + rest.partition(" #")[0])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[:_LONGEST_JUDGED].lower()))
