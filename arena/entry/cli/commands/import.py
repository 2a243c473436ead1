"""Take over the arena in a file that `arena export` wrote."""

from datetime import datetime
from pathlib import Path

from arena.base.database import Damaged, storage_refusal
from arena.base.database_file import check_for_damage, database_set_aside
from arena.base.home import home
from arena.entry.boot import boot
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.output import progress_bar
from arena.features.exports.archive.restoring import holds_records, import_arena
from arena.features.exports.archive.tables import in_words
from arena.features.exports.archive.writing import export_arena
from games.errors import Refusal


def describe(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_flag("--replace", "replace this arena's records, after saving a copy")


def run(args: Arguments) -> None:
    try:
        boot(site=True)
        copy = _save_a_copy(replace=args.replace)
    except Exception as error:
        if not args.replace or not isinstance(storage_refusal(error) or error, Damaged):
            raise
        with database_set_aside() as damaged:
            boot(site=True)
            _import(args.file)
        print(f"The damaged database is now {damaged}.")
    else:
        _import(args.file, copy)


def _save_a_copy(*, replace: bool) -> Path | None:
    check_for_damage()
    if not holds_records():
        return None
    if not replace:
        raise Refusal("This arena has records of its own. Add --replace, or set ARENA_HOME to a new folder.")
    copy = home() / f"arena-before-import-{datetime.now():%Y%m%d-%H%M%S-%f}.jsonl.gz"
    with progress_bar("Saving a copy") as progress:
        export_arena(copy, progress)
    return copy


def _import(file: str, copy: Path | None = None) -> None:
    try:
        with progress_bar("Importing") as progress:
            counts = import_arena(Path(file).expanduser(), progress)
    except Refusal as refusal:
        if copy:
            copy.unlink()
        raise Refusal(f"{refusal} Nothing was changed.") from None
    print(f"Imported {file} ({in_words(counts)}). Its tokens work here.")
    if copy:
        print(f"What was here before is in {copy}.")
