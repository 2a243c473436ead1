"""All that a game gives the arena. Only the rules are its own work: a protocol and house bots come with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from games.dice import Dice
from games.errors import IllegalMove, Refusal, look_up, unknown
from games.general.bots import free_bots
from games.general.protocol import GeneralProtocol
from games.house import HouseBot, Rung
from games.lookahead import GameRules
from games.protocol import Call, Protocol
from games.rules import Message, Move, Rules, State
from games.settings import CLOCK, DEADLINE, Setting, Settings, read_settings

__all__ = [
    "Call",
    "Game",
    "HouseBot",
    "IllegalMove",
    "Mark",
    "Message",
    "Move",
    "Protocol",
    "Rules",
    "Rung",
    "State",
]


class Mark(NamedTuple):
    """`Mark("#", "wall")` belongs to nobody. In `Mark("AB", "piece")`, A is seat 0's and B is seat 1's."""

    marks: Sequence[str]
    shape: Literal["wall", "area", "piece"]
    """A wall is a solid block, an area colours its cell, and a piece stands on it."""
    name: str = ""
    """For the key below the map."""
    symbol: str = ""
    """A character or an emoji to draw on it."""

    def for_board(self) -> dict[str, object]:
        return self._asdict() | {"marks": [str(mark) for mark in self.marks]}


@dataclass(frozen=True, eq=False)
class Game:
    slug: str
    title: str
    tagline: str
    folder: Path
    """Holds `rules.md`, and `static/board.js` if the game draws its own board."""
    rules: type[Rules[Any]]
    protocol: Protocol = field(default_factory=GeneralProtocol)
    own_settings: tuple[Setting, ...] = ()
    bots: tuple[type[HouseBot], ...] = ()
    """A `random` and a `champion` are added if they are not among these."""
    ladder: tuple[Rung, ...] = (
        Rung("random", "It moves at random, so any plan beats it."),
        Rung("champion", "Look ahead with the game's rules."),
    )
    """The house bots to beat, from easy to hard."""
    how_to_win: str = "The highest score wins."
    """One short sentence for pages and slides. `{NAME}` stands for the value of a setting."""
    legend: tuple[Mark, ...] = ()
    """With one, the plain board draws each grid in `details` as a coloured map."""
    score_name: str = "points"
    round_name: str = "round"
    most_seats: int = 2
    usual_format: str = "round-robin"
    """The tournament format that is offered first."""
    table_size: int = 6
    """The seats at a table, by default, in the `tables` format."""
    deadline: float = DEADLINE.default
    """The default of the setting."""
    faults_forfeit: bool = True
    """If not, a fault costs only the move, and the game has no `clock` setting."""
    pace: float = 2
    """Rounds a second that a person can follow."""
    draw_worth: float = 0.5
    """In a tournament, where a win is worth 1."""
    recalls_meetings: bool = False
    """House bots remember a pair's earlier meetings in a tournament."""
    short_settings: Mapping[str, int] = field(default_factory=dict)
    """In place of the defaults when a person plays."""
    table_regulars: tuple[str, ...] = ()
    """The house bots that wait on the front page. A game that names none is not played there."""
    table_company: tuple[str, ...] = ()
    """The house bots that take the regulars' place, and the next seats, when a visitor asks for more."""
    demo_settings: Mapping[str, int] = field(default_factory=dict)
    """For matches of about 15 rounds. The first game that has them is the one that the site's demo plays."""
    assumed_by_ping: bool = False
    """A bot whose `/ping` names no games plays this one."""
    seat_matters: bool = False
    """Tournaments give each bot each seat. It is set by itself if not every seat moves in the first round."""
    chance: bool = False
    """The rules roll `self.dice`."""
    ranked_by_score: bool = False
    """By default a round robin ranks by total score, not by matches won."""
    extra_tie_breaks: bool = True
    """Whether its tournaments may break ties by more than total score."""
    version: int = 1
    """Raise it when the same moves would play out differently. Older matches then keep only their results."""

    def __post_init__(self) -> None:
        if len(self.new_rules(self.read_settings({}), 2).opening().to_move) < 2:
            object.__setattr__(self, "seat_matters", True)

    @cached_property
    def has_secrets(self) -> bool:
        return self.rules.has_secrets()

    @cached_property
    def for_lookahead(self) -> GameRules:
        return GameRules(self.rules, self.chance, self.protocol.moves)

    @cached_property
    def time_limits(self) -> tuple[Setting, ...]:
        deadline = replace(DEADLINE, default=self.deadline)
        return (deadline, CLOCK) if self.faults_forfeit else (deadline,)

    @cached_property
    def settings(self) -> tuple[Setting, ...]:
        return self.own_settings + self.time_limits

    @cached_property
    def house_bots(self) -> dict[str, type[HouseBot]]:
        own = {bot.name: bot for bot in self.bots}
        free = free_bots(self.for_lookahead, own.get("random"))
        return own | {bot.name: bot for bot in free if bot.name not in own}

    def new_rules(self, settings: Settings, seats: int, seed: int = 0) -> Rules[Any]:
        """The rules of one match, ready for `opening`."""
        rules = self.rules(settings, seats)
        if self.chance:
            rules.dice = Dice(seed)
        return rules

    def read_settings(self, given: Mapping[str, object]) -> Settings:
        return read_settings(self.settings, given)

    def goal(self, settings: Settings | None = None) -> str:
        """`how_to_win`, for a match with these settings or the defaults."""
        return self.how_to_win.format_map(self.read_settings({}) | (settings or {}))

    def house_bot(self, name: str) -> type[HouseBot]:
        return self.house_bots.get(name) or look_up(f"{self.title} house bot", name, self.house_bots)

    def read_dialect(self, typed: str) -> str:
        dialect = typed.strip().lower() or self.protocol.dialects[0]
        if dialect not in self.protocol.dialects:
            raise unknown(f"{self.title} dialect", typed, self.protocol.dialects)
        return dialect

    def check_seats(self, seats: int) -> None:
        if not 2 <= seats <= self.most_seats:
            wanted = "2" if self.most_seats == 2 else f"2 to {self.most_seats}"
            raise Refusal(f"{self.title} takes {wanted} players, not {seats}.")
