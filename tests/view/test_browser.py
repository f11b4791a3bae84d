import os
import sys
import time

import pytest

from recall_memory.view import page

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="stands in for xdg-open")

# Like a browser, it writes to its output and stays until it is closed.
OPENER = """#!/bin/sh
echo noise; echo noise >&2
printf %s "$1" > "$HOME/draft" && mv "$HOME/draft" "$HOME/opened"
for _ in $(seq 900); do [ -e "$HOME/closed" ] && break; sleep 0.1; done
"""


@pytest.fixture
def opened(world):
    """The file in which the stand-in notes what it was given."""
    opener = world.home / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text(OPENER)
    opener.chmod(0o755)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME"):
        world.env.pop(name, None)
    world.env["PATH"] = f"{opener.parent}{os.pathsep}{world.env['PATH']}"
    world.logged(("Add a cache.", "Added."))
    yield world.home / "opened"
    (world.home / "closed").touch()


def test_the_slash_command_answers_while_the_browser_is_still_open(world, opened):
    world.env["DISPLAY"] = ":test"
    answer = world.hook("UserPromptExpansion", world.session(), command_name="recall:view")
    path = world.store / page.PAGE
    assert answer["reason"] == f"Wrote 1 turn to {path}\nOpening it in your browser."
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert opened.read_text() == str(path)


def test_without_a_display_the_path_is_printed(world, opened):
    said = world.recall("view")
    assert str(world.store / page.PAGE) in said
    assert "Open that file in any browser" in said
    assert not opened.exists()


def test_no_open_starts_nothing(world, opened):
    world.env["DISPLAY"] = ":test"
    assert "Opening" not in world.recall("view", "--no-open")
    assert not opened.exists()


def test_an_opener_that_cannot_start_is_no_error(world, opened):
    world.env["DISPLAY"] = ":test"
    (world.home / "bin/xdg-open").write_text("#!/no/such/shell\n")
    assert "Open that file in any browser" in world.recall("view")
