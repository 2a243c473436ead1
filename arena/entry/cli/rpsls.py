"""Play a tournament of rock, scissors, paper, lizard, Spock: everyone against everyone."""

import itertools
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size

from arena.entry.boot import boot
from arena.entry.cli.arguments import Parser
from arena.entry.cli.main import run_command
from arena.entry.cli.output import report
from arena.features.submissions.players import split_players
from arena.features.submissions.submission import LANGUAGES
from games.builtin.rpsls.game import GAME
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.core.matches.models import Match

PLAYER = "a name, which is dealt a house strategy; or NAME=house:STRATEGY, NAME=URL, a file or a folder/"
HEADINGS = ("player", "match wins", "game wins")
NOT_JUST_A_NAME = re.compile(rf".*[=:/\\]|(\d+\.){{3}}\d+$|.*({'|'.join(map(re.escape, LANGUAGES))})$")


def main(argv: Sequence[str] | None = None) -> int:
    return run_command("rpsls", lambda: _run(argv))


def _run(argv: Sequence[str] | None) -> int:
    parser = Parser(prog="rpsls", description=__doc__)
    parser.add("--players", "PLAYER", PLAYER, nargs="+", action="extend", required=True)
    parser.add("--best-of", "N", "games in a match (default 5)")
    parser.add("--repeats", "N", "meetings of each pair (default 1)")
    parser.add("--seed", "N", "the same seed and house bots give the same result")
    parser.add_run_with()
    parser.add_argument("-v", "--verbose", action="store_true", help="tell every game")
    args = parser.parse_args(argv)
    args.game, args.format, args.set = GAME.slug, "round-robin", [("best_of", args.best_of)]
    boot()
    from arena.core.tournaments.models import Stage
    from arena.core.tournaments.overview import Overview
    from arena.entry.cli.commands.tournament import play_here

    tournament, _ = play_here(args, deal_strategies(split_players(args.players), Random(args.seed)))
    if tournament.status != Stage.FINISHED:
        raise Refusal(tournament.note)
    matches = tournament.all_matches.order_by("pk").prefetch_related("seats")
    if args.verbose:
        for match in matches:
            for paragraph in commentary(match):
                print(paragraph, end="\n\n")
    else:
        for name in sorted(set(matches.filter(seats__forfeited=True).values_list("seats__name", flat=True))):
            report(f"rpsls: {name} forfeited. `arena check` finds out why.")
    rows = Overview(tournament, reveal=True).rows
    print(table([(entrant.name, standing.wins, standing.score) for entrant, standing in rows]))
    return 0


def deal_strategies(typed: Sequence[str], dice: Random) -> list[str]:
    """A bare name plays the house strategy of that name, or else one that nobody has yet."""
    named = {re.split("[=:]", player)[-1].strip().lower() for player in typed}
    deck = sorted(dice.sample(list(GAME.house_bots), len(GAME.house_bots)), key=lambda name: name in named)
    dealt = itertools.cycle(deck)
    return [
        player
        if NOT_JUST_A_NAME.match(player)
        else f"{player}=house:{player if player.lower() in GAME.house_bots else next(dealt)}"
        for player in typed
    ]


def commentary(match: "Match") -> Iterator[str]:
    """Two lines for each game."""
    from arena.core.matches.rebuilding import rebuilt

    seats = list(match.seats.all())
    first, second = (seat.name for seat in seats)
    referee, states = rebuilt(match)
    endings = [f"{seat.name} forfeits" for seat in seats if seat.forfeited]
    winners = [seat.name for seat in seats if seat.rank == 1]
    if winners:
        endings.append(f"{winners[0]} wins the match!" if len(winners) == 1 else "the match ends level")

    def score(scores: Sequence[int], *remarks: str) -> str:
        return ", ".join([f"Match: {first} {scores[0]} - {scores[1]} {second}", *remarks])

    for number, state in enumerate(states, 1):
        picks = [
            f"{seat.name} picked {(move or 'nothing').lower()}"
            for seat, move in zip(seats, state.moves, strict=True)
        ]
        details = referee.rules.details(state)
        verdict = details["rule"] or ("a tie" if details["winner"] is None else "no pick loses")
        game = ", ".join([f"Game: {first} v {second}", *picks, verdict])
        yield f"{game}\n{score(state.scores, *(endings if number == match.rounds_played else ()))}"
    if not match.rounds_played:
        yield score([seat.score for seat in seats], *endings)


def table(rows: Sequence[tuple[str, int, int]]) -> str:
    cells = [(name.replace("|", r"\|"), f"{wins:2}", f"{games:2}") for name, wins, games in rows]
    widths = [max(map(cell_len, column)) for column in zip(HEADINGS, *cells, strict=True)]
    lines = [HEADINGS, ["-" * width for width in widths], *cells]
    return "\n".join(f"| {' | '.join(map(set_cell_size, line, widths))} |" for line in lines)
