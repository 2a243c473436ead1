import pytest

from tests.support.bots import SocketBot, plays, unused_url


@pytest.mark.parametrize(("old", "new", "verdict"), [("ROCK", "PAPER", "new"), ("PAPER", "ROCK", "old")])
def test_it_stops_as_soon_as_one_of_two_remote_bots_is_clearly_better(arena, old, new, verdict):
    with SocketBot(plays("rpsls", old)) as first, SocketBot(plays("rpsls", new)) as second:
        record = arena.run_json("compare", "rpsls", first.url, second.url, "--against", "each-other")
    assert (record["verdict"], record["trials"], record["against"]["each-other"][verdict]) == (verdict, 9, 9)


def test_the_champion_is_better_at_tables_of_house_bots_too(arena):
    result = arena.run(
        "compare", "attrition", "house:random", "v2=house:champion", "--against", "House", "--seed", 1
    )
    assert "the new bot (v2) is better than the old bot (random)" in result.stdout


def test_a_bot_is_level_with_itself_since_both_meet_the_same_luck(arena):
    record = arena.run_json("compare", "rpsls", "house:random", "house:random", "--against", "house")
    assert (record["verdict"], record["against"]["house"]["level"]) == ("level", record["trials"])


def test_it_says_so_when_it_cannot_tell(arena):
    result = arena.run("compare", "rpsls", "house:random", "house:rock", "--max-trials", 5)
    assert (result.returncode, result.stdout.splitlines()[0]) == (
        0,
        "Cannot tell which is better from 5 trials.",
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["house:rock", "--against", "friends"], "Choose from: both, each-other, house"),
        (["house:rock", "--max-trials", "0"], "max-trials must be a whole number"),
        (["human"], "Only bots can be compared"),
    ],
)
def test_a_wrong_call_names_its_cause(arena, words, cause):
    result = arena.run("compare", "rpsls", "house:random", *words)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_a_bot_that_is_down_gets_no_verdict(arena):
    result = arena.run("compare", "rpsls", "house:random", f"ada={unused_url()}")
    assert (result.returncode, result.stdout) == (2, "")
    assert "ada could not play" in result.stderr


def test_in_a_game_of_scores_the_gain_is_in_points_and_spoiling_does_not_pay(arena):
    record = arena.run_json("compare", "dilemma", "house:always-defect", "house:generous", "--seed", 1)
    gain = record["gain"]
    assert (record["verdict"], gain["unit"]) == ("new", "points a match")
    assert 0 < gain["low"] < gain["mean"] < gain["high"]
