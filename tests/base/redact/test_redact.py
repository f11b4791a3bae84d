"""Secret forms and look-alikes. {24}, {x24} and {U24} are filled in at run time; «…» is literal."""

import json
import random
import re
import string
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recall_memory
from recall_memory.base.redact import redact
from recall_memory.base.redact.names import CUES
from recall_memory.base.redact.rules import CJK_RULES, RULES
from recall_memory.base.redact.shapes import SHAPES

ALPHABETS = {
    "": string.ascii_letters + string.digits,
    "x": "0123456789abcdef",
    "U": string.ascii_uppercase + string.digits,
}
SLOT = re.compile(r"\{([xU]?)(\d+)\}|«(.*?)»", re.S)


def table(name):
    """One case a line, in which ⏎ is a line break."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if line and not line.startswith("## ")]


def fill(template, seed=0):
    chance = random.Random(f"{seed}{template}")
    secrets = []

    def make(slot):
        secret = slot[3]
        while secret is None or not (slot[3] or re.search(r"\d\D+\d", secret) or len(secret) < 8):
            secret = "".join(chance.choices(ALPHABETS[slot[1]], k=int(slot[2])))
        secrets.append(secret)
        return secret

    return SLOT.sub(make, template), secrets


SHAPE_EXAMPLES = [example for *_, example in SHAPES]
RULE_EXAMPLES = [rule.example for rules in (*RULES.values(), CJK_RULES) for rule in rules]
EXAMPLES = SHAPE_EXAMPLES + RULE_EXAMPLES + [example for _, example in CUES.values()]
FORMS = table("secret_forms.txt")
LOOK_ALIKES = table("look_alikes.txt")
SETTINGS = {
    "alone": lambda text: text,
    "among lines": lambda text: f"Here it is:\n{text}\nThat was all.",
    "crlf": lambda text: f"Here:\n{text}\n".replace("\n", "\r\n"),
    "json": lambda text: json.dumps({"output": f"Here:\n{text}\n"}, ensure_ascii=False),
    "after wide text": lambda text: f"İ 設定 \ud800\n{text}",
}


@pytest.mark.parametrize("template", EXAMPLES + FORMS)
def test_secret_is_removed(template):
    for seed, (name, setting) in enumerate(SETTINGS.items()):
        text, secrets = fill(template, seed)
        result = redact(setting(text))
        assert secrets
        for secret in secrets:
            assert secret[:8] not in result, name
            assert secret[-8:] not in result, name
        assert redact(result) == result, name


@pytest.mark.parametrize("template", FORMS)
def test_only_the_value_is_removed(template):
    assert redact(fill(template)[0]) == SLOT.sub("[REDACTED]", template)


@pytest.mark.parametrize("template", LOOK_ALIKES)
def test_look_alike_is_left_whole(template):
    for seed, (name, setting) in enumerate(SETTINGS.items()):
        text = setting(fill(template, seed)[0])
        assert redact(text) == text, name


@pytest.mark.parametrize("around", ["这是{}请用", "`{}`", "a\\n{}", "x%3D{}", "\x1b[32m{} ", "_{}"])
@pytest.mark.parametrize("template", SHAPE_EXAMPLES)
def test_token_needs_no_word_boundary(template, around):
    token, secrets = fill(template)
    result = redact(around.format(token))
    assert not any(secret in result for secret in secrets)


@pytest.mark.parametrize(
    "line", ["{}\n", '  "{}\\n" +\n', "   12\t{}\n", "+{}\r\n", "{}\\n", "{} "]
)
@pytest.mark.parametrize("kind", ["", "RSA ", "OPENSSH ", "ENCRYPTED "])
@pytest.mark.parametrize("is_cut", [False, True])
def test_private_key_is_removed_however_it_is_laid_out(line, kind, is_cut):
    body = fill("{64} {64} {64} {9}")[1]
    end = [] if is_cut else [f"-----END {kind}PRIVATE KEY-----"]
    text = "".join(map(line.format, [f"-----BEGIN {kind}PRIVATE KEY-----", *body, *end]))
    result = redact(text + "\nThen we deployed it.")
    assert not any(part in result for part in body)
    assert result.endswith("\nThen we deployed it.")


def test_long_value_is_removed_to_its_end():
    for template in ("password={40000} next", 'secret: "{40000}" next', "use Bearer {900} next"):
        assert redact(fill(template)[0]) == SLOT.sub("[REDACTED]", template)


def test_every_cue_holds_its_gate():
    assert all(gate in rule.cue for gate, rules in RULES.items() for rule in rules)


WHOLE = [fill(template)[0] for template in EXAMPLES + FORMS + LOOK_ALIKES]
PIECES = sorted({piece for text in WHOLE for piece in re.findall(r"\w+|\W", text)})
FRAGMENTS = st.one_of(
    st.sampled_from(WHOLE),
    st.sampled_from(PIECES),
    st.sampled_from([*" =:\"'\n\\@", "[REDACTED]", "password", "token", "://"]),
    st.text(max_size=4),
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(FRAGMENTS, max_size=12).map("".join))
def test_redaction_is_idempotent(text):
    once = redact(text)
    assert redact(once) == once


def test_ordinary_prose_compiles_no_pattern():
    prose = (
        "Fix the auth flow: the token is refreshed too late, and the cache key was wrong.\n"
        "The password reset page (https://example.com/auth/reset?next=1) says `key` twice.\n"
        "Run mkdir -p build && pytest tests/test_password_reset_flow.py; all tests pass. "
        "Key point: we keep the secret out of logs. Mail ana@example.com about auth: it is slow."
    )
    program = (
        "import sys; sys.path.insert(0, sys.argv[1]);"
        "from recall_memory.base.redact import redact, values;"
        "print(redact(sys.argv[2]) == sys.argv[2], values.compiled.cache_info().currsize)"
    )
    scripts = Path(recall_memory.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", program, scripts, prose], text=True)
    assert output.split() == ["True", "0"]
