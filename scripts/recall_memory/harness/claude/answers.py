"""The user's words inside a tool's result: answers to questions, and reasons for a refusal."""

import re

from recall_memory.base.turn import Event
from recall_memory.harness import messages
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json

_AFTER_ANSWERS = ". You can now continue"
_AFTER_REASON = "\n\nNote: The user's next message"
_HALF_ANSWERED = r'(?m)^\s*- "(.*)"\n\s*Answer: (.*)'


def to_questions(record_id: str, arguments: Json, data: Json, output: str) -> list[Event]:
    options = _options(arguments)
    answers = object_at(data, "answers") or _from_output(list(options), output)
    events = []
    for question, answer in answers.items():
        labels = options.get(question, [])
        given = _choices(all_text(answer), labels)
        note = text_at(object_at(object_at(data, "annotations"), question), "notes").strip()
        if note not in all_text(answer):
            given.append(note)
        events += messages.answered(record_id, question, given, labels)
    return events


def on_refusal(record_id: str, arguments: Json, refusal: str) -> list[Event]:
    """The harness's own reasons speak of the user in the third person."""
    said = refusal.partition("the user said:")[2].partition(_AFTER_REASON)[0].strip()
    if not said.startswith("The user "):
        return messages.read(record_id, said).events
    given = dict(re.findall(_HALF_ANSWERED, said))
    return to_questions(record_id, arguments, {"answers": given}, "") if given else []


def _options(arguments: Json) -> dict[str, list[str]]:
    found = {}
    for item in objects_at(arguments, "questions"):
        listed = item.get("options")
        offered = listed if isinstance(listed, list) else []
        labels = [text_at(o, "label") if isinstance(o, dict) else str(o) for o in offered]
        found[text_at(item, "question")] = labels
    return found


def _choices(answer: str, labels: list[str]) -> list[str]:
    """Several choices come joined by commas, with anything typed at the end."""
    chosen, rest = [], answer.strip()
    while rest not in labels:
        label = next((label for label in labels if rest.startswith(f"{label}, ")), None)
        if label is None:
            break
        chosen.append(label)
        rest = rest.removeprefix(f"{label}, ")
    return [*chosen, rest] if rest in labels else [answer.strip()]


def _from_output(questions: list[str], output: str) -> dict[str, str]:
    """Without structured answers, they stand in a sentence or in a numbered list."""
    if questions and all(f'"{question}"="' in output for question in questions):
        rest, found = output.partition(_AFTER_ANSWERS)[0], {}
        for question in reversed(questions):
            rest, _, answer = rest.rpartition(f'"{question}"="')
            found[question] = answer.rpartition('"')[0]
        return {question: found[question] for question in questions}
    items = re.split(r"(?m)^\d+\. ", output)[1:]
    if len(items) == len(questions):
        return dict(zip(questions, items))
    return {"\n".join(questions): output}
