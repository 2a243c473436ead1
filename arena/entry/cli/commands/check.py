"""Test a bot with a few real rounds. Exits with 1 if it cannot play."""

import argparse
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, files, output
from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Submission

if TYPE_CHECKING:
    from arena.play.checks.report import Report

REPLY_WIDTH = 60
MOVES_OF_A_FILE = 5


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument(
        "url",
        metavar="PLAYER",
        help="a file, a folder of files, run:COMMAND, or a URL such as localhost:6001",
    )
    parser.add_argument("--dialect", metavar="D", default="", help="by default json")
    arguments.add_run_with(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    if submissions := read_submissions(args.url):
        return _check_files(args, submissions)
    boot()
    from arena.base.actors import OPERATOR
    from arena.play.checks.operations import check_url

    with output.progress_bar("Checking"):
        report = check_url(OPERATOR, args.game, args.url, args.dialect)
    if args.json:
        output.print_json(report.record())
    else:
        _tell(report)
    return int(not report.passed)


def _check_files(args: argparse.Namespace, submissions: list[Submission]) -> int:
    from arena.features.files.trial import check_all
    from games.registry import get_game

    game, alone = get_game(args.game), len(submissions) == 1
    lines_shown = files.LINES_SHOWN_OF_A_MATCH if alone else 0
    files.report_notes(submissions)
    with output.progress_bar("Checking"):
        records = check_all(game, submissions, args.run_with, lines_shown, MOVES_OF_A_FILE)
    if args.json:
        output.print_json(records[0] if alone else records)
    elif alone:
        [record] = records
        if calls := record["calls"]:
            output.print_columns(
                ("request", "reply", "ms"), ((it["request"], it["reply"], it["milliseconds"]) for it in calls)
            )
        verdict = "can" if record["passed"] else "cannot"
        print(f"\n{record['name']} {verdict} play {game.title}. {record['problem']}".rstrip())
    else:
        output.print_columns(("bot", "check"), ((it["name"], it["problem"] or "passed") for it in records))
    return int(not all(record["passed"] for record in records))


def _tell(report: "Report") -> None:
    subject = report.subject
    print(f"{subject.game.title} at {subject.address.url}, in the dialect {subject.dialect}\n")
    output.print_columns(
        ("request", "status", "reply", "ms"),
        (
            (each.request, str(each.status or "none"), each.reply[:REPLY_WIDTH], each.milliseconds)
            for each in report.exchanges
        ),
    )
    for note in report.notes:
        print(f"\nNote: {note}")
    for finding in report.findings:
        print(f"\n{finding.name}. {finding.cause}\n{finding.cure}\n\nTo see it yourself:\n{finding.curl}")
    print(f"\nThis bot {'can' if report.passed else 'cannot'} play {subject.game.title}.")
