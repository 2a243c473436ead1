"""Writes matches to files: a replay as one page, and every move as CSV. A path is checked before anything is played."""

from pathlib import Path

from django.db.models import QuerySet

from arena.core.bots.models import Kind
from arena.core.matches.models import Match
from arena.entry.cli.output import report
from arena.features.exports.rounds import csv_chunks
from games.errors import Refusal

ROUNDS_TOO = "also write every move to this file"


def page_path(typed: str) -> Path:
    """Only a web page is replaced: `--html bot.py` is a slip."""
    path = _path(typed, "replay.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"--html takes the name of a web page, such as replay.html, not {path.name}.")
    return path


def rounds_path(typed: str) -> Path:
    """An earlier file of rounds may be replaced, but no other."""
    path = _path(typed, "rounds.csv")
    if path.is_file():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            if not "match,round,".startswith(file.read(12)):
                raise Refusal(f"{path} exists, and is no file of rounds. Name another.")
    return path


def write_page(path: Path, match: Match) -> None:
    """With what the files among its players printed."""
    # It needs the whole site's settings.
    from arena.features.publishing.pages import replay_html

    own = [seat.number for seat in match.seats.all() if seat.kind == Kind.FILE]
    path.write_text(replay_html(match, own), encoding="utf-8")
    report(f"Wrote {path}.")


def write_rounds(path: Path | None, matches: QuerySet[Match]) -> None:
    if path:
        with path.open("wb") as file:
            file.writelines(csv_chunks(matches))
        report(f"Wrote {path}.")


def _path(typed: str, name_in_a_folder: str) -> Path:
    path = Path(typed).expanduser()
    if not path.parent.is_dir():
        raise Refusal(f"There is no folder {path.parent}.")
    return path / name_in_a_folder if path.is_dir() else path
