"""Play two versions of a bot until it is clear which is better, or that there is no telling.

Half of the trials are matches between the two. In the others each plays the same house bots on the same seed.
Ctrl-C stops it and shows the score so far.
"""

from contextlib import suppress

from arena.entry.cli import output
from arena.entry.cli.arguments import PLAYER, Arguments, Parser
from arena.entry.cli.lineup import line_up
from arena.features.training.sparring.comparison import Comparison
from games.competition.sequential import MOST_TRIALS, Verdict
from games.contract import Message


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add("old", "OLD", PLAYER)
    parser.add("new", "NEW", "the same for the other bot")
    parser.add("--against", "WHOM", "each-other, house or both (the default, unless the game ranks by score)")
    parser.add("--max-trials", "N", "give up after this many (default %(default)s)", default=MOST_TRIALS)
    parser.add_flag("--fail-if-worse", "exit with 1 if the old bot is better")
    parser.add_play_options()


def run(args: Arguments) -> int:
    with line_up(args, (args.old, args.new)) as lineup, output.progress_bar("Comparing") as show:
        worker = lineup.worker
        comparison = Comparison(
            args.game,
            lineup.players,
            lineup.settings,
            against=args.against,
            most_trials=args.max_trials,
            seed=lineup.seed,
            reserved_for=worker.lease,
        )
        test = comparison.test
        # A verdict may be asked for at any time, so an interrupted comparison is still a sound one.
        with suppress(KeyboardInterrupt):
            while not comparison.over:
                score = f"new {test.new}, old {test.old}, level {test.level}"
                show(test.trials, comparison.most_trials, score)
                comparison.begin_trial()
                worker.wake()
                worker.run(lambda: not worker.runners and comparison.trial_has_ended())
                comparison.score_trial()
    (output.print_json if args.json else _tell)(comparison.record())
    return int(args.fail_if_worse and test.verdict() == Verdict.OLD)


def _tell(record: Message) -> None:
    print(record["sentence"])
    if gain := record["gain"]:
        print("The new bot's gain is {mean:+g} {unit} (95% interval: {low:+g} to {high:+g}).".format(**gain))
    if record["verdict"] == "undecided":
        print("A smaller difference takes more trials: raise --max-trials.\n")
    else:
        print(f"The risk of a wrong verdict is at most {record['risk']:.0%}.\n")
    rows = ((kind.replace("-", " "), *tally.values()) for kind, tally in record["against"].items())
    output.print_columns(("against", "new did better", "old did better", "level"), rows)
    for side, faults in record["faults"].items():
        if faults:
            print(f"Faults by {record[side]}: {faults:,}. `arena check` names the cause.")
