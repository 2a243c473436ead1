"""Write the whole arena to one file, also while it runs."""

import argparse
from datetime import datetime
from pathlib import Path

from arena.entry.cli.output import progress_bar
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="by default arena-DATE-TIME.jsonl.gz")
    parser.add_argument("--force", action="store_true", help="write over the file if it exists")


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    path = Path(args.file or f"arena-{datetime.now():%Y%m%d-%H%M%S}.jsonl.gz").expanduser()
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is a folder or a device. Name a file to write.")
    if path.exists() and not args.force:
        raise Refusal(f"{path} exists. Name another file, or add --force.")
    boot(site=True)
    from arena.features.exports.archive.tables import in_words
    from arena.features.exports.archive.writing import export_arena

    with progress_bar("Exporting") as progress:
        counts = export_arena(path, progress)
    print(f"Wrote {path} ({in_words(counts)}). It holds seeds and frozen results, so keep it to yourself.")
