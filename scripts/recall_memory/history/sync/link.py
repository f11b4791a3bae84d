"""The folder that the user named for a project, and which of its files are that project's.

It is kept in the user's state folder, where no repository can put one.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from recall_memory.base import config, files, git
from recall_memory.base.project import Project
from recall_memory.base.seal import fingerprint
from recall_memory.base.store import STATE_FILE, SYNC_LINK, Store
from recall_memory.base.user import state_folder
from recall_memory.history.sync.parcel import PREFIX, SUFFIX, Label

_ADDRESS = re.compile(
    r"(?!file:)(?P<scheme>[\w+]+://)?(?:[^@/]*@)?(?P<host>\w[\w.-]+)"
    r"(?(scheme)(?::\d+)?/|:/?)(?P<path>.+?)(?:\.git)?/*"
)
_MOST_NAMES = 200


class Link(NamedTuple):
    folder: str
    file: str  # The one that this machine writes.
    label: Label
    tallies: dict[str, int]  # As of the last sync.
    taken: dict[str, str]  # The version of each file whose turns were taken in.
    synced: str = ""  # When.

    @property
    def path(self) -> str:
        return self.path_of(self.file)

    def path_of(self, file: str) -> str:
        return os.path.join(self.folder, file)

    def versions(self) -> dict[str, str]:
        """Return the version of each of this project's files that is in the folder."""
        there = sorted(set(self.label.kin) & set(os.listdir(self.folder)))
        return {file: files.version(self.path_of(file)) for file in there}


def new(project: Project, folder: str) -> Link:
    label = label_of(project)
    slug = re.sub(r"[^a-z0-9]+", "-", label.name.lower())[:40]
    file = f"{PREFIX}{slug}-{os.urandom(4).hex()}{SUFFIX}"
    return Link(folder, file, label._replace(kin=[file]), {}, {})


def load(store: Store) -> Link | None:
    text = store.outside.read(SYNC_LINK, STATE_FILE)
    if not text:
        return None
    fields = json.loads(text)
    return Link(**{**fields, "label": Label(*fields["label"])})


def save(store: Store, link: Link) -> None:
    store.outside.write(SYNC_LINK, json.dumps(link._asdict()))


def written_here() -> set[str]:
    """Name the files that this machine writes, for any project."""
    projects = Store(state_folder())
    texts = (projects.read(f"{it}/{SYNC_LINK}", STATE_FILE) for it in projects.folders("projects"))
    return {json.loads(text)["file"] for text in texts if text}


def label_of(project: Project) -> Label:
    commits, origin = [], ""
    if project.config.include_git:
        first = git.Run(project.worktree, ["rev-list", "--max-parents=0", "HEAD"])
        origin = git.Run(project.worktree, ["config", "--get", "remote.origin.url"]).text() or ""
        commits = (first.text() or "").split()
    contents = [] if commits else _contents(project)
    return Label(os.path.basename(project.root), commits, _remote(origin), contents, [])


def only_match(label: Label, found: Mapping[str, Label]) -> str:
    """With no commits to go by, name a file of the folder's one project, if it could be this."""
    if not found or any(it.commits for it in (label, *found.values())):
        return ""
    first = min(found)
    ours, theirs = set(label.contents), set(found[first].contents)
    is_one_project = found.keys() <= set(with_kin(found[first], found).kin)
    is_unlike = ours and theirs and len(ours & theirs) < min(len(ours), len(theirs)) / 2
    return first if is_one_project and not is_unlike and not written_here() & found.keys() else ""


def is_alike(ours: Label, theirs: Label) -> bool:
    """Go by the best evidence that both have. A shallow clone has another first commit."""
    if ours.remote and theirs.remote:
        return ours.remote == theirs.remote
    if ours.commits or theirs.commits:
        return not set(ours.commits).isdisjoint(theirs.commits)
    return ours.name == theirs.name


def with_kin(label: Label, found: Mapping[str, Label]) -> Label:
    """Add the files that are alike, and those that another machine has tied to a known one."""
    kin = {*label.kin, *(file for file, other in found.items() if is_alike(label, other))}
    for _ in found:
        for file, other in found.items():
            if file in kin or not kin.isdisjoint(other.kin):
                kin.update([file, *other.kin])
    return label._replace(kin=sorted(kin))


def _remote(origin: str) -> str:
    """Hash what all of a repository's addresses agree in. A local path tells nothing elsewhere."""
    address = _ADDRESS.fullmatch(origin.strip().lower())
    return fingerprint(f"{address['host']}/{address['path']}") if address else ""


def _contents(project: Project) -> list[str]:
    names = (name for name in os.listdir(project.root) if not name.startswith("."))
    return sorted(map(fingerprint, set(names) - {config.FILE_NAME}))[:_MOST_NAMES]
