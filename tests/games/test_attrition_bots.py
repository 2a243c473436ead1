from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.builtin.attrition.game import GAME
from games.builtin.attrition.inference import infer_battle
from games.builtin.attrition.rules import fight
from games.table import play_out
from tests.games.scripts import seeded


def wagers(name, armies, *others_wagers):
    """What the bot in seat 0 sends in each battle against the script, and in the battle after it."""
    bot, sent = GAME.house_bot(name)({}, Random(1)), []
    for others in (*others_wagers, None):
        sent.append(bot.move({"soldiers": armies[0], "armies": [army for army in armies[1:] if army]}))
        if others:
            armies = fight(armies, [sent[-1], *others])[0]
    return sent


def test_all_in_sends_everything_and_one_soldier_one():
    assert wagers("all-in", [100, 100], [60]) == [100, 80]
    assert wagers("one-soldier", [100, 100], [60]) == [1, 1]


def test_skirmisher_sends_from_a_tenth_to_a_third():
    bot = GAME.house_bot("skirmisher")({}, Random(1))
    assert {bot.move({"soldiers": 30, "armies": [30]}) for _ in range(200)} == set(range(3, 11))


def test_bully_attacks_only_from_the_lead():
    assert wagers("bully", [100, 100, 100], [20, 20]) == [1, 99]


def test_gambler_doubles_until_it_wins():
    assert wagers("gambler", [100, 100], [30], [30], [1]) == [5, 10, 20, 4]


def test_one_up_outbids_the_last_largest_wager_if_it_can():
    assert wagers("one-up", [100, 200, 200], [15, 12], [150, 140]) == [10, 16, 1]


def test_sniper_waits_until_it_can_double_the_recent_wagers():
    assert wagers("sniper", [100, 200, 200], [60, 60], [7, 7], [9, 9], [8, 8]) == [1, 1, 1, 1, 18]


def test_the_champion_takes_a_forced_win():
    assert wagers("champion", [51, 50]) == [51]


def test_the_champion_does_not_die_with_all_in_in_the_first_battle():
    bots = [GAME.house_bot(name) for name in ("champion", "all-in", "one-soldier")]
    assert all(play_out(GAME, bots, seed).state.survived[0] for seed in range(10))


def test_the_largest_war_can_be_played():
    assert play_out(GAME, [GAME.bots[seat % len(GAME.bots)] for seat in range(200)], seed=1).over


@pytest.mark.parametrize("strategy", GAME.bots, ids=GAME.house_bots)
@seeded
@given(
    questions=st.lists(st.tuples(st.integers(0, 12), st.lists(st.integers(0, 12), max_size=4)), max_size=25)
)
def test_one_served_bot_answers_questions_from_unrelated_wars(strategy, questions):
    bot = strategy({}, Random(1))
    for soldiers, armies in questions:
        assert 0 <= bot.move({"soldiers": soldiers, "armies": armies}) <= max(1, soldiers)


@seeded
@given(seats=st.integers(2, 7), dice=st.randoms(use_true_random=True))
def test_inferred_wagers_explain_the_battle(seats, dice):
    for _ in range(20):
        before = [dice.randint(1, 40) for _ in range(seats)]
        sent = [dice.randint(1, army) for army in before]
        after = fight(before, sent)[0]
        living = [army for army in after if army]
        if after[0] and len(living) > 1:
            battle = infer_battle(before, sent[0], living)
            for guess in (battle.least, battle.most):
                assert [army for army in fight(before, guess)[0] if army] == living


def test_a_winner_that_claimed_everything_is_known_only_to_have_sent_enough():
    battle = infer_battle([100, 100, 100], 3, [97, 103, 95])
    assert (battle.least, battle.most) == ([3, 10, 5], [3, 100, 5])


def test_a_new_war_follows_from_no_battle():
    assert infer_battle([40, 7], 40, [100, 100]) is None
