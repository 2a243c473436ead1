"""Play a bot against every house bot, and show where it is weak."""

import argparse
from typing import Any

from arena.entry.cli import arguments, output


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument(
        "player", metavar="URL", help="the bot: a URL or house:NAME, optionally led by LABEL="
    )
    parser.add_argument(
        "--matches", metavar="N", help="against each house bot; by default 3 to 20, by the game"
    )
    arguments.add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    boot()
    from arena.base.actors import OPERATOR
    from arena.core.matches.models import Match
    from arena.features.training.sparring.operations import start_gauntlet
    from arena.features.training.sparring.records import gauntlet_record
    from arena.play.workers.inline import command_worker, play

    settings = arguments.split_settings(args.set)
    with command_worker() as worker, output.progress_bar("Gauntlet") as show:
        gauntlet = start_gauntlet(
            OPERATOR,
            args.game,
            args.player,
            settings,
            matches=args.matches,
            seed=args.seed,
            reserved_for=worker.lease,
        )
        planned = gauntlet.bouts.count()

        def ended() -> bool:
            played = planned - Match.objects.open().filter(bout__gauntlet=gauntlet).count()
            show(played, planned, f"{played} of {planned} matches")
            return played == planned

        play(worker, ended)
    record = gauntlet_record(OPERATOR, gauntlet)
    if args.json:
        output.print_json(record)
    else:
        _tell(record)
    return int(record["status"] != "finished")


def _tell(record: dict[str, Any]) -> None:
    from games.registry import get_game

    game = get_game(record["game"])
    print(
        f"{game.title}, gauntlet {record['id']}: {record['name']} won {record['wins']}, "
        f"drew {record['draws']} and lost {record['losses']}.\n"
    )
    output.print_columns(
        ("opponent", "won", "drawn", "lost", f"mean {game.score_name}", "theirs", "faults"),
        (
            [row[key] for key in ("name", "wins", "draws", "losses", "score", "their_score", "faults")]
            for row in record["opponents"]
            if row["score"] is not None
        ),
    )
    print("", *record["findings"], sep="\n")
    if record["habits"]:
        print(
            "\nHabits that an opponent could use:",
            *(habit["sentence"] for habit in record["habits"]),
            sep="\n  ",
        )
    if record["status"] != "finished":
        print(f"\nOnly {record['played']} of {record['planned']} matches were played. {record['note']}")
