"""Sample moves and matches for the tests of the contract. All that the arena would call is inspected in each round."""

from collections.abc import Iterator
from typing import Any

import orjson

from games.contract import Game, HouseBot, Move, State
from games.errors import BadMove, BrokenGame
from games.referee import Referee
from games.settings import DEADLINE
from games.table import Table

SHORT_LENGTH = 60
LONGEST_MATCH = 20_000
WRONG_VALUES: tuple[Move, ...] = (None, -1, 10**6, 0.5, True, "nonsense", [], [[]], [None], {}, {"a": 1})


def require(condition: object, cause: str) -> None:
    if not condition:
        raise BrokenGame(cause)


def as_json(value: object, source: object) -> bytes:
    try:
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
    except TypeError as error:
        raise BrokenGame(f"{source} must be plain JSON, with text for keys: {error}.") from None


def short_settings(game: Game) -> dict[str, float]:
    """The deadline is short too, since a house bot may think for as long as it allows."""
    lengths = (setting for setting in game.own_settings if setting.sets_length)
    short = {each.name: max(each.minimum, min(each.default, SHORT_LENGTH)) for each in lengths}
    return short | {DEADLINE.name: DEADLINE.minimum}


def play_inspected(game: Game, *bots: type[HouseBot], seed: int, rounds: int = 0, **given: float) -> Referee:
    """Without `bots`, two play at random. Without `rounds`, they play to the end."""
    bots = bots or (game.house_bots["random"],) * 2
    names, settings = [bot.name for bot in bots], game.read_settings(short_settings(game) | given)
    table = Table(game, settings, names, dict(enumerate(bots)), seed)
    referee = table.referee
    inspect_position(referee)
    require(not referee.over, "Nobody is to move in the opening.")
    as_json(referee.rules.briefing(0, names), "`briefing`")
    while not referee.over and referee.rounds_played < (rounds or LONGEST_MATCH):
        asked = referee.to_move
        try:
            table.play_round()
        finally:
            # A malformed state makes the reports fail, and is the better thing to name.
            _inspect_state(referee.state, range(len(bots)))
        for seat in asked:
            fault = referee.last_faults.get(seat)
            require(not fault, f"The bot {names[seat]} made the illegal move {fault and fault.reply}.")
            try:
                game.protocol.check_move(orjson.loads(as_json(referee.transcript.moves[-1][seat], "A move")))
            except BadMove as error:
                raise BrokenGame(f"The protocol refuses a move of the bot {names[seat]}. {error}") from None
        inspect_position(referee)
    require(rounds or referee.over, f"A match had not ended after {LONGEST_MATCH:,} rounds.")
    return referee


def _inspect_state(state: State, seats: range) -> None:
    for name in ("moves", "scores"):
        require(len(getattr(state, name)) == len(seats), f"A state's `{name}` must have one entry a seat.")
    require(all(isinstance(score, int) for score in state.scores), f"Scores must be whole: {state.scores}.")
    asked = state.to_move
    is_sound = isinstance(asked, tuple | list) and sorted(asked) == sorted({*asked} & {*seats})
    require(is_sound, f"`to_move` must be a tuple of seats, each once, not {asked!r}.")


def inspect_position(referee: Referee) -> None:
    """Calls all that the arena would call in this position."""
    rules, state, seats = referee.rules, referee.state, range(referee.rules.seats)
    _inspect_state(state, seats)
    require(isinstance(rules.details(state), dict), "`details` must return a dict.")
    as_json(rules.details(state), "`details`")
    as_json([state.moves, rules.public_moves(state)], "A state's `moves`")
    for seat in seats:
        as_json(rules.private(state, seat), "`private`")
    for seat in referee.to_move:
        allowed = rules.legal_moves(state, seat)
        require(isinstance(allowed, list | tuple | None), "`legal_moves` must return a list.")
        require(allowed is None or allowed, f"Seat {seat} is to move, but has no legal move.")
        require(None not in (allowed or ()), "`None` stands for no move, so it cannot be a legal one.")
        as_json(rules.question(state, seat), "`question`")
    require(len(referee.ranks()) == len(seats), "`merits` must have one entry a seat.")
    if referee.rounds_played:
        as_json(referee.reports(), "`report`")
        for _, caption, _ in rules.moments(referee.previous, state):
            caption.format(*seats)


def malformed(move: Move) -> Iterator[Move]:
    """The move with one mistake: a wrong value in any place, or a part that is missing or repeated."""
    yield from WRONG_VALUES
    if isinstance(move, list) and move:
        yield from (move[1:], move + move[:1])
        # The parts of a long list are alike, so the first few stand for all.
        for place, part in enumerate(move[:3]):
            yield from ([*move[:place], wrong, *move[place + 1 :]] for wrong in malformed(part))
    elif isinstance(move, dict):
        for key, part in list(move.items())[:6]:
            rest = {other: value for other, value in move.items() if other != key}
            yield from (rest, rest | {"nonsense": part}, rest | {"999": part})
            yield from (move | {key: wrong} for wrong in malformed(part))


def states_of(played: Referee) -> Iterator[State]:
    """Those of the match, rebuilt from moves that went through JSON as stored ones do."""
    referee = Referee(played.game, played.rules.settings, played.rules.seats, played.seed)
    yield referee.state
    for moves in orjson.loads(orjson.dumps(played.transcript.moves)):
        yield referee.resolve(tuple(moves))


def require_same_rebuilt(played: Referee) -> None:
    def seen(state: State) -> Any:
        secrets = [played.rules.private(state, seat) for seat in range(played.rules.seats)]
        return as_json([played.frame(0, state), secrets, state.to_move], "A frame")

    *_, last = states_of(played)
    require(
        seen(last) == seen(played.state),
        "The same seed and moves gave another match. Keep all in the state, and take luck only from `self.dice`.",
    )
