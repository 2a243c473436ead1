"""How long a tournament will take at its bots' measured latencies, and what would fit the time there is."""

import copy
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.core.tournaments.history import format_of
from arena.core.tournaments.models import Entrant, Tournament
from games.competition.formats.round_robin import RoundRobin
from games.competition.formats.swiss import Swiss
from games.registry import get_game
from games.settings import Setting, Settings
from games.table import play_out

MINUTES = Setting("minutes", "Minutes", 10, 0.01, 10_000, whole=False)

UNMEASURED_LATENCY_MS = 20
# The arena's own work, to the nearest power of ten or so. It matters only among very quick bots.
SECONDS_PER_MATCH = 0.002
SECONDS_PER_HOUSE_MOVE = 0.00002
SECONDS_PER_CALL = 0.0001

SAMPLE_MATCHES = 20
SAMPLE_ROUNDS = 1000
SHORTER = (0.75, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.03, 0.02, 0.01)
COUNTS = (20, 15, 10, 9, 7, 5, 4, 3, 2, 1)


class Offer(NamedTuple):
    title: str
    format: str
    settings: Settings
    options: Settings
    seconds: float


def estimate_seconds(tournament: Tournament, entrants: Sequence[Entrant]) -> float:
    """The slowest bot sets the pace of every wave, unless the processor is the slower."""
    size = format_of(tournament, entrants).size()
    bots = [entrant.bot for entrant in entrants if not entrant.withdrawal]
    if not size.matches:
        return 0
    rounds, calls_per_round = _typical_match(tournament.game, tuple(tournament.settings.items()), size.seats)
    latencies = [
        UNMEASURED_LATENCY_MS if it.latency_ms is None else it.latency_ms for it in bots if it.is_remote
    ]
    slowest = min(max(latencies, default=0) / 1000, tournament.settings["deadline"])
    round_seconds = max(calls_per_round * slowest, 1 / tournament.pace if tournament.pace else 0)
    remote_share = len(latencies) / len(bots)
    move_seconds = (
        remote_share * calls_per_round * SECONDS_PER_CALL + (1 - remote_share) * SECONDS_PER_HOUSE_MOVE
    )
    work = size.matches * (SECONDS_PER_MATCH + rounds * size.seats * move_seconds)
    return float(max(size.waves * rounds * round_seconds, work))


def offers(tournament: Tournament, entrants: Sequence[Entrant], minutes: float | str) -> list[Offer]:
    """Ways to fit the tournament into `minutes`: of each kind of change, the longest that fits."""
    allowed = 60 * MINUTES.read(minutes)
    fits_already = estimate_seconds(tournament, entrants) <= allowed
    present = tournament.format, tournament.settings, tournament.options
    found = []
    for changes in [_other_counts] if fits_already else [_other_counts, _shorter_matches, _swiss_instead]:
        for title, format, settings, options in changes(tournament):
            trial = copy.copy(tournament)
            trial.format, trial.settings, trial.options = format, settings, options
            if (seconds := estimate_seconds(trial, entrants)) <= allowed:
                if (format, settings, options) != present:
                    found.append(Offer(title, format, settings, options, seconds))
                break
    return found


def in_words(seconds: float) -> str:
    """Rounded, since it is an estimate."""
    if seconds < 5:
        return "a few seconds"
    if seconds < 55:
        return f"about {5 * round(seconds / 5)} seconds"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"about {hours} h {minutes} min" if hours else f"about {minutes} minute{'s' * (minutes > 1)}"


Change = tuple[str, str, Settings, Settings]


def _other_counts(tournament: Tournament) -> Iterator[Change]:
    for option in tournament.format_class.own_options:
        if option.sets_length:
            for count in sorted({*COUNTS, tournament.options[option.name]} - {0}, reverse=True):
                options = tournament.options | {option.name: count}
                yield f"{option.label}: {count}", tournament.format, tournament.settings, options


def _shorter_matches(tournament: Tournament) -> Iterator[Change]:
    lengths = [setting for setting in get_game(tournament.game).settings if setting.sets_length]
    for factor in SHORTER:
        scaled = {
            it.name: int(max(it.minimum, round(tournament.settings[it.name] * factor))) for it in lengths
        }
        title = ", ".join(f"{setting.label}: {scaled[setting.name]}" for setting in lengths)
        yield title, tournament.format, tournament.settings | scaled, tournament.options


def _swiss_instead(tournament: Tournament) -> Iterator[Change]:
    if tournament.format == RoundRobin.slug:
        options = Swiss.read_options(get_game(tournament.game), {})
        yield "Swiss in place of a round robin", Swiss.slug, tournament.settings, options


@lru_cache(maxsize=256)
def _typical_match(slug: str, settings: tuple[tuple[str, float], ...], seats: int) -> tuple[float, int]:
    """Its rounds, and the calls to a bot in each, as random house bots play it."""
    game = get_game(slug)
    rounds: list[int] = []
    while len(rounds) < SAMPLE_MATCHES and sum(rounds) < SAMPLE_ROUNDS:
        referee = play_out(game, [game.house_bot("random")] * seats, len(rounds), **dict(settings))
        rounds.append(referee.rounds_played)
    return sum(rounds) / len(rounds), 1 + (referee.rules.report(referee.state, 0) is not None)
