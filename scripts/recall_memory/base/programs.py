"""Finds a program to run, and never one that a cloned repository brought."""

from __future__ import annotations

import os
from collections.abc import Iterator


def find(name: str, checkout: str) -> str | None:
    """Look `name` up on the PATH. shutil.which would follow relative entries and try "."."""
    project = _project_folders(checkout)
    for folder in _entries(project):
        for suffix in _suffixes(name):
            program = os.path.join(folder, name + suffix)
            if os.path.isfile(program) and os.access(program, os.X_OK):
                places = (os.path.realpath(folder), os.path.realpath(program))
                if not any(_lies_in(place, project) for place in places):
                    return program
    return None


def search_path(checkout: str) -> str:
    """Return the PATH to give such a program, for what it runs in turn."""
    return os.pathsep.join(_entries(_project_folders(checkout)))


def _suffixes(name: str) -> tuple[str, ...]:
    """On Windows, npm installs a harness as a batch file."""
    if os.name != "nt":
        return ("",)
    return (".exe",) if name == "git" else (".exe", ".cmd")


def _entries(project: list[str]) -> list[str]:
    entries = os.environ.get("PATH", os.defpath).split(os.pathsep)
    return [entry for entry in entries if os.path.isabs(entry) and not _lies_in(entry, project)]


def _lies_in(path: str, folders: list[str]) -> bool:
    # Lower case, because macOS and Windows ignore case and a wrong "yes" only skips an entry.
    path = os.path.join(os.path.normpath(path), "").lower()
    return any(path.startswith(os.path.join(folder, "").lower()) for folder in folders)


def _project_folders(checkout: str) -> list[str]:
    return [os.path.abspath(checkout), os.path.realpath(checkout), *repository_folders(checkout)]


def repository_folders(checkout: str) -> list[str]:
    """List the enclosing working tree, and any that it is a linked worktree or submodule of."""
    folders = _and_parents(os.path.realpath(checkout))
    top = next((path for path in folders if os.path.exists(os.path.join(path, ".git"))), None)
    if top is None:
        return []
    pointer = os.path.join(top, ".git")
    if not os.path.isfile(pointer):
        return [top]
    try:
        with open(pointer, "rb") as file:
            link = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
        places = map(os.path.split, _and_parents(os.path.realpath(os.path.join(top, link))))
    except (OSError, ValueError):
        return [top]
    return [top, *(parent for parent, name in places if name == ".git")]


def _and_parents(path: str) -> Iterator[str]:
    yield path
    while path != os.path.dirname(path):
        path = os.path.dirname(path)
        yield path
