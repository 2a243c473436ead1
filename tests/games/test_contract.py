"""What every registered game and house bot must do. A new game is tested here with no edit."""

import json
import re
from random import Random

import pytest

from games.authoring.checks import findings
from games.contract import Call
from games.referee import Referee
from games.registry import all_games
from games.table import Table, play_out

GAMES = all_games()
HOUSE_BOTS = {f"{game.slug}-{bot.name}": (game, bot) for game in GAMES.values() for bot in game.bots}

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
every_house_bot = pytest.mark.parametrize(("game", "bot"), HOUSE_BOTS.values(), ids=HOUSE_BOTS)


def lengths(game, choose):
    return {setting.name: choose(setting) for setting in game.own_settings if setting.sets_length}


def short(game):
    return lengths(game, lambda setting: min(setting.default, 60)) | {"deadline": 0.01}


def against_random(game, bot):
    return [bot] + [game.house_bot("random")] * min(3, game.most_seats - 1)


@every_game
def test_a_game_has_its_rules_page_and_five_house_bots(game):
    rules = (game.folder / "rules.md").read_text(encoding="utf-8")
    assert [setting.name for setting in game.own_settings if f"`{setting.name}`" not in rules] == []
    assert len(game.house_bots) == len(game.bots) >= 5
    assert {"random", "champion", *game.table_regulars} <= set(game.house_bots)


@every_game
def test_a_game_passes_all_that_check_game_tries(game):
    assert [found for found in findings(lambda: game) if found[1]] == []


@every_game
def test_every_default_is_within_its_own_range(game):
    assert game.read_settings(
        {setting.name: setting.default for setting in game.settings}
    ) == game.read_settings({})


@every_game
def test_frames_are_json_and_moments_can_be_captioned(game):
    played = play_out(game, against_random(game, game.house_bot("random")), seed=1, **short(game))
    referee = Referee(game, played.rules.settings, played.rules.seats, played.seed)
    before = referee.state
    assert json.loads(json.dumps(referee.frame(0, before)))["round"] == 0
    for number, state in enumerate(referee.rebuild(played.transcript), 1):
        frame = json.loads(json.dumps(referee.frame(number, state)))
        assert len(frame["moves"]) == len(frame["scores"]) == played.rules.seats
        for _, caption, _ in referee.rules.moments(before, state):
            assert "ada" in caption.format(*["ada"] * played.rules.seats)
        before = state
    assert min(referee.ranks()) == 1


@every_game
def test_a_match_in_which_nobody_moves_ends(game):
    referee = Referee(game, game.read_settings(short(game)), 2)
    for _ in range(1000):
        if not referee.over:
            referee.resolve((None, None))
    assert referee.over


@every_game
def test_what_the_arena_sends_in_any_dialect_is_what_a_served_bot_reads(game):
    protocol, names = game.protocol, ["ada", "b & é"]
    table = Table(
        game, game.read_settings({}), names, dict.fromkeys((0, 1), game.house_bot("random")), seed=1
    )
    rules, opening = table.referee.rules, table.referee.state
    table.play_round()
    briefing, report = rules.briefing(0, names), rules.report(table.referee.state, 0)
    for dialect in protocol.dialects:
        if call := protocol.start(briefing, dialect):
            assert protocol.read_call(call) == ("start", briefing)
        phase, question = protocol.read_call(protocol.ask(rules.question(opening, 0), dialect))
        assert phase == "move"
        move = game.house_bot("random")(briefing, Random(1)).move(question)
        assert protocol.read_move(protocol.write_move(move)) == move
        if call := protocol.tell(report, dialect):
            assert protocol.read_call(call) == ("report", json.loads(json.dumps(report)))
    assert protocol.read_call(Call("GET", "/elsewhere")) is None


@every_house_bot
def test_a_house_bot_is_named_and_described(game, bot):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", bot.name)
    assert bot.__doc__.splitlines()[0].endswith(".")


@every_house_bot
def test_a_house_bot_makes_valid_moves_and_the_same_ones_from_the_same_seed(game, bot):
    first, second = (play_out(game, against_random(game, bot), 7, **short(game)) for _ in range(2))
    assert first.transcript == second.transcript
    moves = [moves[0] for moves in first.transcript.moves if moves[0] is not None]
    assert moves
    assert [game.protocol.check_move(move) for move in moves] == moves


@every_house_bot
def test_a_house_bot_plays_itself_and_the_shortest_match(game, bot):
    assert play_out(game, [bot, bot], 1, **short(game)).over
    assert play_out(game, against_random(game, bot), 1, **lengths(game, lambda setting: setting.minimum)).over


@every_game
def test_the_champion_ignores_its_opponents_name(game):
    def moves(name):
        seated = {0: game.house_bot("champion"), 1: game.house_bot("random")}
        table = Table(game, game.read_settings(short(game)), ["champion", name], seated, seed=5)
        while not table.referee.over:
            table.play_round()
        return table.referee.transcript.moves

    assert moves("random") == moves("somebody")


@every_game
def test_another_seed_gives_another_match(game):
    bots = against_random(game, game.house_bot("random"))
    assert len({str(play_out(game, bots, seed, **short(game)).transcript) for seed in range(3)}) == 3
