"""Proves that this machine wrote something, in a way that a cloned repository cannot forge."""

import os

from recall_memory.base import files, user

try:
    from _blake2 import blake2s  # hashlib would load OpenSSL on every turn.
except ImportError:
    from hashlib import blake2s

KEY_BYTES = 32


def fingerprint(content: "str | bytes", key: bytes = b"") -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return blake2s(data, digest_size=8, key=key).hexdigest()


def machine_key(*, create: bool = False) -> bytes:
    """Return the user's secret, which lies outside every project, or b"" if there is none."""
    path = os.path.join(user.state_folder(), "key")
    try:
        if create and not os.path.exists(path):
            _create_key(path)
        with open(path, "rb") as file:
            return file.read(KEY_BYTES)
    except OSError:
        return b""


def machine_name(key: bytes) -> str:
    return fingerprint("machine", key)[:6]


def sealed(content: "str | bytes", *, create: bool = False) -> str:
    """Sign `content` with the machine key or, lacking one, this installation's inode and time."""
    key = machine_key(create=create)
    if not key:
        installed = os.stat(__file__)
        key = f"{installed.st_ino}{installed.st_ctime_ns}".encode()[-KEY_BYTES:]
    return fingerprint(content, key)


def _create_key(path: str) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{path}.{os.getpid()}"
    try:
        with files.open_regular(draft, "wb") as file:
            file.write(os.urandom(KEY_BYTES))
        os.link(draft, path)  # Unlike a rename, this lets only the first of several hooks win.
    except FileExistsError:
        pass
    finally:
        os.unlink(draft)
