"""Gets a command ready to play: its worker, and its files, folders and `run:` commands as players."""

import hmac
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import NamedTuple

from arena.base.home import secret_key
from arena.core.matches.operations import read_seed
from arena.entry.cli.arguments import Arguments
from arena.entry.cli.output import LINES_SHOWN_OF_MANY, report, report_notes
from arena.features.files.players import MATCHES_AT_ONCE, enrol
from arena.features.files.programs import Programs
from arena.features.files.trial import try_out
from arena.features.submissions.players import read_submissions
from arena.play.workers.inline import command_worker
from arena.play.workers.worker import Worker
from games.errors import Refusal
from games.referee import FAULTED_MOVES_TO_FORFEIT
from games.registry import get_game

SMALLEST_UNGUESSABLE_SEED = 10**12


class Lineup(NamedTuple):
    worker: Worker
    programs: Programs
    players: list[str]
    """As the operations take them."""
    settings: dict[str, str]
    seed: str | None
    left_out: dict[str, str]
    """By name, why each cannot play."""


@contextmanager
def line_up(
    args: Arguments, typed: Sequence[str], lines_shown: int = LINES_SHOWN_OF_MANY, *, is_a_field: bool = False
) -> Iterator[Lineup]:
    """Their processes last as long as this block. A file that cannot play is refused, but a field leaves it out."""
    game, found = get_game(args.game), [read_submissions(player) for player in typed]
    submissions = [submission for some in found for submission in some or ()]
    # Where a command takes any number of players, a folder may stand for several.
    if "players" not in args and any(len(some or ()) > 1 for some in found):
        raise Refusal("That folder holds several bots. Name one file, or write NAME=FOLDER for one bot.")
    report_notes(submissions)
    seed = args.seed if args.seed is None or all(it.is_own for it in submissions) else unguessable(args.seed)
    with command_worker() as worker, closing(Programs(worker.loop, args.run_with, lines_shown)) as programs:
        lineup = Lineup(worker, programs, [], dict(args.set), seed, {})
        moves = FAULTED_MOVES_TO_FORFEIT if is_a_field else 0
        trials = iter(try_out(programs, game, submissions, game.read_settings(lineup.settings), moves))
        for player, some in zip(typed, found, strict=True):
            if some is None:
                lineup.players.append(player)
            for trial in islice(trials, len(some or ())):
                if not trial.problem:
                    lineup.players.append(enrol(trial.program).player)
                elif is_a_field:
                    report(f"{trial.name} is left out. {trial.problem}")
                    lineup.left_out[trial.name] = trial.problem
                else:
                    raise Refusal(f"{trial.name} cannot play. {trial.problem}")
        if submissions:
            # A bot elsewhere takes no core here, so each allows one more match at once.
            elsewhere = [it for it in lineup.players if it in typed and "house:" not in it.lower()]
            worker.limit_to(MATCHES_AT_ONCE + len(elsewhere))
        yield lineup


def unguessable(typed: str | None) -> str:
    """A bot could try every short seed to learn its luck, so such a seed is mixed with this arena's secret key."""
    seed = read_seed(typed)
    if abs(seed) < SMALLEST_UNGUESSABLE_SEED:
        seed = int.from_bytes(hmac.digest(secret_key().encode(), b"seed %d" % seed, "sha256")[:8]) >> 1
    return str(seed)
