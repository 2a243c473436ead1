"""Mark a folder or zip of submissions: one row for each person, and a page of feedback for each."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arena.base.actors import OPERATOR
from arena.base.awake import kept_awake
from arena.base.home import home
from arena.core.bots.players import read_players
from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from arena.entry.cli.lineup import line_up, unguessable
from arena.features.classes.marks import keep
from arena.features.classes.reading import read_class_list
from arena.features.exports.sheets import Sheet
from arena.features.grading.feedback import Feedback, claim_folder
from arena.features.grading.marks import Mark, as_sheet, fill_in
from arena.features.grading.people import authors_of, match_people
from arena.features.grading.playing import Exam, usual_baselines
from arena.features.submissions.players import read_submissions, split_players
from arena.features.submissions.unpacking import with_a_copy
from arena.features.training.sparring.drafts import Sparring
from games.contract import Game
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

MATCHES = Setting("matches", "Matches against each baseline", 40, 1, 1000)
REPEATS = Setting("repeats", "Meetings of each pair", 2, 0, 1000)
SHEET_WRITERS = {".csv": Sheet.as_csv, ".xlsx": Sheet.as_xlsx}


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add("submissions", "SUBMISSIONS", "a folder or zip, as a course system gives it")
    parser.add("--class", "LIST", "the class list, as CSV or Excel", dest="people", type=Path)
    parser.add("--against", "PLAYER", "a baseline: house:NAME or a file", action="append", default=[])
    parser.add("--matches", "N", "against each baseline (default 40)", type=MATCHES.read, default=40)
    parser.add("--repeats", "N", "meetings of each pair in the round robin, or 0 for none", type=REPEATS.read)
    parser.add("--out", "FILE", "write .csv, .xlsx or .json", type=_out_path, action="append", default=[])
    parser.add("--feedback", "FOLDER", "for the students' pages; by default in ARENA_HOME", type=Path)
    parser.add_play_options()


def run(args: Arguments) -> None:
    game, seed, found = get_game(args.game), unguessable(args.seed), read_submissions(args.submissions)
    if not found or found[0].command:
        raise Refusal(f"There is no folder or zip {args.submissions}.")
    download = [replace(with_a_copy(it), is_own=False) for it in found]
    rows = args.people and read_class_list(args.people.read_bytes()).rows
    marks = match_people(rows, download) if args.people else authors_of(download)
    unmatched = [it.handed_in_as for it in download if all(mark.submission != it for mark in marks)]
    for name in unmatched:
        output.report(f"{name} is not played, as it is not the one submission of anybody on the list.")
    baselines = list(dict.fromkeys(split_players(args.against))) or usual_baselines(game)
    folder = args.feedback or home() / "feedback" / f"{game.slug}-{datetime.now():%Y%m%d-%H%M%S}"
    claim_folder(folder)
    _grade(args, game, seed, baselines, marks, folder)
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
        write = SHEET_WRITERS.get(path.suffix.lower())
        path.write_bytes(write(sheet) if write else json.dumps(record).encode())


def _out_path(typed: str) -> Path:
    path = Path(typed).expanduser()
    if path.suffix.lower() not in (*SHEET_WRITERS, ".json") or not path.parent.is_dir():
        raise Refusal(f"--out takes a .csv, .xlsx or .json file in a folder that exists, not {path}.")
    return path


def _grade(args: Arguments, game: Game, seed: str, typed: list[str], marks: list[Mark], folder: Path) -> None:
    with (
        kept_awake(),
        ExitStack() as afterwards,
        line_up(args, typed, lines_shown=0) as lineup,
        output.progress_bar("Grading") as show,
    ):
        baselines = dict(zip(typed, read_players(game, lineup.players, OPERATOR), strict=True))
        sparring = Sparring(game, game.read_settings(lineup.settings), seed, lineup.worker.lease)
        exam = Exam(lineup.worker, sparring, baselines)
        afterwards.callback(exam.forget)
        show(0, None, "trying the submissions")
        exam.admit(lineup.programs, list(dict.fromkeys(it.submission for it in marks if it.submission)))
        exam.play(args.matches, args.repeats, show)
        show(0, None, "writing feedback")
        fill_in(marks, exam)
        Feedback(game, lineup.settings, folder).write(marks)


def _tell(game: Game, baselines: Sequence[str], marks: Sequence[Mark]) -> None:
    def cells(mark: Mark) -> list[str]:
        estimates, form = (mark.scores, "g") if game.ranked_by_score else (mark.against, ".0%")
        results = [estimates[name].in_words(form) if estimates else "" for name in baselines]
        place = mark.place.in_words("d") if mark.place else ""
        return [mark.row.name, mark.row.id or "", *results, place, mark.remarks()]

    measure = f"Mean {game.score_name}" if game.ranked_by_score else "The share of the points"
    print(f"{measure} against each baseline, and the place in a round robin, each with its 95% interval.\n")
    output.print_columns(("name", "id", *baselines, "place", "remarks"), map(cells, marks))
