"""Ratings as the pages, the API and the downloads show them."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from django.db.models import Exists, OuterRef

from arena.base.records import Record
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, MatchQuerySet, Seat
from arena.features.ratings.fits import Version, fit_of, rated_matches
from games.contract import Game
from games.registry import all_games, get_game

OUTCOMES = ("wins", "draws", "losses")


class OpponentRecord(Record):
    """Its figures count duels: at a table of several, one against each other bot."""

    name: str
    bot: int
    version: int
    wins: int
    draws: int
    losses: int


class RatingRecord(OpponentRecord):
    """It is `apart` if no chain of matches links it to the largest group, so its place among them is a guess."""

    rank: int
    rating: float
    margin: float
    low: float
    high: float
    too_close_to_next: bool
    apart: bool
    matches: int
    house: bool


class Leaderboard:
    """Best first. A banned bot is not shown, but its matches still count for its opponents."""

    def __init__(
        self, game: str, event: Event | None, *, all_versions: bool = False, exact: bool = False
    ) -> None:
        self.fitted = fit_of(game, event.pk if event else None, exact=exact)
        tally, fit, numbers = self.fitted.tally, self.fitted.fit, self.fitted.numbers
        bots = Bot.objects.filter(~policy.BANNED, game=game).only("name", "hidden", "kind").in_bulk()
        latest, groups = dict(numbers.keys()), fit.groups.tolist()
        largest = mode(groups or [0])
        self.has_versions = len(latest) < len(numbers)
        self.rows = []
        # Mean scores can be small.
        decimals = 1 if abs(fit.points).max(initial=0) < 100 else None
        totals = {key: getattr(tally, key).sum(axis=1).tolist() for key in OUTCOMES}
        for (bot_id, version), number in numbers.items():
            if bot_id in bots and (all_versions or version == latest[bot_id]):
                rating, margin = (round(it, decimals) for it in fit.rating(number))
                row = RatingRecord(
                    name=bots[bot_id].shown_name,
                    bot=bot_id,
                    version=version,
                    **{key: totals[key][number] for key in OUTCOMES},
                    rank=1,
                    rating=rating,
                    margin=margin,
                    low=round(rating - margin, 1),
                    high=round(rating + margin, 1),
                    too_close_to_next=False,
                    apart=groups[number] != largest,
                    matches=int(tally.matches[number]),
                    house=not bots[bot_id].is_remote,
                )
                self.rows.append(row)
        self.rows.sort(key=lambda row: -row["rating"])
        for place, (upper, lower) in enumerate(pairwise(self.rows), 2):
            lower["rank"] = upper["rank"] if lower["rating"] == upper["rating"] else place
            upper["too_close_to_next"] = fit.too_close_to_call(*self.pair(upper, lower))

    def pair(self, row: RatingRecord, rival: RatingRecord) -> tuple[int, int]:
        """Their numbers in the fit."""
        numbers = self.fitted.numbers
        return numbers[row["bot"], row["version"]], numbers[rival["bot"], rival["version"]]

    def against(self, row: RatingRecord, rival: RatingRecord) -> OpponentRecord | None:
        """`None` if they have not met."""
        duels = {key: int(getattr(self.fitted.tally, key)[self.pair(row, rival)]) for key in OUTCOMES}
        if not any(duels.values()):
            return None
        return OpponentRecord(name=rival["name"], bot=rival["bot"], version=rival["version"], **duels)


def game_to_rate(typed: str, event: Event | None) -> Game:
    """The one asked for; else the event's; else the one last played for ratings."""
    if typed.strip():
        return get_game(typed)
    games = all_games()
    if event and event.game in games:
        return games[event.game]
    last = Match.objects.filter(rated=True, event=event).order_by("-pk").values_list("game", flat=True)
    return games.get(last.first() or "") or next(iter(games.values()))


def ratings_of(bot: Bot) -> list[RatingRecord]:
    """Its versions, the latest first, each ranked among all versions of its event's bots."""
    event = bot.event if bot.is_remote else Room.get().event
    rows = [row for row in Leaderboard(bot.game, event, all_versions=True).rows if row["bot"] == bot.pk]
    return sorted(rows, key=lambda row: -row["version"])


def meetings(game: str, event: Event | None, versions: Sequence[Version]) -> MatchQuerySet:
    """The rated matches in which all of these played."""
    matches = rated_matches(game, event.pk if event else None)
    for bot_id, version in versions:
        # The version is asked apart, so that a bot's matches are listed from an index alone.
        as_version = Seat.objects.filter(match=OuterRef("pk"), bot=bot_id, bot_version=version)
        matches = matches.played_by(bot_id).filter(Exists(as_version))
    return matches
