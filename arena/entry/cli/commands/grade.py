"""Mark a folder or zip of submissions: one row for each person, and a page of feedback for each."""

import argparse
import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files, output
from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import with_a_copy
from games.errors import Refusal
from games.settings import Setting

if TYPE_CHECKING:
    from arena.features.exports.sheets import Sheet
    from arena.features.grading.marks import Mark
    from arena.features.grading.people import Person
    from games.contract import Game

MATCHES = Setting("matches", "Matches against each baseline", 40, 1, 1000)
REPEATS = Setting("repeats", "Meetings of each pair", 2, 0, 1000)
KINDS_OF_FILE = (".csv", ".xlsx", ".json")


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    add = parser.add_argument
    add("submissions", metavar="SUBMISSIONS", help="a folder or zip, as a course system gives it")
    add("--class", dest="people", metavar="LIST", type=Path, help="the class list, as CSV or Excel")
    add("--against", metavar="PLAYER", action="append", default=[], help="a baseline: house:NAME or a file")
    add("--matches", metavar="N", default=MATCHES.default, help="against each baseline (default 40)")
    add("--repeats", metavar="N", help="meetings of each pair in the round robin, or 0 for none")
    add("--out", metavar="FILE", type=Path, action="append", default=[], help="write .csv, .xlsx or .json")
    add("--feedback", metavar="FOLDER", type=Path, help="for the students' pages; by default in ARENA_HOME")
    arguments.add_play_options(parser)


def run(args: argparse.Namespace) -> None:
    from arena.entry.boot import boot

    boot(site=True)
    from arena.base.actors import OPERATOR
    from arena.features.classes.marks import keep
    from arena.features.grading.marks import as_sheet
    from arena.features.grading.people import source_of
    from games.registry import get_game

    game, seed = get_game(args.game), files.unguessable(args.seed)
    for path in args.out:
        if path.suffix.lower() not in KINDS_OF_FILE or not path.parent.is_dir():
            raise Refusal(f"--out takes a .csv, .xlsx or .json file in a folder that exists, not {path}.")
    download = _download(args.submissions)
    people = _people(args, download)
    matched = {person.submission for person in people}
    unmatched = [source_of(it) for number, it in enumerate(download) if number not in matched]
    for source in unmatched:
        files.report(f"{source} is not played, as it is not the one submission of anybody on the list.")
    baselines, marks, folder = _grade(args, game, seed, people, download)
    record = {
        "game": game.slug,
        "seed": seed,
        "people": [it.record() for it in marks],
        "unmatched": unmatched,
    }
    sheet = as_sheet(game, baselines, marks)
    keep(OPERATOR, f"{game.title}: {Path(args.submissions).resolve().name}", sheet)
    if args.json:
        output.print_json(record)
    else:
        _tell(game, baselines, marks)
        print(f"\nFeedback is in {folder}. --seed {seed} plays the same matches again.")
    for path in args.out:
        _write(path, record, sheet)


def _download(typed: str) -> list[Submission]:
    found = read_submissions(typed)
    if not found or found[0].command:
        raise Refusal(f"There is no folder or zip {typed}.")
    return [replace(with_a_copy(it) if it.path else it, is_own=False) for it in found]


def _people(args: argparse.Namespace, download: Sequence[Submission]) -> list["Person"]:
    from arena.features.classes.reading import read_class_list
    from arena.features.grading.people import authors_of, match_people

    if not args.people:
        return authors_of(download)
    try:
        return match_people(read_class_list(args.people.read_bytes()).rows, download)
    except OSError as error:
        raise Refusal(f"Cannot read {args.people}: {error.strerror}.") from None


def _grade(
    args: argparse.Namespace, game: "Game", seed: str, people: list["Person"], download: list[Submission]
) -> tuple[list[str], list["Mark"], Path]:
    from arena.base.actors import OPERATOR
    from arena.base.awake import kept_awake
    from arena.base.home import home
    from arena.core.bots.players import read_players
    from arena.features.files.programs import Programs
    from arena.features.grading.feedback import Feedback, claim_folder
    from arena.features.grading.operations import grade, usual_baselines
    from arena.features.grading.playing import Exam
    from arena.features.training.sparring.drafts import Sparring
    from arena.play.workers.inline import command_worker

    typed = list(dict.fromkeys(arguments.split_players(args.against))) or usual_baselines(game)
    settings = arguments.split_settings(args.set)
    repeats = None if args.repeats is None else int(REPEATS.read(args.repeats))
    matches = int(MATCHES.read(args.matches))
    folder = args.feedback or home() / "feedback" / f"{game.slug}-{datetime.now():%Y%m%d-%H%M%S}"
    claim_folder(folder)
    with (
        kept_awake(),
        command_worker() as worker,
        files.lineup(worker, game.slug, typed, settings, args.run_with) as chosen,
        closing(Programs(worker.loop, game, args.run_with, lines_shown=0)) as programs,
        output.progress_bar("Grading") as show,
    ):
        players = read_players(game, files.one_each(chosen, typed), OPERATOR)
        sparring = Sparring(game, game.read_settings(settings), seed, worker.lease)
        exam = Exam(worker, sparring, dict(zip(typed, players, strict=True)), matches, repeats)
        marks = grade(exam, programs, people, download, show)
        show(0, None, "writing feedback")
        # The line that reruns a match is run from the student's folder.
        anywhere = {it: str(Path(it).resolve()) if Path(it).exists() else it for it in typed}
        Feedback(game, anywhere, settings, folder).write(marks)
    exam.forget()
    return typed, marks, folder


def _write(path: Path, record: object, sheet: "Sheet") -> None:
    kind = path.suffix.lower()
    data = (
        sheet.as_csv()
        if kind == ".csv"
        else sheet.as_xlsx()
        if kind == ".xlsx"
        else json.dumps(record).encode()
    )
    try:
        path.write_bytes(data)
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. The site's Class tab has the marks.") from None


def _tell(game: "Game", baselines: Sequence[str], marks: Sequence["Mark"]) -> None:
    from arena.features.grading.marks import in_words

    def cells(mark: "Mark") -> list[str]:
        estimates, form = (mark.scores, "g") if game.ranked_by_score else (mark.against, ".0%")
        results = [in_words(estimates.get(name), form) for name in baselines]
        faults = f"{mark.faults} fault{'s' * (mark.faults > 1)}." * bool(mark.faults)
        remarks = [mark.problem or faults, f"Code like {mark.copies()}." * bool(mark.similar), *mark.notes]
        return [
            mark.row.name,
            mark.row.id or "",
            *results,
            in_words(mark.place, "d"),
            " ".join(filter(None, remarks)),
        ]

    measure = f"Mean {game.score_name}" if game.ranked_by_score else "The share of the points"
    print(f"{measure} against each baseline, and the place in a round robin, each with its 95% interval.\n")
    output.print_columns(("name", "id", *baselines, "place", "remarks"), map(cells, marks))
