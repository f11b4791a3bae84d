"""`recall memory`."""

import re
from argparse import Namespace
from collections.abc import Sequence

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.briefing import saved
from recall_memory.cli import caller, memory_list
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import personal
from recall_memory.memory import checkpoint, correcting, proposals
from recall_memory.memory.item import Item, ItemKind, Scope
from recall_memory.memory.state import Memory

EXAMPLES = """\
  recall memory                                   what is in force, and what is suggested
  recall memory keep 3fa9c21 77b01de              put these in force
  recall memory drop 3fa9c21                      stop remembering one item
  recall memory edit 3fa9c21 "Always use pnpm."   reword it
  recall memory add --personal "Never force-push."
  recall memory accept                            say yes to all that a review proposed"""
_ACTIONS = ("list", "keep", "drop", "edit", "add", "accept")
_WITH_TEXT = (
    r"(?s)((?:--personal\s+)?(?:add(?:\s+--personal)?|edit\s+\S+))"
    r"\s+(?!--personal$|--help$)(\S.*?)(\s--personal)?"
)


def add_arguments(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", choices=_ACTIONS, default="list")
    parser.add_argument("words", nargs="*", metavar="ID|TEXT")
    parser.add_argument("--personal", action="store_true", help="with add or keep: every project")
    parser.add_argument("--all", action="store_true", help="also what has ended or was dropped")
    parser.add_argument("--kind", choices=ItemKind.ALL, help="list only this kind")
    parser.add_argument("--json", action="store_true", help="print items as JSON")
    parser.intermixed = True


def split_typed(typed: str) -> list[str]:
    """Split a slash command's arguments. A text stays as typed, with its quotes and dashes."""
    found = re.fullmatch(_WITH_TEXT, typed.strip())
    if not found:
        return typed.split()
    lead, text, flag = found.groups("")
    if text[0] == text[-1] in "\"'" and text.count(text[0]) == 2:
        text = text[1:-1]
    return [*lead.split(), *flag.split(), f" {text}"]  # With a space in it, it is never an option.


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    memory = checkpoint.recalled(project)
    if args.personal and args.action not in ("add", "keep"):
        raise RecallError("--personal goes with add or keep.")
    if args.action == "list":
        memory_list.show(project, memory, out, args)
        return 0
    if caller.is_agent(project, out):
        raise RecallError(
            "Only the user changes memory, and this is an agent's shell. Ask them to type "
            "Recall's memory command in the session, or to run this in a terminal of their own."
        )
    ids = _correct(project, memory, args)
    saved.refresh(project)
    after = checkpoint.recalled(project).items
    # A personal rule that was dropped is gone altogether.
    changed = [after.get(name) or memory_list.as_dropped(memory.items[name]) for name in ids]
    if args.json:
        out.json([memory_list.as_json(item) for item in changed])
    else:
        _report(changed, out)
    return 0


def _correct(project: Project, memory: Memory, args: Namespace) -> list[str]:
    """Carry out the action, and return the ids of the items that it changed."""
    action, words = args.action, args.words
    if action == "accept":
        return proposals.accept(project, memory, words)
    if action == "add":
        return [correcting.add(project, memory, " ".join(words), everywhere=args.personal)]
    if not words:
        raise RecallError(f"Say what to {action}, by its id. `recall memory` lists the ids.")
    if action == "edit":
        item = correcting.find(memory, words[0])
        return [correcting.edit(project, item, " ".join(words[1:])).id]
    items = [correcting.find(memory, name) for name in words]
    if action == "keep":
        correcting.keep(project, items, everywhere=args.personal)
    else:
        correcting.drop(project, items)
    return list(dict.fromkeys(item.id for item in items))


def _report(changed: Sequence[Item], out: Console) -> None:
    for item in changed:
        where = " in all your projects" if item.scope == Scope.PERSONAL else ""
        state = f"In force{where}" if item.stands else "Dropped"
        out.line(f"{state}: ", (item.id, "bold"), f"  {item.text}")
    if any(item.scope == Scope.PERSONAL and item.stands for item in changed):
        out.line(f"Personal rules are kept in {personal.path()}.")
