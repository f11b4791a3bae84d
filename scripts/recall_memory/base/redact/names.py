"""Names of secrets, and how much each asks of its value before that is removed."""

from __future__ import annotations

from recall_memory.base.redact.values import DIGITS, NAME_CHARS

# What a value must look like to be removed.
ANYTHING, PASSWORD, RANDOM, NEVER = range(4)

# Each cue with the endings that keep it the name of a secret, and an example.
CUES = {
    "pass": (("word", "wd", "phrase", "code", "wort"), "DB_PASSWORD={12}"),
    "pw": (("d",), "Server=db;Uid=app;Pwd={12};"),
    "psk": ((), 'psk="{16}"'),
    "secret": (("key",), "client_secret: {24}"),
    "token": ((), "//registry.example.com/:_authToken={36}"),
    "key": ((), '{"apiKey": "{32}"}'),
    "auth": (("orization",), "Authorization: Basic {28}"),
    "credential": (("s",), "credentials = '{24}'"),
    "bearer": ((), "send it as Bearer {32}"),
    "sig": (("nature",), "https://example.com/file?sv=2024&sig={44}"),
    "cookie": ((), '{"Cookie": "sid={32}"}'),
}
# "Password" in other languages that put spaces between words.
TRANSLATIONS = (
    "contraseña", "contrasena", "senha", "palavra-passe", "mot de passe", "kennwort", "wachtwoord",
    "lösenord", "adgangskode", "passord", "salasana", "hasło", "heslo", "jelszó", "parola", "şifre",
    "пароль", "kata sandi", "mật khẩu",
)  # fmt: skip
PRIVATE = (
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
_LIMIT = 64


class Name:
    """A name in a text. `noun` is its telling part, and `before` what leads up to it."""

    def __init__(self, text: str, start: int, end: int, noun: str, need: int) -> None:
        self.text, self.end, self.noun, self.need = text, end, noun, need
        self.spelling = text[start:end]
        self.before = text[max(start - _LIMIT, 0) : start]

    @property
    def is_password(self) -> bool:
        return self.noun.startswith("pass") and self.noun != "pass"

    @property
    def follows_private_word(self) -> bool:
        """Tell whether the name is the second word of one such as "API key"."""
        return self.before.lower().rstrip().endswith(PRIVATE)

    @property
    def begins_line(self) -> bool:
        line = self.before.rpartition("\n")[2].rpartition("\\n")[2]
        return not line.strip(" \t-+→" + DIGITS)


def name_at(text: str, lowered: str, at: int, cue: str) -> Name | None:
    """The name in which `cue` stands at this position, if it could have a secret for a value."""
    noun = cue
    for ending in CUES[cue][0]:
        if lowered.startswith(ending, at + len(cue)):
            noun += ending
            break
    noun_end = at + len(noun)
    if text[noun_end : noun_end + 1] in "abcdefghijklmnopqrstuvwxyz./);":
        return None
    ahead = text[noun_end : noun_end + _LIMIT]
    suffix = ahead.removesuffix(ahead.lstrip(NAME_CHARS))
    behind = text[max(at - _LIMIT, 0) : at]
    prefix = behind.removeprefix(behind.rstrip(NAME_CHARS))
    before = behind[-len(prefix) - 1 :][:1] if behind != prefix else ""
    if before == "\\" and prefix.startswith(("n", "r", "t")):
        prefix = prefix[1:]
    need = _need(before, prefix, noun, suffix.lower().strip("_-" + DIGITS))
    if need == NEVER:
        return None
    return Name(text, at - len(prefix), noun_end + len(suffix), noun, need)


def translated_name_at(text: str, at: int, word: str) -> Name | None:
    """Sentences are only known in English, so among more words a value must look like a secret."""
    end = at + len(word)
    behind = text[max(at - _LIMIT, 0) : at].rpartition("\\n")[2]
    if text[end : end + 1].isalpha() or (behind[-1:].islower() and text[at].islower()):
        return None
    start = at - len(behind) + len(behind.rstrip(NAME_CHARS))
    following = text[end : end + _LIMIT].partition("\n")[0].partition("\\n")[0]
    is_alone = len(following.lstrip("\"' :=").split()) == 1
    return Name(text, start, end, "password", ANYTHING if is_alone else PASSWORD)


def _need(before: str, prefix: str, noun: str, suffix: str) -> int:
    if noun in ("sig", "signature"):
        return PASSWORD if before in ("?", "&", ";") and not suffix else NEVER
    if suffix == "s":
        return RANDOM
    if suffix and f" {suffix} " not in _VARIANTS:
        return NEVER if suffix.endswith(_ABOUT) or noun in ("key", "auth", "pw") else RANDOM
    if noun not in ("key", "token", "pass", "pw"):
        return ANYTHING if noun.startswith(("pass", "secret", "pwd", "psk")) else PASSWORD
    qualifier = prefix.lower().rstrip("_-.")
    if qualifier.endswith(_PUBLIC) and _last_word(prefix) in _PUBLIC:
        return NEVER
    if qualifier.endswith(PRIVATE):
        return ANYTHING
    if noun == "key":
        return PASSWORD if prefix.isupper() else RANDOM
    is_private = prefix.isupper() or qualifier.endswith(("refresh", "db", "store", "require"))
    return ANYTHING if is_private or before in ("?", "&") else PASSWORD


def _last_word(prefix: str) -> str:
    word = prefix.replace("-", "_").replace(".", "_").rstrip("_").rpartition("_")[2]
    capitals = [at for at, char in enumerate(word) if char.isupper()]
    return word[capitals[-1] if capitals and not word.isupper() else 0 :].lower()
