"""`recall adopt`."""

from argparse import Namespace

from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.seal import machine_key
from recall_memory.base.text import counted
from recall_memory.base.turn import Turn
from recall_memory.base.user import state_folder
from recall_memory.briefing import saved
from recall_memory.cli import caller
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser
from recall_memory.history import adoption, corrections, notes
from recall_memory.history.corrections import Correction
from recall_memory.history.log import Log
from recall_memory.memory.fold import folded
from recall_memory.memory.item import ItemKind

EXAMPLES = """\
  recall adopt          show what would bind the agent
  recall adopt --yes    make those turns yours"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("--yes", action="store_true", help="adopt, and do not only show")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    store = project.store
    if store.is_tracked or corrections.is_tracked(store):
        raise RecallError(
            "git tracks Recall's files here, so they may hold anybody's words. Choose single "
            f"rules with {out.command('memory keep ID')}, or untrack the files if all is yours."
        )
    turns, records = adoption.strangers(store), corrections.sealed_elsewhere(store)
    if not turns and not records:
        out.line("Nothing here was logged under another home, so there is nothing to adopt.")
        return 0
    if args.yes and caller.is_agent(project, out):
        raise RecallError("Only the user adopts turns, and this is an agent's shell. Ask them.")
    amount = f"{counted(len(turns), 'turn')} and {counted(len(records), 'correction')}"
    binding = _would_bind(project, turns, records)
    if args.yes:
        _adopt(project)
        out.line(f"Adopted {amount}.", " These bind the agent now:" if binding else "")
    else:
        out.line(f"{amount} were made under another home.")
        out.line("If you adopt them, these bind the agent:" if binding else "None gives a rule.")
    for line in binding:
        out.line(f"  {line}")
    if not args.yes:
        out.line(f"Nothing has changed yet. If all are yours, run {out.command('adopt --yes')}.")
    return 0


def _would_bind(project: Project, turns: list[Turn], records: list[Correction]) -> list[str]:
    """Fold the log as it would be, and list what binds then and not now."""
    log, own_records = Log(project.store, read_only=True), corrections.load(project.store)
    now = {turn.ref: turn for turn in log.proved_turns(log.timeline())}
    then = now | {turn.ref: turn for turn in turns}
    all_records = sorted({*own_records, *records})

    def rules(turns: dict[str, Turn], records: list[Correction]) -> list[str]:
        items = folded(turns.values(), records).items.values()
        bound = (i for i in items if i.kind == ItemKind.RULE and i.stands and i.proved)
        return [f"{rule.text} [{rule.ref}]" if rule.ref else rule.text for rule in bound]

    already = {*rules(now, own_records), *notes.proved(project)}
    would = [*rules(then, all_records), *notes.pinned_by(project, all_records)]
    return [line for line in would if line not in already]


def _adopt(project: Project) -> None:
    store = project.store
    if not machine_key(create=True):
        raise RecallError(f"Recall cannot make its key in {state_folder()}. Make that writable.")
    with store.lock():
        adoption.adopt_turns(store)
        corrections.adopt(store)
    saved.refresh(project)
