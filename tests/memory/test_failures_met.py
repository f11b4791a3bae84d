"""Each story of failures_met.txt draws its remedy in a later session, or nothing."""

import json
import random
import re
from pathlib import Path

import pytest

from recall_memory.base.turn import Status
from recall_memory.harness.shell import command_events, failure_event
from recall_memory.history.condense import condensed
from recall_memory.language.verdict import hidden_failure
from recall_memory.memory import lesson_file, recognition
from recall_memory.memory.fold import fold_in, folded
from recall_memory.memory.state import Memory
from support.turns import edit, turn

_, *STORIES = Path(__file__).with_name("failures_met.txt").read_text("utf-8").split("\n## ")


def happenings(text):
    """Yield each one's mark, the rest of its first line, and its output."""
    for block in re.split(r"\n(?=(?:[$!]|tool|say|edit) )", text.strip()):
        first, _, output = block.partition("\n")
        mark, _, subject = first.partition(" ")
        yield mark, subject.replace("\\n", "\n"), output


def as_event(mark, subject, output):
    if mark == "tool":
        tool, _, subject = subject.partition(" ")
        return failure_event("call", tool, subject, output)
    if mark in "$!":
        return command_events("call", subject, output, Status.OK if mark == "$" else "failed")[0]
    return edit(subject) if mark == "edit" else subject


def reminder(earlier, later):
    events = [as_event(*happening) for happening in happenings(earlier)]
    memory = folded([condensed(turn("Go on.", *events, folder="/w"))])
    ((mark, subject, output),) = happenings(later)
    if mark == "$" and not hidden_failure(subject, output):
        return ""
    found = recognition.after_call(lesson_file.copies(memory.items), subject, output, failed=True)
    return found[0].line if found else ""


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.partition("\n")[0])
def test_story(story):
    earlier, later, expected = re.split(r"\n--\n|\n=> ", story.partition("\n")[2].strip())
    said = reminder(earlier, later)
    assert said == "" if expected == "silence" else expected in said


@pytest.mark.parametrize("seed", range(5))
def test_stories_cut_and_mixed_fold_alike_with_and_without_a_checkpoint(seed):
    chance = random.Random(seed)

    def mangled(mark, subject, output):
        cut = chance.randrange(len(subject) + 1)
        odd = chance.choice([subject] * 6 + [subject[:cut], subject[cut:], "", "x /", "cd ;"])
        return as_event(mark, odd, output)

    turns = []
    for story in chance.sample(STORIES, 40):
        earlier = story.partition("\n")[2].partition("\n--\n")[0]
        events = [mangled(*happening) for happening in happenings(earlier)]
        for part in (events[:2], events[2:]):
            turns.append(condensed(turn("Go on.", *part, session=chance.choice("aaab"))))
    resumed = Memory()
    for each in turns:
        fold_in(resumed, each)
        resumed = Memory.from_json(json.loads(json.dumps(resumed.as_json())))
    assert resumed.of_kind("lesson") == folded(turns).of_kind("lesson") != []
