"""The agent's door to memory. All that comes through it is only proposed."""

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.briefing import review
from recall_memory.harness.protocol import Json
from recall_memory.history import capture
from recall_memory.mcp.answer import Answer
from recall_memory.memory import proposals
from recall_memory.memory.item import State
from recall_memory.search.searcher import Searcher

_COMMAND = (
    "/recall:memory in Claude Code and Gemini CLI, $recall:memory in Codex and Copilot CLI, "
    "/recall-memory in OpenCode"
)
_SEND = "Send them all in one call, as `proposals`, even if the list is empty."
_ASK = (
    "Nothing has changed yet. Show the user these proposals with their ids, and say that Recall's "
    f"memory command ({_COMMAND}) takes `accept` for all, or `accept ID…` for some. "
    "Only the user may run it."
)
_ASK_TO_KEEP = (
    "It is only suggested. Tell the user that Recall's memory command ({command}) puts it in "
    "force, with `keep {id}`. Only the user may run it."
)


def answer(searcher: Searcher, arguments: Json) -> Answer:
    project = searcher.project
    if not project.config.capture_history:
        raise RecallError("This project keeps no history, so there is nothing to remember it by.")
    if "proposals" in arguments:
        outcome = proposals.propose(project, arguments["proposals"])
        return Answer(review.report(outcome), _ASK if outcome.recorded else "")
    capture.catch_up(project, None, patience=5)  # The turn in progress is not logged yet.
    if "remember" in arguments:
        return _remember(project, arguments["remember"])
    packet = review.packet(project)
    if not packet:
        return Answer("", "There is nothing to review yet.")
    return Answer(packet, f"{review.TASK} {_SEND}")


def _remember(project: Project, words: str) -> Answer:
    item = proposals.remember(project, words)
    if item.state == State.IN_FORCE:
        return Answer(item.text, f"It is in force already, as {item.id}.")
    return Answer(item.text, _ASK_TO_KEEP.format(command=_COMMAND, id=item.id))
