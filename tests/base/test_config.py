import io
import json

import pytest

from recall_memory import cli
from recall_memory.base import config
from recall_memory.base.config import Config
from recall_memory.base.errors import RecallError
from recall_memory.cli.console import Console
from support.world import ROOT


def saved_as(world, content):
    data = content if isinstance(content, bytes) else content.encode()
    (world.root / "recall.config.json").write_bytes(data)
    return config.load(str(world.root))


def test_the_shipped_file_holds_the_defaults():
    assert json.loads((ROOT / "recall.config.json").read_text()) == Config()._asdict()


@pytest.mark.parametrize(
    "content",
    [
        *(
            '{"capture_history": false}'.encode(codec)
            for codec in ("utf-8-sig", "utf-16", "utf-32")
        ),
        *('{"capture_history": false}'.encode(codec) for codec in ("utf-16-le", "utf-16-be")),
        '// café\r\n{"capture_history": false}'.encode("cp1252"),
        '{\r\n  // off\r\n  "capture_history": false, /* for, } now */\r\n}',
        '# off\n{"capture_history": False}',
        '{"capture_history": "false"}',
        '{"capture_history": "No"}',
        '{"capture_history": 0}',
        "{'capture_history': FALSE}",
        "{capture_history: false}",
        '{"Capture_History": false}',
        '{"captureHistory": false, "$schema": "https://example.com//x", "//": "note"}',
    ],
)
def test_a_file_is_read_as_it_was_meant(world, content):
    assert saved_as(world, content) == (
        Config(capture_history=False),
        {"capture_history": "project"},
        [],
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n// one\n"redact": true\n"on_start": "off"}', "line 4"),
        ('{"capture_histroy": false}', 'the nearest is "capture_history"'),
        ('{"on_start": "never"}', '"off", "ask", "resume"'),
        ('{"max_context_chars": -5}', "whole number"),
        ('{"redact": "maybe"}', "true or false"),
        ('{"redact": -1}', "true or false"),
        ("[]", "expected an object"),
        ("[" * 50_000, "nested"),
        (" " * 200_000, "limit"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_names_the_cause(world, content, cause):
    with pytest.raises(RecallError, match=cause):
        saved_as(world, content)


@pytest.mark.parametrize(
    "key",
    [
        *("theme", "greetings", "search_limit", "capture_tools", "capture_history_days"),
        *("redact_patterns", "include_diff", "output_format"),
        *("sumary_sentences", "on_strat", "search_scoep"),  # These limit nothing that is stored.
    ],
)
def test_any_other_unknown_key_is_reported_and_passed_over(world, key):
    assert saved_as(world, json.dumps({key: 5})) == (Config(), {}, [key])


@pytest.mark.parametrize(
    ("written", "nearest"),
    [
        ("captureHistroy", "capture_history"),
        ("captur-history", "capture_history"),
        ("redcat", "redact"),
        ("redaction", "redact"),
        ("inclde_git", "include_git"),
        ("serach_mode", "search_mode"),
        ("ouput_dir", "output_dir"),
    ],
)
def test_a_misspelt_key_that_limits_storage_is_refused(world, written, nearest):
    with pytest.raises(RecallError, match=f'the nearest is "{nearest}"'):
        saved_as(world, json.dumps({written: False}))


def test_capture_goes_on_past_an_unknown_key_and_the_user_is_told(world):
    saved_as(world, '{"search_limit": 5}')
    world.logged(("Write the importer.", "Written."))
    assert "Write the importer." in (world.store / "history.md").read_text()
    assert "search_limit" in world.hook("SessionStart", world.session())["systemMessage"]
    report = io.StringIO()
    cli.run(["doctor"], Console(report, report), str(world.root))
    assert "search_limit" in report.getvalue()


def test_the_project_overrides_the_user(world):
    world.configure_user(summary_sentences=3, max_context_chars=2000)
    settings = saved_as(world, '{"summary_sentences": "5"}')
    assert settings.config == Config(summary_sentences=5, max_context_chars=2000)
    assert settings.origins == {"summary_sentences": "project", "max_context_chars": "user"}


@pytest.mark.parametrize(
    ("key", "narrow", "wide"),
    [
        ("capture_history", False, True),
        ("redact", True, False),
        ("include_git", False, True),
        ("reminders", False, True),
        ("on_start", "off", "ask"),
        ("search_mode", "ephemeral", "indexed"),
        ("search_scope", "cwd", "project"),
    ],
)
def test_a_project_can_narrow_but_not_widen(world, key, narrow, wide):
    for users, projects in ((narrow, wide), (wide, narrow)):
        world.configure_user(**{key: users})
        assert getattr(saved_as(world, json.dumps({key: projects})).config, key) == narrow


def test_a_project_cannot_turn_on_global_search(world):
    content = '{"allow_global_search": true, "search_scope": "global"}'
    assert saved_as(world, content).config == Config()


def test_xdg_config_home_is_honoured(world, monkeypatch):
    (world.home / "xdg/recall").mkdir(parents=True)
    (world.home / "xdg/recall/config.json").write_text('{"allow_global_search": true}')
    monkeypatch.setenv("XDG_CONFIG_HOME", str(world.home / "xdg"))
    assert world.project.config.allow_global_search
