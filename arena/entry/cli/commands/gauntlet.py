"""Play a bot against every house bot, and show where it is weak."""

import argparse
import secrets
import time
from pathlib import Path
from typing import Any, NoReturn

from arena.entry.cli import arguments, files, output
from arena.features.submissions.players import read_submissions
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

SHARE = Setting("fail-under", "Percent of the matches", 50, 0, 100, whole=False)
SECONDS_BETWEEN_LOOKS = 0.2


def describe(parser: argparse.ArgumentParser) -> None:
    arguments.add_game(parser)
    parser.add_argument("player", metavar="PLAYER", help=arguments.PLAYER)
    parser.add_argument(
        "--matches", metavar="N", help="against each opponent; by default 3 to 20, by the game"
    )
    parser.add_argument(
        "--against", metavar="PLAYER", action="append", default=[], help="only this opponent; may be repeated"
    )
    parser.add_argument("--watch", action="store_true", help="play again on each save, and show what changed")
    parser.add_argument(
        "--fail-under",
        metavar="PERCENT",
        help="exit with 1 if it wins less of its matches; a draw is half a win",
    )
    arguments.add_play_options(parser)


def run(args: argparse.Namespace) -> int:
    from arena.entry.boot import boot

    least = SHARE.read(args.fail_under.strip().removesuffix("%")) if args.fail_under else 0
    boot()
    if args.watch:
        _watch(args)
    record = _play(args)
    (output.print_json if args.json else _tell)(record)
    if too_weak := _percent_won(record) < least:
        files.report(f"It won {_percent_won(record):.1f}% of its matches, which is under {least:g}%.")
    return int(record["status"] != "finished" or too_weak)


def _play(args: argparse.Namespace) -> dict[str, Any]:
    from arena.base.actors import OPERATOR
    from arena.core.matches.models import Match
    from arena.features.training.sparring.operations import start_gauntlet
    from arena.features.training.sparring.records import gauntlet_record
    from arena.play.workers.inline import command_worker, play

    settings, house = arguments.split_settings(args.set), get_game(args.game).house_bots
    against = arguments.split_players(args.against)
    typed = [args.player, *(f"house:{each}" if each.lower() in house else each for each in against)]
    with (
        command_worker() as worker,
        files.lineup(worker, args.game, typed, settings, args.run_with) as chosen,
        output.progress_bar("Gauntlet") as show,
    ):
        player, *opponents = files.one_each(chosen, typed)
        gauntlet = start_gauntlet(
            OPERATOR,
            args.game,
            player,
            settings,
            matches=args.matches,
            seed=chosen.seed(args.seed),
            against=opponents,
            reserved_for=worker.lease,
        )
        planned = gauntlet.bouts.count()

        def ended() -> bool:
            played = planned - Match.objects.open().filter(bout__gauntlet=gauntlet).count()
            show(played, planned, f"{played} of {planned} matches")
            return played == planned

        play(worker, ended)
    return gauntlet_record(OPERATOR, gauntlet)


def _watch(args: argparse.Namespace) -> NoReturn:
    """Each run has the same seed, so that a change in the results comes from the code."""
    watched = [
        file
        for submission in read_submissions(args.player) or ()
        for file in (submission.files if not submission.copy else [submission.origin])
        if file
    ]
    if not watched:
        raise Refusal("--watch needs a player that is a file, or a command that names one.")
    args.seed = args.seed or str(secrets.randbits(59))
    earlier = None
    while True:
        saved = _saves(watched)
        try:
            record = _play(args)
        except Refusal as refusal:
            files.report(str(refusal))
        else:
            if args.json:
                output.print_json(record)
            else:
                _tell(record) if earlier is None else _tell_changes(earlier, record)
            earlier = record
        print(end="" if args.json else "\nWaiting for the next save. Ctrl-C stops.\n\n", flush=True)
        while _saves(watched) == saved:
            time.sleep(SECONDS_BETWEEN_LOOKS)
        time.sleep(SECONDS_BETWEEN_LOOKS)  # An editor may save in several steps.


def _saves(watched: list[Path]) -> dict[Path, int]:
    """When these files were last written, and those of their kind beside them, which they may import."""
    try:
        beside = (each for file in watched for each in file.parent.iterdir() if each.suffix == file.suffix)
        return {file: file.stat().st_mtime_ns for file in beside if file.suffix or file in watched}
    except OSError:
        return {}


def _percent_won(record: dict[str, Any]) -> float:
    return float(100 * (record["wins"] + record["draws"] / 2) / (record["planned"] or 1))


def _tell_changes(earlier: dict[str, Any], record: dict[str, Any]) -> None:
    from arena.features.training.sparring.operations import find_gauntlet
    from arena.features.training.sparring.progress import change_between
    from arena.features.training.sparring.results import results_of

    def summary(row: dict[str, Any]) -> tuple[str, object, int]:
        return f"{row['wins']}-{row['draws']}-{row['losses']}", row["score"], row["faults"]

    print(f"Gauntlet {record['id']}: {record['headline']}, and before {earlier['headline']}.")
    old, new = (results_of(find_gauntlet(each["id"])) for each in (earlier, record))
    if change := change_between(get_game(record["game"]), old, new):
        print(f"{change['verdict'].capitalize()}. {change['sentence']}\n")
    before = {row["name"]: summary(row) for row in earlier["opponents"]}
    changes = [
        (
            row["name"],
            *(f"{old} -> {new}" for old, new in zip(before[row["name"]], summary(row), strict=True)),
        )
        for row in record["opponents"]
        if summary(row) != before[row["name"]] and row["score"] is not None
    ]
    if changes:
        output.print_columns(("opponent", "won-drawn-lost", "mean score", "faults"), changes)
    _tell_next(record)


def _tell(record: dict[str, Any]) -> None:
    game = get_game(record["game"])
    tally = f"won {record['wins']}, drew {record['draws']} and lost {record['losses']}"
    lead = f"scored {record['headline']}" if game.ranked_by_score and record["played"] else tally
    print(f"{game.title}, gauntlet {record['id']}: {record['name']} {lead}.\n")
    wins = {} if game.ranked_by_score else {"wins": "won", "draws": "drawn", "losses": "lost"}
    columns = {
        "name": "opponent",
        **wins,
        "score": f"mean {game.score_name}",
        "their_score": "theirs",
        "faults": "faults",
    }
    rows = ([row[key] for key in columns] for row in record["opponents"] if row["score"] is not None)
    output.print_columns(list(columns.values()), rows)
    print("", *record["findings"], sep="\n")
    for fact in record["facts"]:
        examples = "".join(
            f" See match {match}, {game.round_name} {at}." for match, at in fact["examples"][-1:]
        )
        print(f"{fact['label']}: {fact['value']}. {fact['sentence']}{examples}")
    if record["habits"]:
        print(
            "\nHabits that an opponent could use:", *(it["sentence"] for it in record["habits"]), sep="\n  "
        )
    _tell_next(record)


def _tell_next(record: dict[str, Any]) -> None:
    """The matches to learn from, and the next house bot to beat."""
    by_score, lines = get_game(record["game"]).ranked_by_score, []
    for row in record["opponents"]:
        matches = [each for each in row["matches"] if each["outcome"] == "loss"]
        if by_score and row["score"] is not None:
            matches = [min(row["matches"], key=lambda each: (each["outcome"] == "void", each["score"]))]
        if matches:
            lines.append(f"{row['name']}: {' '.join(str(each['id']) for each in matches)}")
    if lines:
        title = "Its worst match against each" if by_score else "The matches that it lost"
        print(f"\n{title}. `arena replay NUMBER` opens one.", *lines, sep="\n  ")
    for number, rung in enumerate(record["ladder"], 1):
        if rung["is_next"]:
            print(
                f"\nNext to beat is {rung['name']}, {number} of {len(record['ladder'])} on the ladder. {rung['hint']}"
            )
    if record["status"] != "finished":
        print(f"\nOnly {record['played']} of {record['planned']} matches were played. {record['note']}")
