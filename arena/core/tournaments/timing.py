"""Advice on a tournament's length: which bots set it, and what would fit the time there is."""

import copy
from collections.abc import Iterator, Sequence

from arena.base import limits
from arena.base.names import listed
from arena.base.records import Record
from arena.core.bots.models import Kind
from arena.core.events.presets import scaled_lengths
from arena.core.tournaments.forecast import Forecast
from arena.core.tournaments.models import Entrant, Tournament
from games.competition.formats.round_robin import RoundRobin
from games.competition.formats.swiss import Swiss
from games.registry import get_game
from games.settings import Setting, Settings

MINUTES = Setting("minutes", "Minutes", 10, 0.01, 10_000, whole=False)

SECONDS_WORTH_ADVICE = 20
# A remedy is named only if it cuts the length to this share.
WORTHWHILE = 0.75
SHORTER = (0.75, 0.5, 0.4, 0.3, 0.2, 0.15, 0.1, 0.05, 0.03, 0.02, 0.01)
COUNTS = (20, 15, 10, 9, 7, 5, 4, 3, 2, 1)


class Offer(Record):
    title: str
    format: str
    settings: Settings
    options: Settings
    seconds: float


class Estimate(Record):
    """`slowest` set the length, `advice` says what would shorten it, and `warnings` whose clock will run out."""

    seconds: float
    slowest: list[str]
    advice: str
    warnings: list[str]
    offers: list[Offer]


def estimate(tournament: Tournament, entrants: Sequence[Entrant], minutes: float | None = None) -> Estimate:
    """Before the start. It has offers only with `minutes`."""
    forecast, unit = Forecast(tournament, entrants), get_game(tournament.game).round_name
    seconds, round_seconds = forecast.whole(), forecast.round_seconds
    warnings = [
        f"{it.name} takes {_duration(round_seconds[it.number])} a {unit}, so its clock will run out at "
        f"about {unit} {last:,} of {forecast.rounds:,.0f}, and it will forfeit. Shorten the matches or raise the clock."
        for it, last in forecast.out_of_time()
    ]
    slowest, advice = forecast.slowest() if seconds >= SECONDS_WORTH_ADVICE else [], ""
    if slowest:
        verb = "set the length, at up to" if len(slowest) > 1 else "sets the length, at"
        each = _duration(max(round_seconds[it.number] for it in slowest))
        advice = f"{_named(slowest)} {verb} {each} a {unit}"
        advice += " and one match at a time" * all(entrant.bot.capacity == 1 for entrant in slowest)
        advice += f". {_remedy(tournament, entrants, slowest, WORTHWHILE * seconds)}"
    fitting = [] if minutes is None else offers(tournament, entrants, minutes)
    names = [entrant.name for entrant in slowest]
    return Estimate(seconds=seconds, slowest=names, advice=advice, warnings=warnings, offers=fitting)


def _remedy(tournament: Tournament, entrants: Sequence[Entrant], slowest: list[Entrant], goal: float) -> str:
    """The first that would bring the length under `goal` seconds."""
    single = [it for it in entrants if it.bot.is_remote and it.bot.capacity == 1 and not it.withdrawal]
    # Other bots that hold one match would set the length next, so try the slowest alone, and then all.
    for changed in ([it for it in slowest if it in single], single):
        connected = [_as_connected(it) if it in changed else it for it in entrants]
        if changed and (shorter := Forecast(tournament, connected).whole()) < goal:
            return (
                f"If {_named(changed)} connected out with a kit, which plays all its matches at once, "
                f"it would take {in_words(shorter)}."
            )
    others = [entrant for entrant in entrants if entrant not in slowest]
    if len(others) > 1 and (shorter := Forecast(tournament, others).whole()) < goal:
        return f"Without {_named(slowest)} it would take {in_words(shorter)}. Shorter matches would help too."
    return "Shorter matches would shorten it."


def _as_connected(entrant: Entrant) -> Entrant:
    changed, bot = copy.copy(entrant), copy.copy(entrant.bot)
    bot.kind, bot.capacity = Kind.SOCKET, limits.ENTRANTS
    changed.bot = bot
    return changed


def _named(entrants: Sequence[Entrant]) -> str:
    return listed([entrant.name for entrant in entrants])


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def offers(tournament: Tournament, entrants: Sequence[Entrant], minutes: float | str) -> list[Offer]:
    """Ways to fit the tournament into `minutes`: of each kind of change, the longest that fits."""
    allowed = 60 * MINUTES.read(minutes)
    fits_already = Forecast(tournament, entrants).whole() <= allowed
    present = tournament.format, tournament.settings, tournament.options
    found = []
    for changes in [_other_counts] if fits_already else [_other_counts, _shorter_matches, _swiss_instead]:
        for title, format, settings, options in changes(tournament):
            trial = copy.copy(tournament)
            trial.format, trial.settings, trial.options = format, settings, options
            if (seconds := Forecast(trial, entrants).whole()) <= allowed:
                if (format, settings, options) != present:
                    found.append(Offer(trial, title=title, seconds=seconds))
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
        scaled = scaled_lengths(get_game(tournament.game), tournament.settings, factor)
        title = ", ".join(f"{setting.label}: {scaled[setting.name]}" for setting in lengths)
        yield title, tournament.format, tournament.settings | scaled, tournament.options


def _swiss_instead(tournament: Tournament) -> Iterator[Change]:
    if tournament.format == RoundRobin.slug:
        options = Swiss.read_options(get_game(tournament.game), {})
        yield "Swiss in place of a round robin", Swiss.slug, tournament.settings, options
