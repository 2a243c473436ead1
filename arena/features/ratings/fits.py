"""Fits the stored matches, and keeps a large fit for as long as no match has ended."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, permutations
from operator import itemgetter
from statistics import fmean
from typing import TYPE_CHECKING, Any

from django.db.models import Case, Count, IntegerField, Max, Sum, When

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.cache import Cache
from arena.core.events.models import Room
from arena.core.matches.models import OPEN, Match, MatchQuerySet, Seat, Status
from games.registry import all_games

if TYPE_CHECKING:
    from games.competition.ratings import Fit, Tally

MOST_VERSIONS = 1500
"""The fit's memory grows with the square of this. Beyond it, the versions longest superseded are left out."""
MATCHES_WORTH_KEEPING = 500
VERSIONS_WORTH_KEEPING = 100

Version = tuple[int, int]
"""A bot's id and its version."""


@dataclass(frozen=True)
class Fitted:
    numbers: dict[Version, int]
    """In the tally and the fit."""
    tally: "Tally"
    fit: "Fit"
    matches: int
    checksum: dict[str, Any]
    """Sums over the fitted matches, which change whenever that set of matches does."""
    mean_scores: dict[tuple[int, int], float]
    """By player and opponent, in a game that is ranked by score."""
    frozen: bool = False


_cache = Cache[Fitted](
    lambda it: it.matches > MATCHES_WORTH_KEEPING or len(it.numbers) > VERSIONS_WORTH_KEEPING,
    on_renewed=lambda: feeds.changed(Topic.RATINGS),
)


def rated_matches(game: str, event_id: int | None) -> MatchQuerySet:
    return Match.objects.finished().filter(game=game, event=event_id, rated=True)


def fit_of(game: str, event_id: int | None, *, exact: bool = False) -> Fitted:
    """Unless `exact`, a large fit may lag a little behind the latest results."""
    key, frozen = (game, event_id), Match.unfiltered.filter(sealed=True).exists()
    earlier = _cache.peek(key)

    def refit() -> Fitted:
        # Most matches that end are casual, or of another game, and leave this fit as it was.
        checksum = rated_matches(game, event_id).aggregate(Count("pk"), Sum("pk"), Max("ended_at"))
        fitted = earlier if earlier and earlier.checksum == checksum else _read(game, event_id, checksum)
        return replace(fitted, frozen=frozen)

    # A reveal must show at once.
    return _cache.get(key, _progress(), refit, exact=exact or bool(earlier and earlier.frozen != frozen))


def fit_in_advance() -> None:
    """Spares the first visitor to a large arena the wait."""
    event_id = Room.get().event_id
    for game in all_games():
        if rated_matches(game, event_id)[MATCHES_WORTH_KEEPING:].exists():
            fit_of(game, event_id)


def tell_viewers(matches: list[Match], **_: Any) -> None:
    if any(match.rated and not match.sealed for match in matches):
        feeds.changed(Topic.RATINGS)


def _progress() -> tuple[Any, ...]:
    """Changes whenever any match ends, is voided, restored or revealed, and is read from indexes alone."""
    return (
        Match.unfiltered.order_by("-pk").values_list("pk", "created_at").first(),
        Match.unfiltered.filter(status__in=OPEN).count(),
        Match.unfiltered.filter(status=Status.VOID).aggregate(Sum("pk")),
        Match.unfiltered.filter(sealed=True).count(),
    )


def _read(game: str, event_id: int | None, checksum: dict[str, Any]) -> Fitted:
    # numpy is slow to import, so the server does without it until someone asks for ratings.
    from games.competition import ratings

    seats = Seat.objects.filter(match__in=rated_matches(game, event_id), bot__isnull=False)
    rank = Case(When(forfeited=True, then=ratings.FORFEITED), default="rank", output_field=IntegerField())
    rows = list(seats.order_by("match_id").values_list("match_id", "bot_id", "bot_version", rank, "score"))
    played = {row[1:3] for row in rows}
    latest = dict(sorted(played))
    by_age = sorted(played, key=lambda version: (latest[version[0]] - version[1], -version[0]))
    numbers = {version: number for number, version in enumerate(sorted(by_age[:MOST_VERSIONS]))}
    # Each seat of a match is now a player's number, its rank and its score.
    matches = [
        [(numbers[seat[1:3]], seat[3], seat[4]) for seat in match if seat[1:3] in numbers]
        for _, match in groupby(rows, itemgetter(0))
    ]
    results = [[seat[:2] for seat in match] for match in matches if len(match) > 1]
    tally, scores = ratings.tally(len(numbers), results), defaultdict(list)
    # A game that has been uninstalled still has its matches.
    if game in all_games() and all_games()[game].ranked_by_score:
        fit = ratings.mean_scores(tally, [(player, score) for match in matches for player, _, score in match])
        for match in matches:
            for (player, _, score), (rival, *_) in permutations(match, 2):
                scores[player, rival].append(score)
    else:
        fit = ratings.fit(tally)
    return Fitted(numbers, tally, fit, len(results), checksum, {key: fmean(it) for key, it in scores.items()})
