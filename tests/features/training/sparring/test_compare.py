import pytest

from arena.base.errors import Conflict
from arena.features.training.sparring.comparison import Comparison
from arena.play.workers.inline import command_worker
from games.errors import Refusal
from tests.support.bots import SocketBot, plays, unused_url


@pytest.fixture
def compare(database):
    def compare(game, *bots, against=None, most_trials=400):
        with command_worker() as worker:
            comparison = Comparison(
                game, bots, {}, against=against, most_trials=most_trials, seed=1, reserved_for=worker.lease
            )
            while not comparison.over:
                comparison.begin_trial()
                worker.wake()
                worker.run(lambda: not worker.runners and comparison.trial_has_ended())
                comparison.score_trial()
        return comparison.record()

    return compare


@pytest.mark.parametrize(("old", "new", "verdict"), [("ROCK", "PAPER", "new"), ("PAPER", "ROCK", "old")])
def test_it_stops_as_soon_as_one_of_two_remote_bots_is_clearly_better(compare, old, new, verdict):
    with SocketBot(plays("rpsls", old)) as first, SocketBot(plays("rpsls", new)) as second:
        record = compare("rpsls", first.url, second.url, against="each-other")
    assert (record["verdict"], record["trials"], record["against"]["each-other"][verdict]) == (verdict, 9, 9)


def test_the_better_bot_is_found_at_tables_of_house_bots_too(compare):
    record = compare("attrition", "house:gambler", "v2=house:champion", against="House")
    assert "the new bot (v2) is better than the old bot (gambler)" in record["sentence"]


def test_a_bot_is_level_with_itself_since_both_meet_the_same_luck(compare):
    record = compare("rpsls", "house:random", "house:random", against="house")
    assert (record["verdict"], record["against"]["house"]["level"]) == ("level", record["trials"])


def test_the_command_says_so_when_it_cannot_tell_and_gives_the_gain(arena):
    result = arena.run("compare", "rpsls", "house:random", "house:rock", "--max-trials", 5)
    verdict, gain, *_ = result.stdout.splitlines()
    assert (result.returncode, verdict) == (0, "Cannot tell which is better from 5 trials.")
    assert "trials in 100 (95% interval: " in gain


@pytest.mark.parametrize(
    ("new", "options", "cause"),
    [
        ("house:rock", {"against": "friends"}, "Choose from: both, each-other, house"),
        ("house:rock", {"most_trials": "0"}, "max-trials must be a whole number"),
        ("human", {}, "Only bots can be compared"),
    ],
)
def test_a_wrong_call_names_its_cause(compare, new, options, cause):
    with pytest.raises(Refusal, match=cause):
        compare("rpsls", "house:random", new, **options)


def test_a_bot_that_is_down_gets_no_verdict(compare):
    with pytest.raises(Conflict, match="ada could not play"):
        compare("rpsls", "house:random", f"ada={unused_url()}")


def test_in_a_game_of_scores_the_gain_is_in_points_and_spoiling_does_not_pay(compare):
    record = compare("dilemma", "house:always-defect", "house:generous")
    gain = record["gain"]
    assert (record["verdict"], gain["unit"]) == ("new", "points a match")
    assert 0 < gain["low"] < gain["mean"] < gain["high"]
