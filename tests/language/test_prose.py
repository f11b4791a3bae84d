import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall_memory.language.prose import clipped, error_line, sentences, split


@pytest.mark.parametrize(
    "parts",
    [
        ["It works.", "Does it scale?", "Yes!"],
        ["Edit main.py, e.g. line 3.", "Version 1.2 is out."],
        ["Run `git add . && make` first.", "Then wait (it is slow. Very.) a while."],
        ["Ça marche.", "¿Y ahora?"],
        ["هل انتهيت؟", "نعم."],
    ],
)
def test_sentences_are_split_where_they_end(parts):
    assert split(" ".join(parts)) == parts


def test_cjk_needs_no_spaces():
    assert split("直しました。テストは？通ります！") == ["直しました。", "テストは？", "通ります！"]


def test_markdown_becomes_labelled_sentences():
    found = sentences(
        "## Result\n**Fixed** the [leak](src/a.py).\n\nRemoved:\n- the cache\n\n"
        "| Check | State |\n|---|---|\n| lint | green |\n\n```\nx = 1\ny = 2\nz = 3\n```\n"
        "Run it with:\n```sh\nmake run\n```"
    )
    assert [(s.label, s.text) for s in found] == [
        ("Result", "Fixed the leak."),
        ("Removed", "the cache"),
        ("Removed", "lint: green"),
        ("Result", "Run it with: `make run`"),
    ]


def test_a_wrapped_sentence_is_whole():
    first = "The importer now reads each of the files in turn and writes a single row for"
    assert [s.text for s in sentences(f"{first}\nevery record.")] == [f"{first} every record."]


def test_a_cut_falls_at_the_end_of_a_sentence_or_is_marked():
    assert clipped("The first one is here. The second is too long.", 30) == "The first one is here."
    assert clipped("Run `make all of the things now`", 20) == "Run `make all of…`"


@given(st.text(), st.integers(10, 200))
def test_clipped_text_is_one_line_within_its_limit(text, limit):
    line = clipped(text, limit)
    assert len(line) <= limit
    assert len(line.splitlines()) <= 1


def test_the_line_that_states_the_error_is_chosen():
    assert error_line(["(pass) error paths", "2 failed", "TypeError: no id"]) == "TypeError: no id"


@pytest.mark.parametrize(
    "text",
    [
        "Lint src/**/*.ts and lib/**/*.js only.",
        "Ignore **/*.map and **/*.log files.",
        "It takes **kwargs, and **options too.",
        "Compute 2**10 + 3**2 first.",
        "The type is string | null here.",
        "| string | null",
        ">= 3 replicas are needed.",
        "Call handlers[name](event) directly.",
        "Write `[a](b)` and `**c**` as they are.",
    ],
)
def test_what_only_looks_like_markup_is_quoted_as_it_is(text):
    assert [sentence.text for sentence in sentences(text)] == [text]


def test_bold_marks_go_and_what_they_hold_stays():
    (sentence,) = sentences("**Match `src/**/*.ts`** and 設定は**必須**です")
    assert sentence.text == "Match `src/**/*.ts` and 設定は必須です"


@pytest.mark.parametrize("cell", ["`string | null`", r"`string \| null`", r"string \| null"])
def test_a_bar_within_a_cell_stays(cell):
    (row,) = sentences(f"| Field | Type |\n|---|---|\n| name | {cell} |")
    assert row.text == "name: " + cell.replace("\\", "")
