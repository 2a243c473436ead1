from collections import Counter

import pytest

from tests.games.strategies.script import replies, seated

THROWING_GAMES = ("dynamite", "rpsls", "rps")


@pytest.mark.parametrize("slug", THROWING_GAMES)
def test_rock_always_throws_rock(slug):
    assert replies(seated(slug, "rock"), "PPPSR") == "RRRRR"


@pytest.mark.parametrize(("slug", "hand"), [("dynamite", "RPS"), ("rpsls", "RPSLK"), ("rps", "RPS")])
def test_random_throws_each_everyday_move_equally_often(slug, hand):
    counts = Counter(replies(seated(slug, "random"), "R" * 1000 * len(hand)))
    assert set(counts) == set(hand)
    assert all(900 < count < 1100 for count in counts.values())


def test_cycle_goes_round_the_moves_from_any_start():
    runs = {replies(seated("rps", "cycle", seed), "RRRR") for seed in range(20)}
    assert runs == {"RPSR", "PSRP", "SRPS"}


def test_copycat_throws_the_opponents_last_move():
    assert replies(seated("rpsls", "copycat"), "KLRRP")[1:] == "KLRR"


def test_hindsight_throws_what_would_have_won():
    assert replies(seated("dynamite", "hindsight"), "RPSDR")[1:] == "PSRW"


def test_hindsight_uses_both_answers_where_there_are_two():
    assert set(replies(seated("rpsls", "hindsight"), "R" * 30)[1:]) == set("PK")


def test_gambler_changes_until_it_wins_and_then_sticks():
    searching, _, winning = replies(seated("rps", "gambler", 3), "R" * 30).partition("P")
    assert set(winning) == {"P"}
    assert "RR" not in searching and "SS" not in searching
    assert "RR" not in replies(seated("rps", "gambler"), "=" * 30)


def test_tally_punishes_the_favourite_and_not_the_latest():
    assert replies(seated("rps", "tally"), "RRRRSR")[1:] == "PPPPP"


def test_tally_finds_the_move_that_beats_two_favourites():
    assert replies(seated("rpsls", "tally"), "RSRSR")[-1] == "K"


def test_detective_gets_ahead_of_a_cycle():
    assert replies(seated("rps", "detective"), "RPS" * 4)[-6:] == "PSRPSR"


@pytest.mark.parametrize(
    ("name", "openings"), [("copycat", "S"), ("hindsight", "RK"), ("tally", "K"), ("detective", "PK")]
)
def test_adaptive_bots_open_on_what_they_saw_in_earlier_meetings(name, openings):
    opened = set()
    for seed in range(20):
        bot = seated("rpsls", name, seed)
        bot.recall([("LIZARD", "ROCK"), ("LIZARD", "SCISSORS")] * 2)
        opened.add(replies(bot, "R"))
    assert opened == set(openings)


def test_trekkie_picks_spock_more_often_than_not():
    thrown = replies(seated("rpsls", "trekkie"), "R" * 500)
    assert thrown.count("K") > 250
    assert set(thrown) == set("RPSLK")
