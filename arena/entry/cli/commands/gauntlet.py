"""Play a bot against every house bot, and show where it is weak."""

import secrets

from arena.base.actors import OPERATOR
from arena.core.matches.models import Match
from arena.entry.cli import output
from arena.entry.cli.arguments import PLAYER, Arguments, Parser
from arena.entry.cli.lineup import line_up
from arena.features.submissions.players import read_submissions, split_players
from arena.features.submissions.watching import changes, last_saves
from arena.features.training.sparring.operations import find_gauntlet, start_gauntlet
from arena.features.training.sparring.progress import change_between
from arena.features.training.sparring.records import gauntlet_record
from arena.features.training.sparring.results import results_of
from arena.play.workers.inline import play
from games.contract import Message
from games.errors import Refusal
from games.registry import get_game
from games.settings import Setting

SHARE = Setting("fail-under", "Percent of the matches", 50, 0, 100, whole=False)


def describe(parser: Parser) -> None:
    parser.add_game()
    parser.add("player", "PLAYER", PLAYER)
    parser.add("--matches", "N", "against each opponent; by default 3 to 20, by the game")
    parser.add("--against", "PLAYER", "only these opponents", action="append", default=[])
    parser.add_flag("--watch", "play again on each save, and show what changed")
    parser.add("--fail-under", "PERCENT", "exit with 1 if it wins less; a draw is half a win")
    parser.add_play_options()


def run(args: Arguments) -> int:
    least = SHARE.read(args.fail_under.strip().removesuffix("%")) if args.fail_under else 0
    if args.watch:
        _watch(args)
        return 0
    record = _play(args)
    (output.print_json if args.json else _tell)(record)
    won = 100 * (record["wins"] + record["draws"] / 2) / (record["planned"] or 1)
    if won < least:
        output.report(f"It won {won:.1f}% of its matches, which is under {least:g}%.")
    return int(record["status"] != "finished" or won < least)


def _play(args: Arguments) -> Message:
    house, against = get_game(args.game).house_bots, split_players(args.against)
    typed = [args.player, *(f"house:{each}" if each.lower() in house else each for each in against)]
    with line_up(args, typed) as lineup, output.progress_bar("Gauntlet") as show:
        player, *opponents = lineup.players
        gauntlet = start_gauntlet(
            OPERATOR,
            args.game,
            player,
            lineup.settings,
            matches=args.matches,
            seed=lineup.seed,
            against=opponents,
            reserved_for=lineup.worker.lease,
        )
        planned = gauntlet.bouts.count()

        def ended() -> bool:
            played = planned - Match.objects.open().filter(bout__gauntlet=gauntlet).count()
            show(played, planned, f"{played} of {planned} matches")
            return played == planned

        play(lineup.worker, ended)
    return gauntlet_record(OPERATOR, gauntlet)


def _watch(args: Arguments) -> None:
    """Each run has the same seed, so that a change in the results comes from the code."""
    if not (read_submissions(args.player) and last_saves([args.player])):
        raise Refusal("--watch needs a player that is a file, or a command that names one.")
    args.seed = args.seed or str(secrets.randbits(59))
    earlier = None
    for _ in changes([args.player], seconds=0.2):
        try:
            record = _play(args)
        except Refusal as refusal:
            output.report(str(refusal))
        else:
            if earlier and not args.json:
                _tell_changes(earlier, record)
            else:
                (output.print_json if args.json else _tell)(record)
            earlier = record
        print(end="" if args.json else "\nWaiting for the next save. Ctrl-C stops.\n\n", flush=True)


def _tell_changes(earlier: Message, record: Message) -> None:
    def summary(row: Message) -> tuple[str, object, int]:
        return f"{row['wins']}-{row['draws']}-{row['losses']}", row["score"], row["faults"]

    print(f"Gauntlet {record['id']}: {record['headline']}, and before {earlier['headline']}.")
    old, new = (results_of(find_gauntlet(each["id"])) for each in (earlier, record))
    if change := change_between(get_game(record["game"]), old, new):
        print(f"{change['verdict'].capitalize()}. {change['sentence']}\n")
    before = {row["name"]: summary(row) for row in earlier["opponents"]}
    now = {row["name"]: summary(row) for row in record["opponents"] if row["score"] is not None}
    changed = [name for name in now if now[name] != before[name]]
    if rows := [(name, *map("{} -> {}".format, before[name], now[name])) for name in changed]:
        output.print_columns(("opponent", "won-drawn-lost", "mean score", "faults"), rows)
    _tell_next(record)


def _tell(record: Message) -> None:
    game = get_game(record["game"])
    tally = f"won {record['wins']}, drew {record['draws']} and lost {record['losses']}"
    lead = f"scored {record['headline']}" if game.ranked_by_score and record["played"] else tally
    print(f"{game.title}, gauntlet {record['id']}: {record['name']} {lead}.\n")
    wins = {} if game.ranked_by_score else {"wins": "won", "draws": "drawn", "losses": "lost"}
    scores = {"score": f"mean {game.score_name}", "their_score": "theirs"}
    columns = {"name": "opponent", **wins, **scores, "faults": "faults"}
    rows = ([row[key] for key in columns] for row in record["opponents"] if row["score"] is not None)
    output.print_columns(list(columns.values()), rows)
    print("", *record["findings"], sep="\n")
    for fact in record["facts"]:
        example = [f"See match {match}, {game.round_name} {at}." for match, at in fact["examples"][-1:]]
        print(f"{fact['label']}: {fact['value']}. {fact['sentence']}", *example)
    if habits := [it["sentence"] for it in record["habits"]]:
        print("\nHabits that an opponent could use:", *habits, sep="\n  ")
    _tell_next(record)


def _tell_next(record: Message) -> None:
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
            place = f"{number} of {len(record['ladder'])} on the ladder"
            print(f"\nNext to beat is {rung['name']}, {place}. {rung['hint']}")
    if record["status"] != "finished":
        print(f"\nOnly {record['played']} of {record['planned']} matches were played. {record['note']}")
