"""The tests of the contract, for any game. Each has a docstring that says what it holds the game to.

`AT_LOAD` are quick enough to run whenever a game from another package is loaded. `arena check-game` runs `ALL`.
"""

import re
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, SupportsFloat, cast

import orjson

from games.authoring import samples
from games.authoring.samples import LONGEST_MATCH, as_json, play_inspected, require, states_of
from games.bundle import rules_source
from games.contract import Call, Game, Move
from games.encoding import Encoder
from games.errors import BadMove, BrokenGame, Refusal
from games.functions import as_sent
from games.general.protocol import GeneralProtocol
from games.referee import Referee
from games.rules import find_move
from games.settings import Settings

Check = Callable[[Game], None]

SLUG = re.compile(r"(?=.{1,40}$)[a-z][a-z0-9]*([-_][a-z0-9]+)*")
ROUNDS_AT_LOAD = 60
ROUNDS_MALFORMED = 6
NOT_THE_AUTHORS = (Path(__file__).parents[1], Path(re.__file__).parents[1] / "importlib")


def cause_of(error: BaseException) -> str:
    """One line for a game's author, with the place in their own code if it is known."""
    if isinstance(error, BrokenGame):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename[0] != "<"]
    own = [frame for frame in frames if not any(map(Path(frame.filename).is_relative_to, NOT_THE_AUTHORS))]
    place = (own or frames)[-1]
    where = f"in {place.name}, {Path(place.filename).name} line {place.lineno}"
    return f"{type(error).__name__}: {error}" + ("." if isinstance(error, SyntaxError) else f" ({where}).")


def is_declared_whole(game: Game) -> None:
    """It has a usable name, settings within their ranges, a rules page and a random bot."""
    require(isinstance(game, Game), f"The entry point must name a `Game`, not {game!r:.60}.")
    require(SLUG.fullmatch(game.slug), f"The slug {game.slug!r} may have only a-z, digits and hyphens.")
    require(game.most_seats >= 2, "`most_seats` must be at least 2.")
    require(type(game.version) is int and game.version >= 1, "`version` must be a whole number from 1.")
    require((game.folder / "rules.md").is_file(), f"There is no rules.md in {game.folder}.")
    game.read_settings({setting.name: setting.default for setting in game.settings})
    game.read_settings(game.short_settings)
    game.goal()
    for marks, shape, _, _ in game.legend:
        require(shape in ("wall", "area", "piece"), f"A mark is a wall, an area or a piece, not {shape!r}.")
        is_enough = len(marks) == 1 or len(marks) >= game.most_seats
        require(is_enough, f"{marks!r} must be one mark, or one for each of {game.most_seats} seats.")
    if game.rules.defines("random_move"):
        require(game.rules.defines("check_move"), "Rules with `random_move` need `check_move` too.")
    if isinstance(game.protocol, GeneralProtocol) and "random" not in game.house_bots:
        raise BrokenGame("Its rules need `legal_moves`, or else `check_move` and `random_move`.")
    for name in ("random", *game.table_regulars, *game.table_company, *(rung.name for rung in game.ladder)):
        require(name in game.house_bots, f"It has no house bot named {name}.")
    require(len({bot.name for bot in game.bots}) == len(game.bots), "Two of its house bots have one name.")


def opens_well(game: Game) -> None:
    """Its first rounds give sound states and JSON messages, and the same again from the same seed."""
    samples.require_same_rebuilt(play_inspected(game, seed=1, rounds=ROUNDS_AT_LOAD))


def plays_and_rebuilds(game: Game) -> None:
    """Random matches end, and their seeds and moves rebuild them exactly."""
    for seed, seats in enumerate((2, min(4, game.most_seats)) * 3):
        samples.require_same_rebuilt(play_inspected(game, *[game.house_bots["random"]] * seats, seed=seed))


def leaves_states_alone(game: Game) -> None:
    """`play` makes a new state, and leaves the old one as it was."""
    played = play_inspected(game, seed=2, rounds=ROUNDS_AT_LOAD)
    referee = Referee(game, played.rules.settings, 2, played.seed)
    before, copy = referee.state, deepcopy(referee.state)
    for state in referee.rebuild(played.transcript):
        require(repr(before) == repr(copy) or before == copy, "`play` changed the state that it was given.")
        before, copy = state, deepcopy(state)


def survives_faults(game: Game) -> None:
    """A match in which every move is a fault ends, and so does one that a seat forfeits."""
    referee = Referee(game, game.read_settings(samples.short_settings(game)), 2)
    while not referee.over and referee.rounds_played < LONGEST_MATCH:
        referee.resolve((None, None))
        samples.inspect_position(referee)
    require(referee.over, f"A match of faulted moves had not ended after {LONGEST_MATCH:,} rounds.")
    for seat in (0, 1):
        referee = Referee(game, game.read_settings({}), 2)
        referee.schedule_forfeit(seat, "it left")
        referee.settle()
        samples.inspect_position(referee)
        require(referee.over and referee.ranks()[1 - seat] == 1, "A forfeit must give the other the match.")


def refuses_malformed_moves(game: Game) -> None:
    """Whatever a bot sends is either refused with a reason or played, and never stops the match."""
    played = play_inspected(game, seed=4, rounds=ROUNDS_MALFORMED)
    rules = played.rules
    for state, moves in zip(states_of(played), played.transcript.moves, strict=False):
        seat = state.to_move[0]
        for sent in samples.malformed(as_sent(moves[seat])):
            try:
                move = rules.check_move(state, seat, game.protocol.check_move(sent))
                require(move is not None, "`check_move` must return the move, or raise `IllegalMove`.")
                stored = orjson.loads(as_json(move, "What `check_move` returns"))
                rules.details(rules.play(state, [*moves[:seat], move, *moves[seat + 1 :]]))
            except BadMove:
                continue
            except Exception as error:
                shown, is_named = orjson.dumps(sent).decode()[:120], isinstance(error, BrokenGame)
                advice = "" if is_named else " `check_move` must raise `IllegalMove` for it."
                raise BrokenGame(f"For the move {shown}: {cause_of(error)}{advice}") from None
            require(rules.check_move(state, seat, stored) == move, "`check_move` must accept its own result.")


def speaks_its_protocol(game: Game) -> None:
    """In every dialect, a served house bot reads what the arena sends, and the arena reads its move."""
    protocol, rules = game.protocol, game.new_rules(game.read_settings({}), 2)
    opening, after = rules.opening(), play_inspected(game, seed=0, rounds=1).state
    seat = opening.to_move[0]
    briefing, report = rules.briefing(seat, ["ada", "b & é"]), rules.report(after, seat)
    for dialect in protocol.dialects:
        start = protocol.start(briefing, dialect)
        tell = None if report is None else protocol.tell(report, dialect)
        for call, phase, meant in ((start, "start", briefing), (tell, "report", report)):
            if call and as_json(protocol.read_call(call), "`read_call`") != as_json([phase, meant], phase):
                raise BrokenGame(f"`read_call` misreads the {phase} in {dialect}.")
        asking = protocol.ask(rules.question(opening, seat), dialect)
        phase, question = protocol.read_call(asking) or ("", None)
        require(phase == "move", f"`read_call` does not know the question in {dialect}.")
        move = game.house_bots["random"](briefing, Random(1)).move(question)
        read = protocol.read_move(protocol.write_move(move))
        require(as_json(read, "A move") == as_json(move, "A move"), "`read_move` misreads `write_move`.")
    require(not protocol.read_call(Call("GET", "/elsewhere")), "`read_call` takes a call to any path.")


def has_sound_house_bots(game: Game) -> None:
    """Each house bot is described, moves legally from either seat, and plays the same again from one seed."""
    shortest: Settings = {it.name: it.minimum for it in game.own_settings if it.sets_length}
    for name, bot in game.house_bots.items():
        require(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name), f"The bot {name!r} needs a lower-case name.")
        require(bot.about().endswith("."), f"The bot {name} needs a docstring: one sentence for the site.")
        others = [game.house_bots["random"]] * min(3, game.most_seats - 1)
        first, second = (play_inspected(game, bot, *others, seed=7).transcript for _ in range(2))
        require(first == second, f"The bot {name} has luck that is not from `self.dice`.")
        play_inspected(game, bot, bot, seed=1)
        play_inspected(game, *others, bot, seed=1, **shortest)


def explains_its_settings(game: Game) -> None:
    """Its rules page names each of its settings."""
    page = (game.folder / "rules.md").read_text(encoding="utf-8-sig")
    for setting in game.own_settings:
        require(f"`{setting.name}`" in page, f"rules.md does not mention `{setting.name}`.")


def lists_its_possible_moves(game: Game) -> None:
    """No legal move is missing from `possible_moves`, if it has them."""
    played = play_inspected(game, seed=3, rounds=ROUNDS_AT_LOAD)
    if possible := played.rules.possible_moves():
        for state in states_of(played):
            for seat in state.to_move:
                for move in played.rules.legal_moves(state, seat) or ():
                    require(find_move(move, possible) is not None, f"`possible_moves` lacks {move!r}.")


def gives_sound_observations(game: Game) -> None:
    """Its PettingZoo environment, if it has one, observes a fixed count of numbers."""
    played = play_inspected(game, seed=3, rounds=ROUNDS_AT_LOAD)
    if game.rules.defines("features"):
        seen = [list(cast(Any, played.rules.features(state, 0))) for state in states_of(played)]
        require(len(set(map(len, seen))) == 1, "`features` must always give as many numbers.")
        require(all(isinstance(each, SupportsFloat) for each in seen[-1]), "`features` must give numbers.")
    with suppress(Refusal, BrokenGame):  # These are told as notes.
        _try_environment(game)


def _try_environment(game: Game) -> None:
    played = play_inspected(game, seed=5, rounds=ROUNDS_AT_LOAD)
    encoder = Encoder(game, played.rules.settings, 2)
    referee = Referee(game, played.rules.settings, 2, played.seed)
    for _ in referee.rebuild(played.transcript):
        for seat in referee.to_move:
            encoder.actions(referee, seat)
            require(encoder.fits(referee, seat), "Its position outgrows the observation: add `features`.")


def _try_looking_ahead(game: Game) -> None:
    """With the copy of the rules that kits carry."""
    copy: dict[str, Any] = {"__name__": "rules"}
    exec(rules_source(game), copy)
    played = play_inspected(game, seed=5, rounds=ROUNDS_AT_LOAD)
    rules = played.rules
    own_moves: list[Move] = []
    reports: list[Any] = []
    ahead = copy["Lookahead"](copy["RULES"], rules.briefing(0, ["ada", "bob"]))
    for before, after in pairwise(states_of(played)):
        if 0 in before.to_move:
            position = ahead.position(as_sent(rules.question(before, 0)), own_moves, reports)
            position.play(*map(position.random_move, position.to_move))
        own_moves.append(after.moves[0])
        reports.append(as_sent(rules.report(after, 0)))


def notes(game: Game) -> Iterator[str]:
    """What a game that keeps the contract goes without, and why."""
    tries = {"It has no PettingZoo environment.": _try_environment}
    if not game.has_secrets:
        tries["Bots get no `position` to look ahead with."] = _try_looking_ahead
    for lack, attempt in tries.items():
        try:
            attempt(game)
        except Exception as error:
            # The copy of the rules has error classes of its own.
            is_advice = type(error).__name__ in ("BrokenGame", "Refusal")
            yield f"{lack} {error if is_advice else cause_of(error)}"


AT_LOAD: tuple[Check, ...] = (is_declared_whole, opens_well)
ALL: tuple[Check, ...] = (
    *AT_LOAD,
    plays_and_rebuilds,
    leaves_states_alone,
    survives_faults,
    refuses_malformed_moves,
    speaks_its_protocol,
    has_sound_house_bots,
    explains_its_settings,
    lists_its_possible_moves,
    gives_sound_observations,
)


def findings(load: Callable[[], Game]) -> list[tuple[str, str | None]]:
    """What each test holds a game to, and the cause if it fails. After a failure at load, no more are tried."""
    try:
        game = load()
    except Exception as error:
        return [("It can be imported.", cause_of(error))]
    found: list[tuple[str, str | None]] = []
    for check in ALL:
        try:
            check(game)
            found.append((check.__doc__ or "", None))
        except Exception as error:
            found.append((check.__doc__ or "", cause_of(error)))
            if check in AT_LOAD:
                break
    return found
