"""Writes a match's replay as one file, for a command."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from arena.entry.cli import files
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.core.matches.models import Match


def page_path(typed: str) -> Path:
    """Checked before anything is played. Only a web page is replaced: `--html bot.py` is a slip."""
    path = Path(typed).expanduser()
    if os.path.isdir(path):
        path /= "replay.html"
    if not os.path.isdir(path.parent):
        raise Refusal(f"There is no folder {path.parent}.")
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"--html takes the name of a web page, such as replay.html, not {path.name}.")
    return path


def write(path: Path, match: "Match") -> None:
    """With what the files among its players printed."""
    from arena.core.bots.models import Kind
    from arena.features.publishing.pages import replay_html

    own = [seat.number for seat in match.seats.all() if seat.kind == Kind.FILE]
    try:
        path.write_text(replay_html(match, own), encoding="utf-8")
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    files.report(f"Wrote {path}.")
