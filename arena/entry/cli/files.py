"""Lets the commands that play take files, folders and `run:` commands as players."""

import hmac
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING

from arena.features.submissions.players import read_submissions
from arena.features.submissions.submission import Submission
from games.errors import Refusal

if TYPE_CHECKING:
    from arena.play.workers.worker import Worker

LINES_SHOWN_OF_A_MATCH = 10_000
LINES_SHOWN_OF_MANY = 20
SMALLEST_UNGUESSABLE_SEED = 10**12


@dataclass
class Lineup:
    players: list[str]
    """As the operations take them."""
    left_out: list[Submission] = field(default_factory=list)
    has_others_code: bool = False

    def seed(self, typed: str | None) -> str | None:
        """The seed to play with, for the one that the user gave."""
        return unguessable(typed) if self.has_others_code and typed is not None else typed


def unguessable(typed: str | None) -> str:
    """A bot could try every short seed to learn its luck, so such a seed is mixed with this arena's secret key."""
    from arena.base.home import secret_key
    from arena.core.matches.operations import read_seed

    seed = read_seed(typed)
    if abs(seed) < SMALLEST_UNGUESSABLE_SEED:
        seed = int.from_bytes(hmac.digest(secret_key().encode(), b"seed %d" % seed, "sha256")[:8]) >> 1
    return str(seed)


@contextmanager
def lineup(
    worker: "Worker",
    game_name: str,
    typed: Sequence[str],
    settings: Mapping[str, object],
    run_with: str,
    *,
    lines_shown: int = LINES_SHOWN_OF_MANY,
    leave_out_broken: bool = False,
) -> Iterator[Lineup]:
    """Their processes last as long as this block. A file that cannot play is refused, or else reported and left out."""
    found = [read_submissions(player) for player in typed]
    submissions = [submission for some in found for submission in some or ()]
    if not submissions:
        yield Lineup(list(typed))
        return
    from arena.features.files.players import MATCHES_AT_ONCE, enrol
    from arena.features.files.programs import Programs
    from arena.features.files.trial import try_out
    from games.referee import FAULTED_MOVES_TO_FORFEIT
    from games.registry import get_game

    game = get_game(game_name)
    with closing(Programs(worker.loop, game, run_with, lines_shown)) as programs:
        moves = FAULTED_MOVES_TO_FORFEIT if leave_out_broken else 0
        trials = iter(try_out(programs, submissions, game.read_settings(settings), moves))
        # A bot elsewhere takes no core here, so each allows one more match at once.
        chosen, at_once = Lineup([]), MATCHES_AT_ONCE
        chosen.has_others_code = any(not it.is_own for it in submissions)
        report_notes(submissions)
        for player, some in zip(typed, found, strict=True):
            if some is None:
                chosen.players.append(player)
                at_once += "house:" not in player.lower()
            for trial in islice(trials, len(some or ())):
                if not trial.problem:
                    chosen.players.append(enrol(trial.program).player)
                elif leave_out_broken:
                    report(f"{trial.submission.name} is left out. {trial.problem}")
                    chosen.left_out.append(replace(trial.submission, problem=trial.problem))
                else:
                    raise Refusal(f"{trial.submission.name} cannot play. {trial.problem}")
        worker.limit_to(at_once)
        yield chosen


def one_each(chosen: Lineup, typed: Sequence[str]) -> list[str]:
    if len(chosen.players) != len(typed):
        raise Refusal(
            "That folder holds several bots. Name one file, or write NAME=FOLDER for one bot of several files."
        )
    return chosen.players


def report_notes(submissions: Sequence[Submission]) -> None:
    for submission in submissions:
        for note in submission.notes:
            report(f"{submission.name}: {note}")


def report(words: str) -> None:
    from arena.base.names import printable

    print(printable(words), file=sys.stderr)
