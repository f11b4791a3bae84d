"""Who said what in Copilot's records of prompts and of answers."""

from recall_memory.base.turn import By, Event, Kind
from recall_memory.harness import messages
from recall_memory.harness.jsonl import all_text, object_at, objects_at, text_at
from recall_memory.harness.protocol import Json

_OBJECTIVE = "Autopilot objective:"


def message(record_id: str, data: Json, *, is_hooks: bool) -> messages.Message:
    """Read a message in the user's role. A hook's has no field that tells it from a person's."""
    text, source = text_at(data, "content"), text_at(data, "source")
    if source.startswith("schedule-"):
        return messages.sent(record_id, text, By.SCRIPT)
    if source == "autopilot-objective":
        return messages.read(record_id, f"/goal {text.removeprefix(_OBJECTIVE).strip()}")
    if is_hooks or source not in ("", "user") or data.get("isAutopilotContinuation"):
        return messages.sent(record_id, text, By.HARNESS)
    return messages.read(record_id, text or ("[image]" if data.get("attachments") else ""))


def is_headless(instructions: Json) -> bool:
    """Only the first line of its system prompt tells that Copilot was run with -p or a pipe."""
    first_line = text_at(object_at(instructions, "data"), "content").partition("\n")[0]
    return "You are running in non-interactive mode" in first_line


def answers(record_id: str, data: Json) -> list[Event]:
    """Read what the user said to a question or to a plan. A client can answer in their place."""
    response = object_at(data, "response")
    if data.get("actor") == "host_automation":
        return []
    if response.get("responseKind") == "exit_plan_mode":
        plan = text_at(response, "planContent", "summary") if response.get("approved") else ""
        feedback = messages.read(record_id, text_at(response, "feedback")).events
        return [Event(Kind.PLAN, record_id, plan), *feedback]
    if answer := text_at(response, "answer"):
        options = [] if response.get("wasFreeform") else [answer]
        return messages.answered(record_id, text_at(response, "question"), [answer], options)
    return _form(record_id, response)


def _form(record_id: str, response: Json) -> list[Event]:
    fields, events = object_at(object_at(response, "requestedSchema"), "properties"), []
    for name, value in object_at(response, "content").items():
        field = object_at(fields, name)
        label = text_at(field, "title") or name
        question = text_at(response, "message") + (f"\n{label}" if len(fields) > 1 else "")
        given = [str(each) for each in value] if isinstance(value, list) else [str(value)]
        options = [*_options(field), *_options(object_at(field, "items")), "True", "False"]
        events += messages.answered(record_id, question, given, options)
    return events


def _options(field: Json) -> list[str]:
    labelled = [*objects_at(field, "oneOf"), *objects_at(field, "anyOf")]
    return [*all_text(field.get("enum")).split("\n"), *(text_at(o, "const") for o in labelled)]
