"""A bot's `position` is the match's own, in every game without secrets, here and in the copy that kits carry."""

import copy
import json
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from games.authoring.packages import package_files
from games.bundle import rules_source
from games.errors import BrokenGame, IllegalMove
from games.lookahead import Lookahead
from games.play import Match, play
from games.registry import all_games
from tests.games.ants import GAME as ANTS
from tests.games.examples import NIM, TRON, python_blocks

IN_FILES = {slug: game for slug, game in all_games().items() if not game.has_secrets} | {"ants": ANTS}
OPEN = IN_FILES | {"nim": NIM, "tron": TRON}

# It stands in for a kit: with -I and -S, nothing but the standard library can be imported.
BARE_BOT = """
import json, random, sys
source, briefing, question = json.load(sys.stdin)
rules = {"__name__": "rules"}
exec(source, rules)
random.seed(1)
position = rules["Lookahead"](rules["RULES"], briefing).position(question, [], [])
while not position.over:
    position = position.play(*[position.random_move(seat) for seat in position.to_move])
print(json.dumps([position.details, position.scores, position.result()]))
"""


def short(game):
    return {it.name: min(it.default, 12) for it in game.own_settings if it.sets_length}


def opening(game, **settings):
    match = Match(game, None, None, seed=1, **settings)
    return Lookahead(match.game.for_lookahead, match.briefing(0)).position(match.question(0), [], [])


def played_out(position):
    while not position.over:
        position = position.play(*[position.random_move(seat) for seat in position.to_move])
    return position


@pytest.mark.parametrize("game", OPEN.values(), ids=OPEN)
@pytest.mark.parametrize("seed", range(2))
def test_the_position_follows_the_match(game, seed):
    seen = []

    def bot(first, position):
        seen.append((position.scores, position.to_move))
        assert seen[-1] == (match.referee.state.scores, match.referee.state.to_move)
        played_out(position)
        return position.random_move()

    match = Match(game, bot, "random", seed=seed, **short(game))
    match.play_on()
    assert seen
    assert not match.faults


@pytest.mark.parametrize("game", [NIM, TRON, ANTS, all_games()["four"]], ids=lambda game: game.slug)
def test_the_state_is_the_referees_own_from_any_seat_and_after_faults(game):
    def bot(turn, position):
        assert position.seat == 1
        assert position.state[1:] == match.referee.state[1:]
        return position.random_move()

    def unreliable(turn, history, position):
        return "nonsense" if len(history) % 4 == 2 else position.random_move()

    match = Match(game, unreliable, bot, seed=2, **short(game))
    match.play_on()
    assert match.faults


@pytest.mark.parametrize("slug", [slug for slug in OPEN if slug in all_games()])
def test_a_built_in_games_state_can_be_a_key(slug):
    position = opening(slug, **short(OPEN[slug]))
    assert len({position.state, played_out(position).state}) == 2


def test_looking_ahead_changes_nothing_in_the_match():
    def lazy(turn):
        return []

    def thinking(turn, position):
        played_out(position)
        return []

    first, second = (play(ANTS, bot, "random", seed=5, rounds=10) for bot in (lazy, thinking))
    assert first.referee.state == second.referee.state


def test_luck_in_a_position_is_the_bots_own():
    def foreseen(position):
        return frozenset(played_out(position).state.food)

    position = opening(ANTS, rounds=30)
    assert len({foreseen(position) for _ in range(5)}) > 1


def test_a_position_never_changes_and_refuses_what_the_rules_would():
    start = position = opening("four")
    start.moves().clear()
    for _ in range(6):
        position = position.play("3")
    assert (start.moves(), position.moves()) == ([0, 1, 2, 3, 4, 5, 6], [0, 1, 2, 4, 5, 6])
    assert (position.moves(1), position.result(), copy.deepcopy(position).state) == ([], None, position.state)
    for moves, cause in (((3,), "send one of 0, 1, 2, 4"), ((1, 2), "one move for each")):
        with pytest.raises(IllegalMove, match=cause):
            position.play(*moves)
    for column in (0, 1, 0, 1, 0, 1, 0):
        position = position.play(column)
    assert (position.over, position.result(), position.result(1)) == (True, 1, -1)
    with pytest.raises(IllegalMove, match="is over"):
        position.play()
    assert opening("rps", throws=1).play("ROCK", "ROCK").result() == 0
    with pytest.raises(IllegalMove, match="ROCK, PAPER"):
        opening("rps").play("ROCK", "STONE")
    assert opening("attrition", soldiers=3).moves() == [1, 2, 3]


def test_a_field_that_details_shows_in_another_form_is_not_mistaken_for_the_states():
    class Reversed(ANTS.rules):
        def details(self, state):
            return super().details(state) | {"ants": state.ants[::-1]}

    with pytest.raises(BrokenGame, match="must hold the state's `ants` as it is"):
        opening(replace(ANTS, rules=Reversed))


def test_a_game_with_secrets_or_a_hidden_field_says_so():
    class Hiding(ANTS.rules):
        def details(self, state):
            return {"ants": state.ants}

    with pytest.raises(BrokenGame, match="has secrets"):
        opening("dilemma")
    hiding = replace(ANTS, rules=Hiding)
    with pytest.raises(BrokenGame, match="must hold the state's `food`"):
        opening(hiding)
    assert not play(hiding, "champion", "random", rounds=3).faults
    rules = {}
    exec(rules_source(all_games()["dilemma"]), rules)
    with pytest.raises(Exception, match="has secrets"):
        rules["Lookahead"](rules["RULES"], {})


@pytest.mark.parametrize("game", IN_FILES.values(), ids=IN_FILES)
def test_the_copy_for_kits_plays_alike_with_only_the_standard_library(game):
    match = Match(game, None, None, seed=1, **short(game))
    sent = json.dumps([rules_source(game), match.briefing(0), match.question(0)])
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", BARE_BOT], input=sent, text=True)
    # Python 3.8 cannot run a type alias such as `tuple[int, int]`.
    assert not re.search(r"\b(tuple|dict|list|Sequence)\[", rules_source(game))
    random.seed(1)
    end = played_out(opening(game, **short(game)))
    assert json.loads(printed) == json.loads(json.dumps([end.details, end.scores, end.result()]))


def test_the_copy_follows_a_packages_imports_and_leaves_out_its_house_bots(tmp_path, monkeypatch):
    source = package_files("nim")["arena_nim/game.py"].replace(
        "range(3, 3 +", "range(least(), sizes.TABLE[0] +"
    )
    source = source.replace(
        "class Position", "from . import sizes\nfrom .sizes import least\n\nclass Position"
    )
    files = {
        "__init__.py": "",
        "game.py": source + "\ndef winning_strategy(): pass\n",
        "sizes.py": "TABLE = {}\nfor n in range(2):\n    TABLE[n] = 5\ndef least():\n    return int(f'{TABLE[1]:02}')",
    }
    (tmp_path / "copied_nim").mkdir()
    for name, text in files.items():
        (tmp_path / "copied_nim" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    game = __import__("copied_nim.game").game.GAME
    rules = {}
    exec(rules_source(game), rules)
    match = Match(game, None, None)
    position = rules["Lookahead"](rules["RULES"], match.briefing(0)).position(match.question(0), [], [])
    assert position.details == {"heaps": (5, 6, 7)}
    assert "winning_strategy" not in rules_source(game)


def test_the_guides_search_is_short_and_beats_the_blocker(tmp_path):
    search = python_blocks("looking-ahead.md")[0]
    assert len(search.splitlines()) <= 25
    (bot := tmp_path / "bot.py").write_text(search)
    assert play("four", bot, "blocker", seed=1).ranks == [1, 2]
