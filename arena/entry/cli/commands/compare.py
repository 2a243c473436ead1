"""Play two versions of a bot until it is clear which is better, or that there is no telling.

Half of the trials are matches between the two. In the others each plays the same house bots on the same seed.
Ctrl-C stops it and shows the score so far.
"""

import argparse
from contextlib import suppress
from typing import Any

from arena.entry.cli import arguments, files, output
from games.competition.sequential import MOST_TRIALS, Verdict


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("old", metavar="OLD", help=arguments.PLAYER)
    parser.add_argument("new", metavar="NEW", help="the same for the other bot")
    parser.add_argument(
        "--against",
        metavar="WHOM",
        help="each-other, house or both; by default both, or house in a game ranked by score",
    )
    parser.add_argument(
        "--max-trials", metavar="N", default=MOST_TRIALS, help="give up after this many (default %(default)s)"
    )
    parser.add_argument("--fail-if-worse", action="store_true", help="exit with 1 if the old bot is better")
    arguments.add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    boot()
    from arena.features.training.sparring.comparison import Comparison
    from arena.play.workers.inline import command_worker

    typed, settings = (args.old, args.new), arguments.split_settings(args.set)
    with (
        command_worker() as worker,
        files.lineup(worker, args.game, typed, settings, args.run_with) as chosen,
        output.progress_bar("Comparing") as show,
    ):
        comparison = Comparison(
            args.game,
            files.one_each(chosen, typed),
            settings,
            against=args.against,
            most_trials=args.max_trials,
            seed=chosen.seed(args.seed),
            reserved_for=worker.lease,
        )
        test = comparison.test
        # A verdict may be asked for at any time, so an interrupted comparison is still a sound one.
        with suppress(KeyboardInterrupt):
            while not comparison.over:
                show(
                    test.trials, comparison.most_trials, f"new {test.new}, old {test.old}, level {test.level}"
                )
                comparison.begin_trial()
                worker.wake()
                worker.run(lambda: not worker.runners and comparison.trial_has_ended())
                comparison.score_trial()
    if args.json:
        output.print_json(comparison.record())
    else:
        _tell(comparison.record())
    return int(args.fail_if_worse and test.verdict() == Verdict.OLD)


def _tell(record: dict[str, Any]) -> None:
    print(record["sentence"])
    if gain := record["gain"]:
        print(
            "The new bot's gain is {mean:+g} {unit} (95% interval: {low:+g} to {high:+g}).".format_map(gain)
        )
    if record["verdict"] == "undecided":
        print("A smaller difference takes more trials: raise --max-trials.\n")
    else:
        print(f"The risk of a wrong verdict is at most {record['risk']:.0%}.\n")
    output.print_columns(
        ("against", "new did better", "old did better", "level"),
        ((kind.replace("-", " "), *tally.values()) for kind, tally in record["against"].items()),
    )
    for side, faults in record["faults"].items():
        if faults:
            print(f"Faults by {record[side]}: {faults:,}. `arena check` names the cause.")
