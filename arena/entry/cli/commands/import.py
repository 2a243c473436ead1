"""Take over the arena in a file that `arena export` wrote."""

import argparse
from datetime import datetime
from pathlib import Path

from arena.entry.cli.output import progress_bar
from games.errors import Refusal


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument(
        "--replace", action="store_true", help="replace this arena's records, after saving a copy"
    )


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    boot(site=True)
    from arena.base.home import home
    from arena.features.exports.archive.restoring import holds_records, import_arena
    from arena.features.exports.archive.tables import in_words
    from arena.features.exports.archive.writing import export_arena

    copy = home() / f"arena-before-import-{datetime.now():%Y%m%d-%H%M%S-%f}.jsonl.gz"
    if holds_records():
        if not args.replace:
            raise Refusal(
                "This arena has records of its own. Add --replace, or set ARENA_HOME to a new folder."
            )
        with progress_bar("Saving a copy") as progress:
            export_arena(copy, progress)
    try:
        with progress_bar("Importing") as progress:
            counts = import_arena(Path(args.file).expanduser(), progress)
    except Refusal as refusal:
        copy.unlink(missing_ok=True)
        raise Refusal(f"{refusal} Nothing was changed.") from None
    print(f"Imported {args.file} ({in_words(counts)}). Its tokens work here.")
    if copy.exists():
        print(f"What was here before is in {copy}.")
