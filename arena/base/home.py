"""The folder that holds an arena's data, which only its user may read."""

import errno
import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from arena.base.errors import Unavailable

DATABASE_FILE = "arena.sqlite3"
DISK_IS_FULL = "The disk is full. Free some space: what is stored is safe."


def home() -> Path:
    chosen = os.environ.get("ARENA_HOME", "").strip()
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("arena", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise Unavailable(
            f"Cannot keep data in {folder}: {error.strerror}. Set ARENA_HOME to a folder that you can write to."
        ) from None
    return folder


def read_only(path: Path) -> Unavailable:
    return Unavailable(
        f"{path} is read-only. Make it writable, or copy the data and set ARENA_HOME to the copy."
    )


def private_file(name: str) -> Path:
    """A file in the home folder, made private if it is new, since the folder may be one that others can enter."""
    path = home() / name
    for place in (path.parent, path):
        if place.exists() and not os.access(place, os.W_OK):
            raise read_only(place)
    try:
        if not path.exists():
            path.touch(mode=0o600)
    except PermissionError:
        # On Windows, `os.access` does not look at permissions.
        raise read_only(path.parent) from None
    return path


def secret_key() -> str:
    path = private_file("secret-key")
    if not path.stat().st_size:
        with FileLock(home() / "secret-key.lock"):
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
