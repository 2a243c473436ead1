"""Matches from Python, with no server or database. docs/python.md is the guide.

match = play("dynamite", choose_move, "house:champion", seed=1)
pandas.DataFrame(match.rows())
"""

import secrets
import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from games.contract import Game, HouseBot, Message, Move
from games.errors import BadMove, Refusal
from games.faults import EXCERPT_LENGTH, Failure, Fault
from games.functions import FunctionPlayer, RandomStates, as_sent, seed_of_seat
from games.programs import ProgramPlayer
from games.referee import Referee
from games.registry import get_game
from games.rows import ROUND_COLUMNS, round_rows
from games.table import Table

Player = str | Path | type[HouseBot] | Callable[..., Move] | None
"""A house bot's name or class, a file, a function such as `choose_move`, or `None` for a seat that you play."""


class Match:
    """A match to step through. Settings are keywords: `Match("rps", None, "house:rock", throws=10)`."""

    def __init__(
        self, game: str | Game, /, *players: Player, seed: int | None = None, **settings: float
    ) -> None:
        self.game = get_game(game) if isinstance(game, str) else game
        self.game.check_seats(len(players))
        self.settings = self.game.read_settings(settings)
        self.seed = secrets.randbits(63) if seed is None else seed
        seated = [self._find(it) if isinstance(it, str | Path) else it for it in players]
        self.names = [_name_of(player, seat) for seat, player in enumerate(seated)]
        house = {n: it for n, it in enumerate(seated) if isinstance(it, type) and issubclass(it, HouseBot)}
        # One seed gives the same messages again, and the id gives none of it away.
        match_id = sha256(f"{self.seed}/id".encode()).hexdigest()[:16]
        self._table = Table(self.game, self.settings, self.names, house, self.seed, match_id=match_id)
        self.referee = self._table.referee
        self._random = RandomStates(self.seed)
        self._bots: dict[int, FunctionPlayer | ProgramPlayer] = {}
        with self._random:
            for seat, player in enumerate(seated):
                if isinstance(player, Path) and player.suffix.lower() != ".py":
                    own_seed = seed_of_seat(self.seed, seat)
                    self._bots[seat] = ProgramPlayer(player, self.game, self.briefing(seat), own_seed)
                elif player is not None and seat not in house:
                    self._random.switch_to(seat)
                    self._bots[seat] = FunctionPlayer(player, self.game, self.briefing(seat))
        self.open_seats = [seat for seat, player in enumerate(seated) if player is None]

    def __repr__(self) -> str:
        standing = ", ".join(f"{name} {score}" for name, score in zip(self.names, self.scores, strict=True))
        return f"<{self.game.title} after {self.rounds_played} rounds: {standing}>"

    @property
    def over(self) -> bool:
        return self.referee.over

    @property
    def rounds_played(self) -> int:
        return self.referee.rounds_played

    @property
    def to_move(self) -> list[int]:
        """The open seats whose moves the next `step` needs."""
        return [seat for seat in self.open_seats if seat in self.referee.to_move]

    @property
    def moves(self) -> list[Move]:
        """The last round's, by seat."""
        return list(self.referee.shown_moves(self.referee.state))

    @property
    def scores(self) -> list[int]:
        return list(self.referee.state.scores)

    @property
    def ranks(self) -> list[int]:
        return self.referee.ranks()

    @property
    def faults(self) -> list[Fault]:
        return self.referee.transcript.faults

    def briefing(self, seat: int) -> Any:
        return as_sent(self.referee.rules.briefing(seat, self.names))

    def question(self, seat: int) -> Any:
        return as_sent(self.referee.rules.question(self.referee.state, seat))

    def report(self, seat: int) -> Any:
        """What the seat was told of the last round."""
        return as_sent(self.referee.rules.report(self.referee.state, seat)) if self.rounds_played else None

    def step(self, *moves: Move, strict: bool = True) -> None:
        """Plays one round, given a move for each seat in `to_move`.

        A bad one raises `BadMove` and changes nothing. If not `strict`, it is a fault, as it is in the arena.
        """
        with self._random:
            self._step(moves, strict)

    def _step(self, moves: tuple[Move, ...], strict: bool) -> None:
        referee, waiting = self.referee, self.to_move
        if referee.over:
            raise Refusal("The match is over.")
        if len(moves) != len(waiting):
            raise Refusal(f"This round needs a move for each of the seats {waiting}, but got {len(moves)}.")
        given = dict(zip(waiting, moves, strict=True))
        for seat in waiting if strict else ():
            self._checked(seat, given[seat])
        for seat, function in self._bots.items():
            if seat in referee.to_move:
                self._random.switch_to(seat)
                given[seat] = function.move(self.question(seat))
        handed_in: list[Move] = [None] * len(self.names)
        for seat, move in given.items():
            try:
                handed_in[seat] = self._checked(seat, move)
            except BadMove as error:
                failure = Failure(error.kind, str(error), reply=repr(move)[:EXCERPT_LENGTH])
                referee.fault(seat, "move", 0, failure)
        self._table.play_round(handed_in)
        for seat, report in referee.reports() if self._bots else ():
            if seat in self._bots:
                self._bots[seat].hear(referee.state.moves[seat], report)
        referee.revealed = referee.over
        for seat, function in self._bots.items() if referee.over else ():
            function.end(as_sent(referee.rules.farewell(referee.state, seat)))

    def play_on(self) -> None:
        """Plays until an open seat is to move, or the match is over."""
        if not self._bots and not self.open_seats:
            self._table.play_on(sys.maxsize)
            self.referee.revealed = True
        with self._random:
            while not self.over and not self.to_move:
                self._step((), strict=True)

    def rows(self) -> list[Message]:
        """A dict for each seat in each round, with the columns of `rounds.csv`."""
        referee = Referee(self.game, self.settings, len(self.names), self.seed)
        referee.revealed = self.over
        transcript = self.referee.transcript
        rows = round_rows(referee, referee.rebuild(transcript), transcript, self.names)
        return [dict(zip(ROUND_COLUMNS, row, strict=True)) for row in rows]

    def _find(self, name: str | Path) -> type[HouseBot] | Path:
        if isinstance(name, str) and not Path(name).suffix:
            return self.game.house_bot(name.strip().lower().removeprefix("house:"))
        if not (path := Path(name).expanduser().resolve()).is_file():
            raise Refusal(f"There is no file {path}.")
        return path

    def _checked(self, seat: int, move: Move) -> Move:
        try:
            sent = move if type(move) is str else as_sent(move)
        except TypeError:
            raise BadMove(f"A move must be a JSON value, not a {type(move).__name__}.") from None
        return self.referee.legal(seat, self.game.protocol.check_move(sent))


def play(game: str | Game, /, *players: Player, seed: int | None = None, **settings: float) -> Match:
    """A whole match. An exception in a player's function is raised here, and a bad move is a fault."""
    if None in players:
        raise Refusal("`play` needs a player in every seat. To move yourself, step through a `Match`.")
    match = Match(game, *players, seed=seed, **settings)
    match.play_on()
    return match


def _name_of(player: object, seat: int) -> str:
    name = getattr(player, "stem", None) or getattr(player, "name", None) or getattr(player, "__name__", "")
    return name if name and name != "<lambda>" else f"player_{seat}"
