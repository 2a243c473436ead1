"""The admin panel's form for planning a tournament. It only gathers what was typed: operations judge it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import QueryDict

from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Room, settings_of
from arena.core.matches.operations import PACE
from arena.core.tournaments.operations import GRACE, Plan
from games.competition.formats.registry import FORMATS, get_format
from games.registry import all_games, get_game
from games.settings import Setting


class NumberField(NamedTuple):
    name: str
    setting: Setting
    value: object


class Choice(NamedTuple):
    """A game or a format, with the fields that show while it is chosen."""

    slug: str
    title: str
    tagline: str
    chosen: bool
    fields: list[NumberField]
    games: Sequence[str] = ()
    """Those that a format suits."""


class PlanForm:
    def __init__(self, data: QueryDict, game_name: str = "", plan: Plan | None = None) -> None:
        """Without `data` it shows `plan`. A form for a stored tournament is given its game, which is fixed."""
        event = Room.get().event
        usual = game_name or (event.game if event and event.game in all_games() else next(iter(all_games())))
        plan = plan or Plan(settings=settings_of(event, usual))
        self.data = data
        self.game = get_game(game_name or data.get("game") or usual)
        self.format = get_format(data.get("format") or plan.format)
        self.name = data.get("name", plan.name)
        self.pace = data.get("pace", plan.pace) or ""
        self.connect_out_only = "connect_out_only" in data if "name" in data else plan.connect_out_only
        self.grace_seconds = data.get("grace_seconds", plan.grace_seconds)
        self._initial = {usual: plan.settings, plan.format: plan.options}

    @property
    def games(self) -> list[Choice]:
        return [
            Choice(it.slug, it.title, it.tagline, it is self.game, self._fields(it.slug, it.settings))
            for it in all_games().values()
        ]

    @property
    def formats(self) -> list[Choice]:
        return [
            Choice(
                it.slug,
                it.title,
                it.tagline,
                it is self.format,
                self._fields(it.slug, it.own_options),
                [game.slug for game in all_games().values() if game.most_seats >= it.fewest_seats],
            )
            for it in FORMATS.values()
        ]

    @property
    def rosters(self) -> list[tuple[str, list[tuple[Bot, bool]]]]:
        """By game, each bot on offer and whether it is ticked."""
        ticked = set(self.data.getlist("players"))
        return [
            (slug, [(bot, slug == self.game.slug and bot.player in ticked) for bot in roster_of(slug)])
            for slug in all_games()
        ]

    def plan(self) -> Plan:
        return Plan(
            self.format.slug,
            {it.setting.name: it.value for it in self._fields(self.game.slug, self.game.settings)},
            {it.setting.name: it.value for it in self._fields(self.format.slug, self.format.own_options)},
            self.name,
            PACE.read(self.pace) if str(self.pace).strip() else None,
            self.connect_out_only,
            int(GRACE.read(self.grace_seconds or 0)),
        )

    def _fields(self, slug: str, known: Sequence[Setting]) -> list[NumberField]:
        initial = self._initial.get(slug, {})
        names = [f"{slug}-{setting.name}" for setting in known]
        return [
            NumberField(name, setting, self.data.get(name, initial.get(setting.name, setting.default)))
            for name, setting in zip(names, known, strict=True)
        ]


def roster_of(game_slug: str) -> QuerySet[Bot]:
    listed = policy.roster(Room.get().event).filter(game=game_slug)
    return listed.order_by("strategy", "name")


def chosen_players(data: QueryDict) -> list[str]:
    """Those picked from the roster, then those typed one to a line."""
    lines = [*data.getlist("players"), *data.get("more_players", "").splitlines()]
    return [line for line in lines if line.strip()]
