import pickle

import pytest

from recall_memory.hints import NamedTuple
from recall_memory.turn import Event


class Span(NamedTuple):
    """A stretch."""

    start: int
    end: int = 10

    @property
    def size(self):
        return self.end - self.start

    def moved(self, by):
        return self._replace(start=self.start + by, end=self.end + by)


def test_a_named_tuple_has_its_fields_defaults_and_methods():
    assert Span(4) == (4, 10)
    assert Span(4).size == 6
    assert Span(end=3, start=1).moved(2)._asdict() == {"start": 3, "end": 5}
    assert repr(Span(4)) == "Span(start=4, end=10)"
    assert Span.__doc__ == "A stretch."


def test_it_needs_its_fields_and_takes_no_others():
    with pytest.raises(TypeError):
        Span()
    with pytest.raises(AttributeError):
        Span(1).other = 2


def test_it_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(Event("prompt", "1"))) == Event("prompt", "1")
