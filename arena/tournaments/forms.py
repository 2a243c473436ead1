"""The admin panel's form for planning a tournament. It only gathers what was typed: operations judge it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import QueryDict

from arena.bots.models import Bot
from arena.events.models import Room
from arena.matches.operations import PACE
from arena.tournaments.operations import GRACE, Plan, default_name
from games.formats.registry import FORMATS
from games.registry import all_games, get_game
from games.settings import Setting


class NumberField(NamedTuple):
    name: str
    setting: Setting
    value: object


class PlanForm:
    def __init__(self, data: QueryDict, game_name: str = "", plan: Plan | None = None) -> None:
        """Without `data` it shows `plan`. A form for a stored tournament is given its game, which is fixed."""
        event = Room.get().event
        self.data = data
        self.games = list(all_games().values())
        self.game = get_game(game_name or data.get("game") or (event.game if event else self.games[0].slug))
        self.initial = plan or Plan(settings=event.settings if event and event.game == self.game.slug else {})
        self.formats = [it for it in FORMATS.values() if it.fewest_seats <= self.game.most_seats]
        wanted = data.get("format") or self.initial.format
        self.format = next((it for it in self.formats if it.slug == wanted), self.formats[0])
        self.name = data.get("name", self.initial.name)
        self.pace = data.get("pace", self.initial.pace) or ""
        self.connect_out_only = (
            "connect_out_only" in data if "name" in data else self.initial.connect_out_only
        )
        self.grace_seconds = data.get("grace_seconds", self.initial.grace_seconds)

    @property
    def format_choices(self) -> list[dict[str, object]]:
        """As data, since a template would call a class."""
        return [
            {"slug": it.slug, "title": it.title, "tagline": it.tagline, "chosen": it is self.format}
            for it in self.formats
        ]

    @property
    def default_name(self) -> str:
        return default_name(self.game.title, self.format)

    @property
    def settings(self) -> list[NumberField]:
        return self._fields(self.game.slug, self.game.settings, self.initial.settings)

    @property
    def options(self) -> list[NumberField]:
        initial = self.initial.options if self.initial.format == self.format.slug else {}
        return self._fields(self.format.slug, self.format.own_options, initial)

    @property
    def roster(self) -> list[tuple[Bot, bool]]:
        """Each bot on offer, and whether it is ticked."""
        ticked = self.data.getlist("players")
        return [(bot, bot.player in ticked) for bot in roster_of(self.game.slug)]

    def plan(self) -> Plan:
        return Plan(
            self.format.slug,
            {field.setting.name: field.value for field in self.settings},
            {field.setting.name: field.value for field in self.options},
            self.name,
            PACE.read(self.pace) if str(self.pace).strip() else None,
            self.connect_out_only,
            int(GRACE.read(self.grace_seconds or 0)),
        )

    def _fields(self, prefix: str, known: Sequence[Setting], initial: Mapping[str, Any]) -> list[NumberField]:
        # Prefixed, so that what was typed for one game or format is not carried over to another.
        names = [f"{prefix}-{setting.name}" for setting in known]
        return [
            NumberField(name, setting, self.data.get(name, initial.get(setting.name, setting.default)))
            for name, setting in zip(names, known, strict=True)
        ]


def roster_of(game_slug: str) -> QuerySet[Bot]:
    listed = Bot.objects.listed(Room.get().event).filter(game=game_slug)
    return listed.order_by("strategy", "name")


def chosen_players(data: QueryDict) -> list[str]:
    """Those picked from the roster, then those typed one to a line."""
    lines = [*data.getlist("players"), *data.get("more_players", "").splitlines()]
    return [line for line in lines if line.strip()]
