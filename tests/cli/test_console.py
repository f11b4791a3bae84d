import io

import pytest

from recall_memory.cli.console import Console


def printed(text):
    stream = io.StringIO()
    console = Console(stream, stream)
    console.line(text)
    console.notice(text)
    return stream.getvalue().splitlines()


@pytest.mark.parametrize(
    "control", "\u202a\u202e\u2066\u2069\u200f\u061c\u206e\ufff9\u2028\U000e0041\x9b\x07"
)
def test_no_control_reaches_the_terminal(control):
    assert printed(f"gnp{control}.exe") == ["gnp.exe"] * 2


@pytest.mark.parametrize("text", ["שלום", "می\u200cخواهم", "👩\u200d💻"])
def test_writing_that_needs_joiners_stays_whole(text):
    assert printed(text) == [text] * 2
