"""Write the whole arena to one file, also while it runs."""

from datetime import datetime
from pathlib import Path

from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.output import progress_bar
from arena.features.exports.archive.tables import in_words
from arena.features.exports.archive.writing import export_arena
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add("file", "FILE", "by default arena-DATE-TIME.jsonl.gz", nargs="?")
    parser.add_flag("--force", "write over the file if it exists")


def run(args: Arguments) -> None:
    path = Path(args.file or f"arena-{datetime.now():%Y%m%d-%H%M%S}.jsonl.gz").expanduser()
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is a folder or a device. Name a file to write.")
    if path.exists() and not args.force:
        raise Refusal(f"{path} exists. Name another file, or add --force.")
    with progress_bar("Exporting") as progress:
        counts = export_arena(path, progress)
    print(f"Wrote {path} ({in_words(counts)}). It holds seeds and frozen results, so keep it to yourself.")
