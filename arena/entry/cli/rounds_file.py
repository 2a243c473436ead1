"""Writes `rounds.csv` for a command."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from games.errors import Refusal

if TYPE_CHECKING:
    from django.db.models import QuerySet

    from arena.core.matches.models import Match


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rounds-csv", metavar="FILE", type=free_path, help="also write every move to this file"
    )


def free_path(typed: str) -> Path:
    """Checked before anything is played. An earlier file of rounds may be replaced, but no other."""
    path = Path(typed).expanduser()
    try:
        if path.is_dir():
            path /= "rounds.csv"
        if not path.parent.is_dir():
            raise Refusal(f"There is no folder {path.parent}.")
        if path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if not "match,round,".startswith(file.read(12)):
                    raise Refusal(f"{path} exists, and is no file of rounds. Name another.")
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    return path


def write(path: Path | None, matches: "QuerySet[Match]") -> None:
    if path is None:
        return
    from arena.features.exports.rounds import csv_chunks

    try:
        with path.open("wb") as file:
            file.writelines(csv_chunks(matches))
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}.", file=sys.stderr)
