"""Ratings as the pages, the API and the downloads show them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, MatchQuerySet, Seat
from arena.features.ratings.fits import Version, fit_of, rated_matches
from games.contract import Game
from games.registry import all_games, get_game


class Score(NamedTuple):
    """In duels: at a table of several, one against each other bot."""

    wins: int
    draws: int
    losses: int


class OpponentRecord(Record):
    name: str
    bot: int
    version: int
    wins: int
    draws: int
    losses: int


class RatingRecord(OpponentRecord):
    rank: int
    rating: float
    low: float
    high: float
    too_close_to_next: bool
    apart: bool
    matches: int


@dataclass
class Row:
    number: int
    bot: Bot
    version: int
    rating: float
    margin: float
    matches: int
    score: Score
    apart: bool
    """No chain of matches links it to the largest group, so its place among them is a guess."""
    rank: int = 1
    too_close_to_next: bool = False

    @property
    def low(self) -> float:
        return round(self.rating - self.margin, 1)

    @property
    def high(self) -> float:
        return round(self.rating + self.margin, 1)

    @property
    def key(self) -> str:
        return f"{self.bot.pk}.{self.version}"

    def record(self) -> RatingRecord:
        return RatingRecord(self, name=self.bot.shown_name, bot=self.bot.pk, **self.score._asdict())


class Leaderboard:
    """Best first. A banned bot is not shown, but its matches still count for its opponents."""

    def __init__(
        self, game: str, event: Event | None, *, all_versions: bool = False, exact: bool = False
    ) -> None:
        self._fitted = fitted = fit_of(game, event.pk if event else None, exact=exact)
        tally, fit = fitted.tally, fitted.fit
        bots = {
            bot.pk: bot
            for bot in Bot.objects.filter(~policy.BANNED, game=game).only("name", "hidden", "kind")
        }
        latest = dict(fitted.versions)
        groups = fit.groups.tolist()
        largest = max(Counter(groups).items(), key=lambda group: group[1], default=(0, 0))[0]
        scores = zip(
            *(it.tolist() for it in (tally.wins.sum(1), tally.draws.sum(1), tally.losses.sum(1))), strict=True
        )
        self.matches = fitted.matches
        self.mean_scores = fitted.mean_scores
        self.has_versions = len(latest) < len(fitted.versions)
        self.rows = []
        # Mean scores can be small.
        decimals = 1 if abs(fit.points).max(initial=0) < 100 else None
        for number, ((bot_id, version), score) in enumerate(zip(fitted.versions, scores, strict=True)):
            if bot_id in bots and (all_versions or version == latest[bot_id]):
                points, margin = (round(it, decimals) for it in fit.rating(number))
                played, apart = int(tally.matches[number]), groups[number] != largest
                self.rows.append(
                    Row(number, bots[bot_id], version, points, margin, played, Score(*score), apart)
                )
        self.rows.sort(key=lambda row: -row.rating)
        for place, (upper, lower) in enumerate(pairwise(self.rows), 2):
            lower.rank = upper.rank if lower.rating == upper.rating else place
            upper.too_close_to_next = fit.too_close_to_call(upper.number, lower.number)

    def score(self, row: Row, rival: Row) -> Score:
        tally, pair = self._fitted.tally, (row.number, rival.number)
        return Score(int(tally.wins[pair]), int(tally.draws[pair]), int(tally.losses[pair]))


def game_to_rate(typed: str, event: Event | None) -> Game:
    """The one asked for; else the event's; else the one last played for ratings."""
    if typed.strip():
        return get_game(typed)
    games = all_games()
    if event and event.game in games:
        return games[event.game]
    last = Match.objects.filter(rated=True, event=event).order_by("-pk").values_list("game", flat=True)
    return games.get(last.first() or "") or next(iter(games.values()))


def ratings_of(bot: Bot) -> list[Row]:
    """Its versions, the latest first, each ranked among all versions of its event's bots."""
    event = bot.event if bot.is_remote else Room.get().event
    rows = [row for row in Leaderboard(bot.game, event, all_versions=True).rows if row.bot.pk == bot.pk]
    return sorted(rows, key=lambda row: -row.version)


def meetings(game: str, event: Event | None, versions: Sequence[Version]) -> MatchQuerySet:
    """The rated matches in which all of these played."""
    matches = rated_matches(game, event.pk if event else None)
    for bot_id, version in versions:
        # The version is asked apart, so that a bot's matches are listed from an index alone.
        as_version = Seat.objects.filter(match=OuterRef("pk"), bot=bot_id, bot_version=version)
        matches = matches.played_by(bot_id).filter(Exists(as_version))
    return matches
