from games.registry import get_game
from games.table import play_out
from tests.games.strategies.script import replies, seated


def test_short_fuse_throws_all_its_dynamite_first_and_no_more():
    thrown = replies(seated("dynamite", "short-fuse", dynamite_count=3), "R" * 30)
    assert thrown[:3] == "DDD"
    assert set(thrown[3:]) == set("RPS")


def test_sapper_throws_dynamite_after_each_draw_while_it_lasts():
    thrown = replies(seated("dynamite", "sapper", dynamite_count=3), "W==WW=W=W")
    assert [place for place, letter in enumerate(thrown) if letter == "D"] == [2, 3, 6]


def test_firefighter_waterbombs_only_at_the_stake_where_dynamite_came():
    thrown = replies(seated("dynamite", "firefighter"), "=D" * 4)
    assert thrown[3::2] == "WWW"
    assert "W" not in thrown[::2]


def test_firefighter_stands_down_once_the_opponent_has_no_dynamite():
    thrown = replies(seated("dynamite", "firefighter", dynamite_count=3), "DDDRRR")
    assert thrown[1:3] == "WW"
    assert "W" not in thrown[3:]


def test_banker_spends_its_dynamite_on_raised_stakes_all_through_the_match():
    game = get_game("dynamite")
    moves = play_out(game, [game.house_bot("banker"), game.house_bot("random")], 1).transcript.moves
    spent = [number for number, (own, _) in enumerate(moves) if own == "DYNAMITE"]
    assert 90 <= len(spent) <= 100
    assert sum(len(set(moves[number - 1])) == 1 for number in spent) > 0.9 * len(spent)
    assert 30 < sum(number < len(moves) / 2 for number in spent) < 70
