"""Test a bot with a few real rounds. Exits with 1 if it cannot play."""

import argparse
from typing import TYPE_CHECKING

from arena.entry.cli import arguments, output

if TYPE_CHECKING:
    from arena.play.checks.report import Report

REPLY_WIDTH = 60


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("url", metavar="URL", help="where the bot listens, such as localhost:6001")
    parser.add_argument("--dialect", metavar="D", default="", help="by default json")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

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
