"""Compares paths that name one folder in different spellings."""

import os


def real(path: str) -> str:
    """Resolve links. A drive's letter, which editors write in either case, becomes a capital."""
    resolved = os.path.realpath(path)
    return resolved[0].upper() + resolved[1:] if resolved[1:2] == ":" else resolved


def is_within(path: str, folder: str) -> bool:
    path, folder = (os.path.normcase(os.path.join(each, "")) for each in (path, folder))
    return path.startswith(folder)


def spellings(path: str) -> list[str]:
    """List `path`, then its forms with composed and decomposed accents, if they differ."""
    if path.isascii():
        return [path]
    from unicodedata import normalize

    return list(dict.fromkeys([path, normalize("NFC", path), normalize("NFD", path)]))


def moved(path: str, old: str, new: str) -> str:
    """Return the place below `new` that `path` has below `old`."""
    return os.path.normpath(os.path.join(new, os.path.relpath(path, old)))
