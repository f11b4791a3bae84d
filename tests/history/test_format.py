import io

from hypothesis import given, settings
from hypothesis import strategies as st

from recall_memory.base.text import plain
from recall_memory.base.turn import Event, Kind, Turn
from recall_memory.history import format

STRUCTURE = (
    *("<!-- turn ref=x -->", "<!-- end x -->", "**User** <!-- prompt -->", "- **Ran** `x`", "## "),
    *("<!-- ", " -->", "`", ">", ">> ", ">>>>>>> b", "=======", "\n", "\n\n", " ", "%41", "\u2028"),
)
texts = (
    st.lists(st.sampled_from(STRUCTURE) | st.text(max_size=8), max_size=8).map("".join).map(plain)
)
kinds = st.sampled_from([value for name, value in vars(Kind).items() if name.isupper()])
extras = st.dictionaries(texts.map("x{}".format), texts, max_size=2).map(lambda d: tuple(d.items()))
events = st.builds(
    Event, kinds | texts.filter(bool), texts, texts, texts, texts, st.just(""), extras
)
turns = st.builds(
    Turn,
    texts.filter(bool),
    *[texts] * 6,
    st.lists(events, max_size=5).map(tuple),
    texts,
    texts,
    extras,
    proved=st.just(False),
)


def parsed(data):
    return [format.parse(span.data) for span in format.spans(io.BytesIO(data))]


@settings(max_examples=200)
@given(st.lists(turns, max_size=3))
def test_any_turn_survives_write_and_parse(written):
    data = format.HEADER + b"".join(map(format.render, written))
    assert parsed(data) == written
    assert parsed(data.replace(b"\n", b"\r\n")) == written


def test_text_stands_once_and_verbatim():
    line = "Use `x < y` & *not* <b>50%</b> — ünï 日本語"
    data = format.render(Turn("r", "t", "s", "claude", events=(Event("prompt", "1", line),)))
    assert data.decode().count(line) == 1


def test_hand_edits_and_conflict_markers_are_tolerated():
    ours, theirs = (Turn(r, "t", "s", "claude", events=(Event("prompt", r, r),)) for r in "ab")
    edited = format.render(ours).replace(b"\n**User", b"\nA remark of mine.\n**User")
    data = b"<<<<<<< HEAD\n" + edited + b"=======\n" + format.render(theirs) + b">>>>>>> b\n"
    assert parsed(b"My own title\n" + data) == [ours, theirs]


def test_a_log_cannot_declare_its_own_turn_proved():
    data = format.render(Turn("r", "t", "s", "claude", extra=(("proved", "True"),), proved=True))
    assert parsed(data)[0].proved is False
