"""The ways a name is linked to its value: assignment, element, argument, flag or statement."""

from __future__ import annotations

from recall_memory.base.redact import values
from recall_memory.base.redact.expressions import is_expression
from recall_memory.base.redact.literals import bare_end, is_secret, read
from recall_memory.base.redact.names import ANYTHING, PASSWORD, RANDOM, Name
from recall_memory.base.redact.values import BREAK, Span, compiled

_QUOTE = r"""\\{0,7}["']"""
_GAP = r"(?:\s|\\{1,4}[nrt]){0,80}"
_ASSIGNED = (
    r"""(?:\[\d*\]|[\\"'`\]*]{0,9})"""
    r"""(?:(?:: ?&?(?:'static )?| )[\w\[\]|]{1,24}(?: \| \w{1,9})? (?== ))?"""
    r"[ \t]{0,40}(?:=>|[:?]=|=(?![=~])|:(?!:)|：)(?:\*\* )?[ \t]{0,40}"
)
_VALUE_FIELD = (
    rf"(?:{_QUOTE})?,?{_GAP}(?:{_QUOTE})?(?i:value|default)(?:{_QUOTE})? {{0,9}}[:=] {{0,9}}"
)
_ELEMENT = (
    rf"(?:{_QUOTE}|(?: [\w:]{{1,20}}=[^\s<>]{{1,200}}){{1,3}}|</key>{_GAP}<string)?>{_GAP}"
    rf"(?:<value>)?"
    rf"(?:<!\[CDATA\[)?([^<>\n]{{0,4096}}?[^<>\s])(?:\]\]>)?{_GAP}</"
)
_ARGUMENT = rf"(?:{_QUOTE},|\(|(?:{_QUOTE}\]?\)?)? (?:or|\|\||\?\?|[=!]==?)) ?(?={_QUOTE})"
_BLOCK = rf"[|>][+-]? {{0,9}}{BREAK}( {{1,80}})([^\s\\][^\r\n\\]*(?:{BREAK}\1[^\r\n\\]+)*)"
_BELOW = rf"[\\(]?{BREAK}[ \t]{{0,80}}(?={_QUOTE}|[^\s:=\\]{{6,999}}={{0,2}}(?:{BREAK}|\Z))"
_GROUPS = r"""(?:[:=] ?|\bis |^ )[ ("'`*\\]{0,4}((?:[A-Za-z0-9]{4} ){3,5}[A-Za-z0-9]{4})(?![\w-])"""

_LINKING_WORDS = (
    "is", "was", "to", "be", "as", "=", "-", "->", "now", "still", "just", "currently", "actually",
    "--body", "--value", "es", "é", "è", "est", "ist", "är", "—",
)  # fmt: skip
_QUALIFYING_WORDS = ("for", "of", "on", "i", "we", "you", "has", "will", "should", "set", "here")


def value_of(name: Name) -> Span | None:
    """The secret that belongs to a name. Plain tests come first: prose compiles no pattern."""
    text, end = name.text, name.end
    ahead = text[end : end + 120]
    if name.noun.startswith("pass") and (groups := _in_groups(name, ahead.partition("\n")[0])):
        return groups
    link = ahead.lstrip("\"'`\\]* \t")
    field = link.lstrip(",\r\n \t\\rn\"'")[:7].lower()
    if field.startswith(("value", "default")) and (m := compiled(_VALUE_FIELD).match(text, end)):
        return read(name, m.end(), name.need, is_config=True)
    if link.startswith((">", "</key>")) or ("<" in name.before[-9:] and "</" in link):
        element = None if name.before.endswith("</") else compiled(_ELEMENT).match(text, end)
        if element:
            return element.span(1) if is_secret(name, element[1], name.need) else None
    is_assigned = link.startswith(("=", ":", "：", "?=", "[")) or " = " in link[:16]
    if is_assigned and not _starts_sentence(name, link):
        assigned = compiled(_ASSIGNED).match(text, end)
        if assigned:
            return _assigned(name, assigned.end(), assigned[0])
    is_argument = link.lstrip(") ").startswith((",", "(", "||", "??", "or ", "==", "!="))
    if is_argument and ('"' in link[:9] or "'" in link[:9]):
        argument = compiled(_ARGUMENT).match(text, end)
        return _argument(name, argument.end(), argument[0]) if argument else None
    spaced = ahead.removeprefix("'s").lstrip("`*\"'").removeprefix(":")
    if not spaced.startswith((" ", "\t")):
        return None
    words = spaced.partition("\n")[0].partition("\\n")[0].split(None, 8)[:8]
    return (_after_keyword(name, words) or _stated(name, words)) if words else None


def _in_groups(name: Name, line: str) -> Span | None:
    """An app password, which providers show as groups of four letters with spaces between."""
    lengths = [len(word) for word in line.split()]
    if (4, 4) not in zip(lengths, lengths[1:]):
        return None
    match = compiled(_GROUPS).search(line)
    if not match:
        return None
    letters = match[1].lower()
    lacks_vowel = any(set(group).isdisjoint("aeiouy") for group in letters.split())
    is_unpronounceable = lacks_vowel or sum(map(letters.count, "jqxz")) > 1
    is_for_app = "app" in (name.before[-12:] + name.spelling).lower() or name.spelling.isupper()
    is_quoted = line.startswith(('"', "'", '\\"'), match.end())
    if is_unpronounceable or ((is_for_app or is_quoted) and not values.is_sentence(letters)):
        return name.end + match.start(1), name.end + match.end(1)
    return None


def _starts_sentence(name: Name, link: str) -> bool:
    words = link.partition("\n")[0].split(None, 3)
    if len(words) < 3 or words[0] != ":" or name.noun == "authorization":
        return False
    is_word = words[1].isalpha() and words[1][1:].islower()
    return is_word and values.is_sentence(" ".join(words[1:3]))


def _assigned(name: Name, start: int, link: str) -> Span | None:
    text = name.text
    if name.spelling == "PASS" and ":" in link:
        return None  # A test runner's verdict.
    if text.startswith(("|", ">"), start) and name.need != RANDOM:
        block = compiled(_BLOCK).match(text, start)
        return block.span(2) if block and not values.is_stand_in(block[2]) else None
    if text[start : start + 4].lstrip("(").startswith(("\n", "\r", "\\n", "\\r", "\\\n", "\\\r")):
        below = compiled(_BELOW).match(text, start)
        return read(name, below.end(), max(name.need, PASSWORD)) if below else None
    is_config = link == "=" or (name.spelling.isupper() and "=" not in link)
    return read(name, start, name.need, is_config=is_config)


def _argument(name: Name, start: int, link: str) -> Span | None:
    is_setter = link[0] == "(" and name.spelling.rpartition(".")[2].startswith(("set", "with"))
    if link[0] == "(" and not is_setter and name.need != ANYTHING:
        return None
    is_sure = is_setter or name.before.rstrip("\\\"'").endswith("define(")
    return read(name, start, name.need if is_sure else max(name.need, PASSWORD))


def _after_keyword(name: Name, words: list[str]) -> Span | None:
    """The word after a flag, or after a keyword of netrc, SQL or a Dockerfile."""
    first, before = words[0], name.before
    if name.spelling.startswith("-"):
        is_help = name.text.startswith(("  ", "`", '"', "'"), name.end)
        is_help = is_help or before.lower().endswith(("the ", " and ", " or ", " a "))
        is_word = first.isalpha() and (first.isupper() or values.is_sentence(first + " -"))
        if first.startswith("-") or is_word or name.spelling.startswith("--no-"):
            return None
        need = max(name.need, PASSWORD) if is_help else name.need
    elif before.endswith(("ENV ", "setenv ")) or name.spelling == "requirepass":
        need = name.need
    elif name.is_password:
        is_netrc = "login" in before and ("machine " in before or before.startswith("default"))
        is_sql = name.spelling.isupper() or before.endswith(("with ", "encrypted ", "login "))
        if not ((is_netrc and len(words) in (1, 3)) or (is_sql and first.startswith("'"))):
            return None
        need = ANYTHING
    else:
        return None
    return read(name, name.text.index(first, name.end), need, is_config=True)


def _stated(name: Name, words: list[str]) -> Span | None:
    """A value in a sentence: "the password for staging is ..."."""
    position, is_linked = name.end, True
    for number, word in enumerate(words):
        position = name.text.index(word, position)
        is_plain = word.replace("-", "").rstrip(".,;:!?)").isalpha() and word[1:].islower()
        if is_linked and len(word) >= 6 and not (is_plain and len(word) < 20):
            span = _stated_value(name, position, word, number)
            if span:
                return span
        is_linked = word.lower() in _LINKING_WORDS or word.endswith(":")
        is_linked = is_linked or (word == "|" and number == 0)
        if word.endswith((".", ",", ";")):
            break
        if number == 0 and not is_linked and word.lower() not in _QUALIFYING_WORDS:
            break
        position += len(word)
    return None


def _stated_value(name: Name, start: int, word: str, distance: int) -> Span | None:
    is_setting = name.need == ANYTHING and not name.spelling.isalpha()
    need = PASSWORD if name.is_password or is_setting or name.noun == "bearer" else RANDOM
    if name.is_password and distance and word.lstrip("\\").startswith(('"', "'")):
        return read(name, start, ANYTHING if distance == 1 else PASSWORD)
    core = word.lstrip("\"'`*\\“‘")
    if len(core) < (16 if need == RANDOM else 6) or '="' in core or '=\\"' in core:
        return None
    start += len(word) - len(core)
    value = name.text[start : bare_end(name.text, start, "{1,200}")].rstrip("*.,:”’")
    if is_expression(name.text, start):
        return None
    if need == RANDOM and values.is_digest_or_uuid(value):
        is_found = name.follows_private_word or name.noun == "token"
    elif name.is_password and distance and not values.is_stand_in(value):
        phrase = value.split("-")
        is_phrase = len(phrase) > 2 and len(value) >= 20 and all(map(str.isalpha, phrase))
        is_pin = value.isdigit() and len(value) >= 6
        is_found = is_phrase or is_pin or is_secret(name, value, need)
    else:
        is_found = is_secret(name, value, need)
    if not is_found:
        return None
    return start, (start + len(value) if len(value) < 190 else bare_end(name.text, start, "+"))
