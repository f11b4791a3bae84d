"""Scoring a digest against labelled sessions, beside baselines that need no understanding."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from recall_memory import harness
from recall_memory.base.config import Config
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.turn import Kind, Turn
from recall_memory.briefing import saved
from recall_memory.history import capture
from recall_memory.history.gate import Gate
from recall_memory.language import prose

WINDOW = 400

Label = list[list[str]]  # Present if all the terms of any one list stand close together on a line.


class Case(NamedTuple):
    turns: list[Turn]
    facts: list[Label]
    stale: list[Label]


class Score(NamedTuple):
    facts: float
    stale: float
    mean_chars: int
    max_chars: int


Method = Callable[[list[Turn], int], str]


def load(sessions: Path, labels: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(labels.read_text(encoding="utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            name = record["session"]
            facts, stale = ([item["any"] for item in record[key]] for key in ("facts", "stale"))
        except (ValueError, KeyError, TypeError) as error:
            raise RecallError(
                f"{labels}, line {number}: {error!r}. docs/digest.md gives the format."
            ) from None
        source = harness.identify_or_refuse(str(sessions / f"{name}.jsonl"))
        cases.append(
            Case(capture.read_whole(Gate(_project(), logged_only=True), source), facts, stale)
        )
    if not cases:
        raise RecallError(f"{labels} labels no session. docs/digest.md gives the format.")
    return cases


def score(method: Method, cases: list[Case], budget: int) -> Score:
    facts, stale, sizes = [], [], []
    for case in cases:
        text = method(case.turns, budget)
        shown = list(_windows(text[:budget]))
        facts += [_is_present(label, shown) for label in case.facts]
        stale += [_is_present(label, shown) for label in case.stale]
        sizes.append(len(text))
    shares = (sum(hits) / max(len(hits), 1) for hits in (facts, stale))
    return Score(*shares, sum(sizes) // len(sizes), max(sizes))


def recall(turns: list[Turn], budget: int, engine: str = "auto") -> str:
    """The digest that `recall save` writes with `max_context_chars` set to `budget`."""
    project = _project()
    project.config = Config(include_git=False, max_context_chars=budget)
    return saved.build(project, turns, engine=engine).text


def lead(turns: list[Turn], budget: int) -> str:
    return _conversation(turns)[:budget]


def tail(turns: list[Turn], budget: int) -> str:
    return _conversation(turns)[-budget:]


def at_random(turns: list[Turn], budget: int) -> str:
    sentences = [s for line in _conversation(turns).split("\n") for s in prose.split(line)]
    random.Random(0).shuffle(sentences)
    return "\n".join(sentences)[:budget]


BASELINES: dict[str, Method] = {"lead": lead, "tail": tail, "random": at_random}

_EMPTY_FOLDER = tempfile.TemporaryDirectory()


def _project() -> Project:
    Path(_EMPTY_FOLDER.name, ".recall").mkdir(exist_ok=True)
    return Project(_EMPTY_FOLDER.name)


def _conversation(turns: list[Turn]) -> str:
    return "\n".join(event.text for turn in turns for event in turn.of(Kind.PROMPT, Kind.REPLY))


def _windows(text: str) -> Iterator[str]:
    for line in text.lower().splitlines():
        for start in range(0, max(len(line) - WINDOW // 2, 1), WINDOW // 2):
            yield line[start : start + WINDOW]


def _is_present(label: Label, windows: list[str]) -> bool:
    return any(all(t.lower() in window for t in terms) for terms in label for window in windows)
