"""The referee in games with turns, legal moves, chance and secrets."""

import json
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.dice import Dice
from games.errors import IllegalMove
from games.referee import Referee
from games.registry import get_game
from games.rules import find_move
from games.scouting.report import Appearance, scout
from games.table import play_out
from tests.games.examples import CARDS, DECK, NIM, NIM_AS_WRITTEN
from tests.games.scripts import TIMEOUT, match, play, seeded


def dealt(seats=2, seed=1):
    return Referee(CARDS, CARDS.read_settings({}), seats, seed)


def lowest_cards(referee):
    hands = enumerate(referee.state.hands)
    return tuple(hand[0] if seat in referee.to_move else None for seat, hand in hands)


def test_a_bot_that_faults_on_three_of_its_own_turns_in_a_row_forfeits():
    referee = match("four", *[(None, None), (None, 6)] * 2, (None, None))
    assert referee.forfeits == {0: (5, 0, "3 faulted moves in a row")}
    assert (referee.over, referee.ranks(), referee.state.scores) == (True, [2, 1], (0, 1))


def test_a_good_turn_between_faults_starts_the_count_again():
    fault, good, theirs = (None, None), (3, None), (None, 6)
    referee = match("four", fault, theirs, fault, theirs, good, (None, 5), fault, (None, 5), (1, None))
    assert (referee.over, referee.fault_counts) == (False, [3, 0])


@pytest.mark.parametrize("move", [7, -1, 2.5, True, "left", [3], {"column": 3}])
def test_an_illegal_move_is_a_named_fault_and_the_first_legal_one_is_played(move):
    referee = match("four", (move, None))
    [fault] = referee.transcript.faults
    assert (fault.round, fault.seat, fault.kind) == (1, 0, "illegal-move")
    assert json.loads(fault.reply) == move
    assert fault.message.endswith("send one of 0, 1, 2, 3, 4, 5, 6.")
    assert (referee.state.moves, referee.transcript.moves) == ((0, None), [(None, None)])


def test_a_move_out_of_turn_counts_for_nothing():
    referee = match("four", (3, 4))
    assert (referee.state.moves, referee.transcript.moves, referee.fault_counts) == (
        (3, None),
        [(3, None)],
        [0, 0],
    )


@pytest.mark.parametrize(
    ("given", "allowed", "meant"),
    [
        ("3", [2, 3], 3),
        (3.0, [2, 3], 3),
        (" defect", ["COOPERATE", "DEFECT"], "DEFECT"),
        ([1, 2], [(2, 1), (1, 2)], (1, 2)),
        ({"take": 2, "heap": "0"}, [{"heap": 0, "take": 2}], {"heap": 0, "take": 2}),
        (0, [False, 0], 0),
        ("q", ["Q", "q"], "q"),
        ("ab", ["AB", "Ab"], None),
        (True, [0, 1], None),
    ],
)
def test_a_move_is_read_as_it_was_meant_unless_that_is_unclear(given, allowed, meant):
    assert repr(find_move(given, allowed)) == repr(meant)


def test_a_waiting_seat_hears_what_happened():
    told = dict(match("four", (3, None)).reports())
    assert told[0]["moves"] == told[1]["moves"] == [3, None]
    assert told[1]["position"]["grid"][-1] == "...X..."


def test_a_fallen_army_hears_no_more():
    referee = match("attrition", (100, 100, 1, 1), (None, None, 1, 1))
    assert (referee.still_in, [seat for seat, _ in referee.reports()]) == ([2, 3], [2, 3])


def test_a_game_in_which_one_seat_begins_need_not_say_that_the_seat_matters():
    assert NIM_AS_WRITTEN.seat_matters
    assert not get_game("dilemma").seat_matters


def test_the_others_play_on_after_a_forfeit_and_rank_above_it():
    referee = dealt(seats=3)
    referee.fault(0, "start", 0, TIMEOUT)
    referee.settle()
    while not referee.over:
        assert 0 not in referee.to_move
        play(referee, lowest_cards(referee))
        assert 0 not in dict(referee.reports())
    assert (referee.rounds_played, referee.fault_counts, referee.ranks()[0]) == (13, [1, 0, 0], 3)


@seeded
@given(seed=st.integers(0, 2**63), seats=st.integers(2, 4))
def test_a_seed_and_the_moves_rebuild_a_match_of_chance(seed, seats):
    played = play_out(CARDS, [CARDS.house_bot("random")] * seats, seed)
    *_, last = dealt(seats, seed).rebuild(played.transcript)
    assert last == played.state
    assert dealt(seats, seed).state.hands != dealt(seats, seed + 1).state.hands


@seeded
@given(seed=st.integers(0, 2**63), seats=st.integers(2, 4))
def test_nothing_for_others_shows_a_card_before_it_is_played_face_up(seed, seats):
    referee = dealt(seats, seed)
    hidden = [set(hand) for hand in referee.state.hands]
    while not referee.over:
        moves = lowest_cards(referee)
        referee.resolve(moves)
        for seat in range(seats) if referee.rounds_played > 1 else ():
            hidden[seat].discard(moves[seat])
        public = json.dumps([referee.recent_frames(), referee.moments()])
        for seat, report in referee.reports():
            seen = public + json.dumps([report, referee.rules.question(referee.state, seat)])
            assert {card for card in DECK if card in seen} & set().union(*hidden) <= hidden[seat]
        assert not [card for card in set().union(*hidden) if card in public]


def test_dice_are_fair_and_roll_as_they_did_for_matches_already_stored():
    dice = Dice(7)
    assert [dice.randint(1, 6) for _ in range(8)] == [3, 1, 6, 6, 4, 3, 3, 2]
    rolls = Counter(dice.randint(1, 6) for _ in range(6000))
    assert sorted(rolls) == [1, 2, 3, 4, 5, 6]
    assert all(900 < count < 1100 for count in rolls.values())
    assert 0.48 < sum(dice.random() for _ in range(5000)) / 5000 < 0.52


def test_ranks_and_fault_messages_give_no_hand_away():
    referee = dealt()
    assert referee.ranks() == [1, 1]
    with pytest.raises(IllegalMove) as refusal:
        referee.legal(0, "joker")
    assert "card" not in str(refusal.value)


def test_once_revealed_a_frame_shows_the_hands_and_the_hidden_moves():
    referee = dealt()
    moves = lowest_cards(referee)
    state = referee.resolve(moves)
    assert referee.frame(1, state)["moves"] == ["face down"] * 2
    referee.revealed = True
    assert referee.frame(1, state)["moves"] == moves
    assert referee.frame(1, state)["private"] == [{"hand": hand} for hand in state.hands]
    assert moves[0] in referee.moments()[0][1]


def test_a_free_champion_that_cannot_think_ahead_says_so():
    assert "at random" in CARDS.house_bot("champion").about()
    assert replace(NIM, bots=()).house_bot("champion") is not NIM.house_bot("champion")


def scouted(game, bot, seeds):
    played = (play_out(game, [game.house_bot("random"), game.house_bot(bot)], seed) for seed in seeds)
    return scout(game, (Appearance(it.rules.settings, 2, 1, it.transcript, it.seed) for it in played))


@pytest.mark.parametrize("game", [NIM, CARDS], ids=["nim", "cards"])
def test_a_scout_does_not_take_what_was_legal_for_a_habit(game):
    report = scouted(game, "random", range(200))
    assert report.moves > 200
    assert (report.patterns, report.predictability.predictable) == ([], False)


def test_a_scout_finds_habits_in_a_game_of_turns(tmp_path):
    with_no_habits_of_its_own = replace(get_game("four"), folder=tmp_path)
    report = scouted(with_no_habits_of_its_own, "copycat", range(100))
    assert any(claim.sentence.startswith("It copies the opponent's last move") for claim in report.patterns)
