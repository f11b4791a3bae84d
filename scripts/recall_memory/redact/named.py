"""Secrets known by their name: assignments, headers, flags, elements and plain statements.

The name says how much a value must look like a secret, and so does the link between the two.
"""

from __future__ import annotations

from recall_memory.redact import values
from recall_memory.redact.values import DIGITS, LETTERS, NAME_CHARS, Span, compiled

# What a value must look like to be removed.
ANYTHING, PASSWORD, RANDOM, NEVER = range(4)

# Each cue with the endings that keep it a name for a secret, and an example.
CUES = {
    "pass": (("word", "wd", "phrase", "code", "wort", ""), "DB_PASSWORD={12}"),
    "pw": (("d", ""), "Server=db;Uid=app;Pwd={12};"),
    "secret": (("key", ""), "client_secret: {24}"),
    "token": (("",), "//registry.example.com/:_authToken={36}"),
    "key": (("",), '{"apiKey": "{32}"}'),
    "auth": (("orization", ""), "Authorization: Basic {28}"),
    "credential": (("s", ""), "credentials = '{24}'"),
    "bearer": (("",), "send it as Bearer {32}"),
    "sig": (("nature", ""), "https://example.com/file?sv=2024&sig={44}"),
    "cookie": (("",), '{"Cookie": "sid={32}"}'),
}
_PRIVATE_KEYS = (
    "api", "access", "secret", "private", "signing", "encryption", "master", "license", "account",
    "auth", "subscription", "app", "admin", "preshared", "role", "jwt", "hmac",
)  # fmt: skip
_PUBLIC = (
    "public", "pub", "publishable", "cache", "primary", "foreign", "sort", "partition", "storage",
    "idempotency", "object", "s3", "row", "host", "gpg", "page", "next", "continuation", "eos",
    "bos", "pad", "design", "by", "com", "mon", "hot", "sur",
)  # fmt: skip
_VARIANTS = " prod production dev staging test live old new value base data b plain confirmation "
_ABOUT = (
    "id", "file", "path", "dir", "name", "url", "uri", "type", "ref", "count", "length", "size",
    "sha", "digest", "fingerprint", "arn", "env", "header", "prefix", "at", "version", "endpoint",
)  # fmt: skip

_NAME_LIMIT = 64
_CLOSERS = "\"'`\\]* \t"
_QUOTE = r"""\\{0,7}["']"""
_GAP = r"(?:\s|\\{1,4}[nrt]){0,80}"
_ASSIGNED = (
    r"""(?:\[\d*\]|[\\"'`\]*]{0,9})(?:(?:: ?&?| )[\w\[\]|]{1,24}(?: \| \w{1,9})? (?== ))?"""
    r"[ \t]{0,40}(?:=>|[:?]=|=(?![=~])|:(?!:))(?:\*\* )?[ \t]{0,40}"
)
_IN_VALUE_FIELD = (
    rf"""(?:{_QUOTE})?,?{_GAP}(?:{_QUOTE})?(?i:value|default)(?:{_QUOTE})? {{0,9}}[:=] {{0,9}}"""
)
_IN_ELEMENT = r"""["']?(?:</\w{1,9}>\s{0,80}<\w{1,9})?>\s{0,80}(?:<!\[CDATA\[)?"""
_ELEMENT_TEXT = r"([^<>\n]{1,4096}?)(?:\]\]>)?\s{0,80}</"
_AS_ARGUMENT = rf"""(?:{_QUOTE}(?:,|\]?\)? (?:or|\|\||\?\?))|\(| (?:\|\||\?\?)) ?(?={_QUOTE})"""
_SCHEME = r"(?i)(?:bearer|basic|token|digest|negotiate|ntlm|api-?key|bot|key|ssws) +"
_OPENING = r"""(?:[bru@]|SecretStr\()?(\\{0,7}(?:\"\"\"|'''|["'`]))"""
_BARE = r"""(?:(?![&;,]\w[\w .-]{0,30}=|,\w{1,30}:|\\{1,7}[nr"']|</|["'`](?!\w))[^\s])"""
_BLOCK = r"[|>][+-]?[ \t]{0,9}\r?\n( {1,80})(\S[^\r\n]*(?:\r?\n\1[^\r\n]+)*)"
_STATING_WORDS = ("is", "was", "to", "be", "now", "as", "=", "-")


def named_value(text: str, lowered: str, at: int, cue: str) -> Span | None:
    """The secret that belongs to the name in which `cue` stands at this position."""
    ahead = lowered[at + len(cue) : at + len(cue) + _NAME_LIMIT]
    word = ahead[: len(ahead) - len(ahead.lstrip(NAME_CHARS))]
    for ending in CUES[cue][0]:
        if word.startswith(ending):
            break
    noun_end, end = at + len(cue) + len(ending), at + len(cue) + len(word)
    if noun_end < end and (text[noun_end].islower() or text[noun_end] == "."):
        return None
    if end == len(text) or text[end] in ")/;,":
        return None
    behind = text[max(at - _NAME_LIMIT, 0) : at]
    start = at - len(behind) + len(behind.rstrip(NAME_CHARS))
    if start and text[start - 1] == "\\" and text[start] in "nrt" and start < at:
        start += 1
    need = _need(text[start:at], cue + ending, text[noun_end:end], text[start - 1 : start])
    return None if need == NEVER else _Name(text, start, end, cue + ending, need).value()


def _need(prefix: str, noun: str, suffix: str, before: str) -> int:
    qualifier = prefix.lower().rstrip("_-.")
    last_word = qualifier.replace("-", "_").replace(".", "_").rpartition("_")[2]
    suffix = suffix.lower().strip("_-" + DIGITS)
    if noun in ("key", "token", "pass") and last_word in _PUBLIC:
        return NEVER
    if noun in ("sig", "signature"):
        return PASSWORD if before and before in "?&;" and not suffix else NEVER
    if suffix and f" {suffix} " not in _VARIANTS:
        return NEVER if suffix.endswith(_ABOUT) or noun in ("key", "auth", "pw") else RANDOM
    in_capitals = prefix.isupper()
    if noun == "key":
        if qualifier.endswith(_PRIVATE_KEYS):
            return ANYTHING
        return PASSWORD if in_capitals else RANDOM
    if noun in ("token", "pass", "pw"):
        is_private = qualifier.endswith((*_PRIVATE_KEYS, "refresh", "db", "store", "require"))
        return ANYTHING if in_capitals or is_private else PASSWORD
    return ANYTHING if noun.startswith(("pass", "secret", "pwd")) else PASSWORD


class _Name:
    def __init__(self, text: str, start: int, end: int, noun: str, need: int) -> None:
        self.text, self.end, self.noun, self.need = text, end, noun, need
        self.name = text[start:end]
        self.before = text[max(start - _NAME_LIMIT, 0) : start]

    def value(self) -> Span | None:
        """Choose by what follows the name, so that ordinary prose compiles no pattern."""
        text, end = self.text, self.end
        ahead = text[end : end + 120]
        link = ahead.lstrip(_CLOSERS)
        if ("value" in link.lower() or "default" in link) and (
            match := compiled(_IN_VALUE_FIELD).match(text, end)
        ):
            return self._read(match.end(), self.need, is_config=True)
        if link.startswith((">", "</key>")):
            match = compiled(_IN_ELEMENT + _ELEMENT_TEXT).match(text, end)
            is_opened = match and not self.before.endswith("/")
            return match.span(1) if match and is_opened and self._is_secret(match[1]) else None
        if link.startswith(("=", ":", "?=", "[")) or " = " in link[:16]:
            if self._starts_sentence(link):
                return None
            if match := compiled(_ASSIGNED).match(text, end):
                return self._assigned(match.end(), match[0])
        if link.startswith((",", "(", "||", "??", ") or ", "or ")) and ('"' in link or "'" in link):
            match = compiled(_AS_ARGUMENT).match(text, end)
            return self._argument(match.end(), match[0]) if match else None
        return self._stated(ahead) if ahead.lstrip("`*\"'").startswith((" ", "\t")) else None

    def _starts_sentence(self, link: str) -> bool:
        words = link.partition("\n")[0].split(None, 4)[:4]
        is_spelt_out = len(words) > 2 and words[0] == ":" and words[1].isalpha()
        return (
            is_spelt_out
            and values.is_sentence(" ".join(words[1:3]))
            and words[1] != "token"
            and (self.noun != "authorization" and not values.looks_random(words[1]))
        )

    def _assigned(self, start: int, link: str) -> Span | None:
        text = self.text
        if self.name == "PASS" and ":" in link:
            return None
        if text.startswith(("|", ">"), start) and self.need != RANDOM:
            block = compiled(_BLOCK).match(text, start)
            return block.span(2) if block and not values.is_stand_in(block[2]) else None
        if text.startswith(("\n", "\r", "\\\n", "\\\r", "(\n", "(\r"), start):
            below = compiled(r"""[\\(]?\r?\n[ \t]{0,80}(?=["']|[^\s:=]{6,999}=*\r?(?:\n|\Z))""")
            match = below.match(text, start)
            return self._read(match.end(), max(self.need, PASSWORD)) if match else None
        is_config = link == "=" or (self.name.isupper() and "=" not in link)
        return self._read(start, self.need, is_config=is_config)

    def _argument(self, start: int, link: str) -> Span | None:
        is_setter = "(" in link and self.name.rpartition(".")[2].startswith(("set", "with"))
        if "(" in link and not is_setter and self.need != ANYTHING:
            return None
        is_sure = is_setter or self.before[:-1].endswith("define(")
        return self._read(start, self.need if is_sure else max(self.need, PASSWORD))

    def _stated(self, ahead: str) -> Span | None:
        """A value that only spaces or a few words part from its name."""
        words = ahead.partition("\n")[0].lstrip("`*\"'").split(None, 8)[:8]
        if not words:
            return None
        is_password = self.noun.startswith("pass") and self.noun != "pass"
        is_flag = self.name.startswith("-") and not self.name.startswith("--no-")
        follows_login = is_password and self.before.split()[-2:-1] == ["login"]
        is_netrc = follows_login and "machine " in self.before
        is_sql = self.name == "PASSWORD" and words[0].startswith("'")
        if is_flag or is_netrc or is_sql or self.before.endswith(("ENV ", "setenv ")):
            is_prose = values.is_sentence(f"{words[0]} -") or words[0].strip("<>").isupper()
            if not words[0].startswith("-") and not (is_prose and words[0].isalpha()):
                is_sure = not ahead.startswith(("  ", "`", '"', "'"))
                need = self.need if is_sure else max(self.need, PASSWORD)
                return self._read(self.text.index(words[0], self.end), need, is_config=True)
        is_setting = self.need == ANYTHING and not self.name.isalpha()
        is_telling = (
            is_password or is_setting or self.noun == "bearer" or self.name == "requirepass"
        )
        need = PASSWORD if is_telling else RANDOM
        position, previous = self.end, "is"
        for number, word in enumerate(words):
            position = self.text.index(word, position)
            is_linked = previous.lower() in _STATING_WORDS or (number == 1 and previous == "|")
            if is_linked or (is_password and previous.endswith(":")):
                core = word.strip("\"'`*.,;:()")
                if len(core) >= 6 and not (core.isalpha() and core[1:].islower()):
                    span = self._stated_value(position, word, need, number > 0 and is_password)
                    if span:
                        return span
            if word.endswith((".", ",", ";")):
                break
            position, previous = position + len(word), word
        return None

    def _stated_value(self, start: int, word: str, need: int, may_be_number: bool) -> Span | None:
        core = word.partition("\\n")[0].lstrip("\"'`*\\").rstrip("\"'`*.,;:)\\")
        core = _before_wide_text(core)
        if need == RANDOM and (len(core) < 16 or values.is_digest_or_uuid(core)):
            return None
        is_number = may_be_number and core.isdigit() and len(core) >= 6
        if not is_number and (not self._is_secret(core, need) or values.is_code(core)):
            return None
        start += word.index(core)
        if start + len(core) < self.end + 100:
            return start, start + len(core)
        return start, self._bare_end(start, "+")

    def _read(self, start: int, need: int, *, is_config: bool = False) -> Span | None:
        text = self.text
        opening = None
        if any(quote in text[start : start + 11] for quote in "\"'`"):
            opening = compiled(_OPENING).match(text, start)
        start = opening.end() if opening else start
        if (
            self.noun in ("authorization", "auth", "token", "key")
            and " " in text[start : start + 10]
        ):
            scheme = compiled(_SCHEME).match(text, start)
            if scheme:
                start, is_config = scheme.end(), self.noun == "authorization"
                need = ANYTHING if is_config and not text[start : start + 6].isalpha() else PASSWORD
        if not opening:
            return self._bare(start, need, is_config)
        end = self._quoted_end(start, opening[1])
        value = text[start:end]
        if len(opening[1].lstrip("\\")) < 3 and value[:1] in (" ", ")", ",", ";", "\n", "+"):
            return None  # The quote closed a string that ended in the name.
        if "${" in value or (value.isupper() and "_" in value and values.mentions_secret(value)):
            return None
        is_label = _letters(value) in (_letters(self.name), self.noun)
        if is_label and not is_config:
            return None
        return (start, end) if self._is_secret(value.strip(), need) else None

    def _quoted_end(self, start: int, quote: str) -> int:
        spans_lines = len(quote.lstrip("\\")) == 3 or self.name.isupper()
        closing = quote.replace("\\", r"\\")
        body = rf"(?:\\.|[^\\])*?(?={closing})" if quote[0] != "\\" else rf".*?(?<!\\)(?={closing})"
        limit = start + 16384
        match = compiled(f"(?s){body}").match(self.text, start, limit)
        if match and (spans_lines or "\n" not in match[0]):
            return match.end()
        return self._bare_end(start, "+")

    def _bare_end(self, start: int, repeat: str) -> int:
        match = compiled(_BARE + repeat).match(self.text, start)
        return start + len(_before_wide_text(match[0]).rstrip(",;)}]\\")) if match else start

    def _bare(self, start: int, need: int, is_config: bool) -> Span | None:
        end = self._bare_end(start, "{1,200}")
        value = self.text[start:end]
        if not self._is_secret(value, need) or values.is_code(self.text[start : end + 1].strip()):
            return None
        if values.is_code(value) or value[0] in "[{(" and not values.looks_random(value):
            return None
        rest = self.text[end : end + 80].partition("\n")[0].partition("\\n")[0]
        if value.isidentifier() and not values.looks_random(value):
            if not self._is_literal_word(value, rest, is_config):
                return None
        elif value.replace("-", "").rstrip(".:").isalpha() and not is_config and rest.strip():
            return None
        if end - start > 150:
            return start, self._bare_end(start, "+")
        if self._begins_line() and not is_config and rest.replace(" ", "").rstrip().isalnum():
            return start, end + len(rest.rstrip()) * value.isalpha()
        return start, end

    def _is_literal_word(self, word: str, rest: str, is_config: bool) -> bool:
        """Whether an unquoted word is the value itself, and not a variable or a type."""
        has_digit = any(char in DIGITS for char in word)
        in_code = rest.startswith((",", ")", ";", " }", " =", " |", " ?", " +"))
        if rest.startswith(";") and is_config:
            in_code = False
        if in_code:
            return has_digit and not (values.mentions_secret(word) and word[-2] not in DIGITS)
        if has_digit or is_config:
            return has_digit or not (word.isupper() and values.mentions_secret(word))
        is_named = "_" in word or not word.islower() or word in self.name.lower()
        if is_named and word != "secret":
            return False
        is_attribute = self.name.startswith(("self.", "this."))
        return self._begins_line() and not is_attribute and not values.is_sentence(word + rest)

    def _begins_line(self) -> bool:
        line = self.before.rpartition("\n")[2].rpartition("\\n")[2]
        return not line.strip(" \t-+→" + DIGITS)

    def _is_secret(self, value: str, need: int | None = None) -> bool:
        need = self.need if need is None else need
        if len(value) < 3 or values.is_stand_in(value) or values.is_location(value):
            return False
        if need == ANYTHING:
            is_message = values.is_sentence(value) and (value[0].isupper() or self.noun in value)
            is_count = value.isdigit() and (
                len(value) < 4 or self.noun == "token" and len(value) < 9
            )
            return not is_count and not is_message and any(map(str.isalnum, value))
        if need == PASSWORD:
            return values.looks_like_password(value.replace("; ", ";"))
        is_plain_key = self.name.lower() == "key" and not self.before.endswith(("?", "&"))
        if is_plain_key and values.is_digest_or_uuid(value):
            return False
        return (
            len(value) >= 16 and not value.strip(NAME_CHARS + "+/=") and values.looks_random(value)
        )


def _letters(name: str) -> str:
    return "".join(char for char in name.lower() if char in LETTERS + DIGITS)


def _before_wide_text(value: str) -> str:
    """Chinese and Japanese put no space between a value and the rest of the sentence."""
    if value.isascii():
        return value
    return value[: next((at for at, char in enumerate(value) if char >= "\u3000"), len(value))]
