"""Notices when the files of a command's players are saved."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.features.submissions.folders import files_in
from arena.features.submissions.players import read_command, split_label


def changes(players: Sequence[str], seconds: float) -> Iterator[None]:
    """Yields at once, and then after each change that has lasted for `seconds`: an editor may save in steps."""
    seen = told = last_saves(players)
    yield
    while True:
        time.sleep(seconds)
        before, seen = seen, last_saves(players)
        if before == seen != told:
            told = seen
            yield


def last_saves(players: Sequence[str]) -> dict[Path, int]:
    """When each of their files was written, and each of its kind beside it, which it may import."""
    files: list[Path] = []
    with suppress(OSError):
        for _, target in map(split_label, players):
            places: Sequence[Path] = [Path(os.path.expanduser(target))]
            if target.lower().startswith("run:"):
                places = read_command(target[4:]).helpers
            for place in places:
                beside = place.parent.glob(f"*{place.suffix}") if place.suffix else [place]
                files += files_in(place, links=True) if place.is_dir() else beside
        return {file: file.stat().st_mtime_ns for file in files}
    return {}
