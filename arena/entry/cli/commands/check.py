"""Test a bot with a few real rounds. Exits with 1 if it cannot play."""

from contextlib import closing

from arena.base.actors import OPERATOR
from arena.base.calls.loop import Loop
from arena.base.names import printable
from arena.entry.boot import boot
from arena.entry.cli import output
from arena.entry.cli.arguments import Arguments, Parser
from arena.features.files.programs import Programs
from arena.features.files.trial import MOVES_OF_A_CHECK, Trial, try_out
from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Submission
from games.contract import Message
from games.registry import get_game

TEXT_WIDTH = 60


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add("player", "PLAYER", "a file, a folder of files, run:COMMAND, or a URL such as localhost:6001")
    parser.add("--dialect", "D", "by default json", default="")
    parser.add_run_with()
    parser.add_json()


def run(args: Arguments) -> int:
    submissions = read_submissions(args.player)
    return int(not (_check_files(args, submissions) if submissions else _check_url(args)))


def _check_files(args: Arguments, submissions: list[Submission]) -> bool:
    game, alone = get_game(args.game), len(submissions) == 1
    output.report_notes(submissions)
    with (
        output.progress_bar("Checking"),
        closing(Loop()) as loop,
        closing(Programs(loop, args.run_with, output.LINES_SHOWN_OF_A_MATCH * alone)) as programs,
    ):
        trials = try_out(programs, game, submissions, game.read_settings({}), MOVES_OF_A_CHECK)
    records = list(map(_record, trials))
    if args.json:
        output.print_json(records[0] if alone else records)
    elif alone:
        calls = ((it["request"], it["reply"], it["milliseconds"]) for it in records[0]["calls"])
        output.print_columns(("request", "reply", "ms"), calls)
        fault = trials[0].first_fault
        print(f"\n{trials[0].name} {'cannot' if fault else 'can'} play {game.title}. {fault}".rstrip())
    else:
        output.print_columns(("bot", "check"), ((it.name, it.first_fault or "passed") for it in trials))
    return not any(it.first_fault for it in trials)


def _record(trial: Trial) -> Message:
    calls = [
        {
            "request": kind,
            "reply": "" if failure else "ready" if kind == "start" else printable(str(move)),
            "milliseconds": round(seconds * 1000, 1),
            "fault": failure and failure.kind,
        }
        for kind, seconds, move, failure in trial.answers
    ]
    game, problem = trial.program.game.slug, trial.first_fault
    return {"game": game, "name": trial.name, "passed": not problem, "problem": problem, "calls": calls}


def _check_url(args: Arguments) -> bool:
    boot()
    from arena.play.checks.operations import check_url

    with output.progress_bar("Checking"):
        report = check_url(OPERATOR, args.game, args.player, args.dialect)
    (output.print_json if args.json else _tell)(report)
    return bool(report["passed"])


def _tell(report: Message) -> None:
    title = get_game(report["game"]).title
    print(f"{title} at {report['url']}, in the dialect {report['dialect']}\n")
    rows = (
        (it["request"][:TEXT_WIDTH], it["status"] or "none", it["reply"][:TEXT_WIDTH], it["milliseconds"])
        for it in report["calls"]
    )
    output.print_columns(("request", "status", "reply", "ms"), rows)
    for note in report["notes"]:
        print(f"\nNote: {note}")
    for finding in report["findings"]:
        print("\n{name}. {cause}\n{cure}\n\nTo see it yourself:\n{curl}".format_map(finding))
    print(f"\nThis bot {'can' if report['passed'] else 'cannot'} play {title}.")
