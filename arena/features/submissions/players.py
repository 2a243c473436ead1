"""Reads the files, folders, archives and `run:` commands among a command's players."""

import os
import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from arena.base.names import read_name
from arena.features.submissions.downloads import read_download
from arena.features.submissions.folders import NOTEBOOK, bot_in, may_hold_code, why_unplayable
from arena.features.submissions.submission import Submission, bot_name
from arena.features.submissions.unpacking import with_a_copy
from games.errors import Refusal

LABELLED = re.compile(r"(?:(?!run:)([^=/\\?]*)=)?(.*)", re.DOTALL | re.IGNORECASE)
URL_WITH_A_PORT = re.compile(r"\w+://|[^/\\]{2,}:")


def split_players(words: Iterable[str]) -> list[str]:
    """Players may be parted by spaces, commas or both. A command or a path may hold commas itself."""
    players = []
    for word in words:
        target = split_label(word)[1]
        is_whole = target.lower().startswith("run:") or os.path.lexists(os.path.expanduser(target))
        players += [word] if is_whole else word.split(",")
    return [player.strip() for player in players if player.strip()]


def read_submissions(typed: str) -> list[Submission] | None:
    """Those that one player stands for: many for a folder or zip. `None` for a house bot, a URL or the like."""
    label, target = split_label(typed)
    path = Path(os.path.abspath(os.path.expanduser(target)))
    if target.lower().startswith("run:"):
        found = read_command(target[4:])
    elif not target or (URL_WITH_A_PORT.match(target) and not os.path.lexists(path)):
        return None
    elif not label and (os.path.isdir(path) or (os.path.isfile(path) and path.suffix.lower() == ".zip")):
        return read_download(path)
    elif os.path.exists(path):
        found = _read_one(path)
    elif may_hold_code(path.name) or re.match(r"[.~/\\]|[^.]*[/\\]$", target):
        raise Refusal(f"There is no {'file' if path.suffix else 'folder'} {target} (looked for {path}).")
    else:
        return None
    return [replace(found, name=read_name(label)) if label else found]


def split_label(typed: str) -> tuple[str, str]:
    if os.path.lexists(typed):
        return "", typed
    label, target = LABELLED.findall(typed.strip())[0]
    return label.strip(), target.strip()


def _read_one(path: Path) -> Submission:
    """A file, folder or zip as one bot. A kit is always named `bot`, so one elsewhere goes by its folder's name."""
    by_folder = path.stem.lower() == "bot" and path.parent != Path.cwd()
    name = bot_name(path.name if path.is_dir() else path.parent.name if by_folder else path.stem)
    if path.is_dir():
        return bot_in(path, name)
    if path.suffix.lower() in (".zip", NOTEBOOK):
        return with_a_copy(Submission(name, origin=path, is_own=path.suffix.lower() == NOTEBOOK))
    problem = why_unplayable(path)
    return Submission(name, problem=problem) if problem else Submission(name, path, origin=path)


def split_command(text: str, typed_as: str) -> list[str]:
    """On Windows a backslash is part of a path, and no escape."""
    try:
        words = shlex.split(text, posix=os.name != "nt")
    except ValueError as error:
        raise Refusal(f"{typed_as} is no command: {str(error).lower()}.") from None
    return [word.strip('"') for word in words] if os.name == "nt" else words


def read_command(text: str) -> Submission:
    words = split_command(text, f"run:{text}")
    if not words:
        raise Refusal("Give a command after run:, as in 'run:./my-bot --fast'.")
    files = tuple(Path(word).absolute() for word in words if os.path.isfile(word))
    name = bot_name(files[-1].stem if files else Path(words[0]).name)
    return Submission(name, command=tuple(words), helpers=files)
