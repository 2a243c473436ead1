"""The folder that holds an arena's data, which only its user may read."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from games.errors import Refusal


def home() -> Path:
    chosen = os.environ.get("ARENA_HOME", "").strip()
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("arena", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot keep data in {folder}: {error.strerror}. Set ARENA_HOME to a folder."
        ) from None
    return folder


def private_file(name: str) -> Path:
    """A file in the home folder, made private if it is new, since the folder may be one that others can enter."""
    path = home() / name
    if not path.exists():
        try:
            path.touch(mode=0o600)
        except OSError as error:
            raise Refusal(
                f"Cannot write {path}: {error.strerror}. Set ARENA_HOME to a folder of yours."
            ) from None
    return path


def secret_key() -> str:
    path = private_file("secret-key")
    if not path.stat().st_size:
        with FileLock(home() / "secret-key.lock"):
            if not path.stat().st_size:
                path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
