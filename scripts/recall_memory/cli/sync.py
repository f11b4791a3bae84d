"""`recall sync`."""

from __future__ import annotations

import os
from argparse import Namespace

from recall_memory.base import paths
from recall_memory.base.errors import RecallError
from recall_memory.base.project import Project
from recall_memory.base.store import SYNC_LINK
from recall_memory.base.text import counted
from recall_memory.cli import caller, syncing
from recall_memory.cli.console import Console
from recall_memory.cli.parser import Parser, nonblank
from recall_memory.history import adoption, capture, trace
from recall_memory.history.sync import link as links
from recall_memory.history.sync import parcel as parcels
from recall_memory.history.sync.link import Link

EXAMPLES = """\
  recall sync ~/Dropbox/recall    once on each machine, in the project
  recall sync                     now, and not only at the next start or end
  recall sync --stop              stop, and take this machine's file out of the folder"""


def add_arguments(parser: Parser) -> None:
    parser.add_argument("folder", nargs="?", type=nonblank, metavar="FOLDER")
    parser.add_argument("--join", metavar="FILE", help="this file in the folder is this project's")
    parser.add_argument("--stop", action="store_true", help="stop syncing this project")


def run(args: Namespace, out: Console) -> int:
    project = Project(args.cwd)
    if (args.folder or args.join or args.stop) and caller.is_agent(project, out):
        raise RecallError("Only the user sets up syncing, and this is an agent's shell. Ask them.")
    if args.stop:
        return _stop(project, out)
    with syncing.alone(project):
        earlier = links.load(project.store)
        link = _named(project, args.folder, earlier) if args.folder else earlier
        if link is None:
            raise RecallError(f"Name a folder first, with {out.command('sync FOLDER')}.")
        capture.catch_up(project)
        done = syncing.run(project, _joined(link, args.join) if args.join else link)
        if earlier and earlier.folder != link.folder and os.path.isdir(earlier.folder):
            parcels.remove(earlier.path)
    out.line(_summary(done))
    _tell_of_files(done, out)
    if not done.peers:
        _tell_of_strangers(done.link, out)
    if adoption.glance(project.store):
        out.line(f"Some turns here were copied from another home; see {out.command('adopt')}.")
    if args.folder:
        out.line("From now on this runs in the background, at each session's start and end.")
        out.line("Whoever can read that folder can read this project's log, and whoever can")
        out.line("write to it can give your agent rules.")
    return 0


def after_forget(project: Project, out: Console) -> None:
    """Take what was erased out of the folder too, if there is one."""
    if not project.store.outside.exists(SYNC_LINK):
        return
    try:
        with syncing.alone(project):
            if link := links.load(project.store):
                _tell_of_files(syncing.run(project, link), out)
    except (OSError, RecallError) as error:
        out.line(f"The sync folder keeps its copy until the next sync. {trace.describe(error)}")
    else:
        out.line("Your other machines erase it at their next sync.")


def _named(project: Project, typed: str, earlier: Link | None) -> Link:
    folder = paths.real(os.path.join(project.start, os.path.expanduser(typed)))
    if any(paths.is_within(folder, root) for root in project.folders()):
        raise RecallError(f"{folder} is inside the project. Name a folder outside it.")
    if not os.path.isdir(os.path.dirname(folder)) or os.path.isfile(folder):
        raise RecallError(f"{folder} is no folder. Make it or mount it, and retry.")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if earlier:
        return earlier._replace(folder=folder)
    link = links.new(project, folder)
    match = links.only_match(link.label, parcels.listing(folder).labels)
    return _joined(link, match) if match else link


def _joined(link: Link, file: str) -> Link:
    name = os.path.basename(file)
    if name not in parcels.listing(link.folder).labels:
        raise RecallError(f"{link.folder} has no file of Recall's called {name}. Check the name.")
    return link._replace(label=link.label._replace(kin=[*link.label.kin, name]))


def _stop(project: Project, out: Console) -> int:
    with syncing.alone(project):
        link = links.load(project.store)
        project.store.outside.remove(SYNC_LINK)
        if link is None:
            out.line("This project is not synced. Nothing was changed.")
        elif os.path.isdir(link.folder):
            parcels.remove(link.path)
            out.line(f"Syncing has stopped, and {link.path} is deleted. Both logs are kept.")
        else:
            out.line(f"Syncing has stopped. {link.path} is out of reach: delete it yourself.")
    return 0


def _summary(done: syncing.Round) -> str:
    news = [f"{counted(done.taken_in, 'turn')} came in"] if done.taken_in else []
    if done.erased:
        news.append(f"erased {counted(done.erased, 'turn')} that you forgot elsewhere")
    if done.is_memory_changed:
        news.append("notes or corrections changed")
    if not done.peers and not news:
        return f"Wrote {done.link.path}. No other machine syncs this project there yet."
    machines = counted(len(done.peers), "other machine")
    return f"Synced with {machines} through {done.link.folder}: {'; '.join(news) or 'no news'}."


def _tell_of_files(done: syncing.Round, out: Console) -> None:
    for name in done.unreadable:
        out.line(f"{name} has not arrived whole, or is damaged, and was passed over.")
    for name in done.holding_forgotten:
        out.line(f"{name} holds something that you removed, until its machine syncs.")
    if done.holding_forgotten:
        out.line("Delete the file of a machine that you no longer use.")


def _tell_of_strangers(link: Link, out: Console) -> None:
    labels, newer = parcels.listing(link.folder)
    if newer:
        out.line(f"These are from a newer Recall, and need an update here: {', '.join(newer)}.")
    if others := sorted(labels.keys() - {*link.label.kin, *links.written_here()}):
        out.line(f"These seem to be of other projects: {', '.join(others)}.")
        out.line(f"If one is this project's, name it with {out.command('sync --join FILE')}.")
