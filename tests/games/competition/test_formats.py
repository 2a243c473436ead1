"""The formats, played through with made-up results."""

from collections import Counter
from itertools import combinations
from random import Random

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.competition.formats.contract import meetings
from games.competition.formats.fixtures import Entrant, Fixture
from games.competition.formats.registry import get_format
from games.errors import Refusal
from tests.games.competition.made_up import (
    FINITE,
    KNOCKOUTS,
    SIZES,
    all_forfeit,
    always_level,
    by_luck,
    by_seed,
    duel,
    make,
    placed,
    play,
    seeded,
    table,
    withdraw,
)


@pytest.mark.parametrize("slug", FINITE)
def test_every_format_ends_with_everyone_ranked_and_no_key_used_twice(slug):
    for size in SIZES:
        format = make(slug, size)
        history = play(format)
        assert not format.due(history)
        assert len({fixture.key for fixture in history}) == len(history)
        assert all(len(set(fixture.entrants)) == len(fixture.entrants) for fixture in history)
        standings = format.standings(history)
        assert sorted(it.entrant for it in standings) == list(range(1, size + 1))
        assert standings[0].rank == 1
        assert all(it.played for it in standings)


@pytest.mark.parametrize("slug", FINITE)
def test_the_expected_size_is_that_of_a_tournament_without_upsets(slug):
    for size in SIZES:
        format = make(slug, size)
        history = play(format, by_seed)
        assert sum(not fixture.is_bye for fixture in history) == format.size().matches
        assert max(fixture.round for fixture in history) == format.size().waves
        first_round = [fixture for fixture in history if fixture.round == 1]
        assert format.waves_left(first_round) == format.size().waves - 1
        halfway = play(format, by_seed, steps=2)
        assert sum(fixture.result is not None for fixture in halfway) + format.matches_left(halfway) == (
            format.size().matches
        )


@seeded
@given(st.sampled_from(FINITE), st.integers(2, 24), st.integers().map(Random))
def test_the_order_in_which_matches_end_changes_nothing(slug, size, dice):
    format = make(slug, size, **({"series": 3} if slug in KNOCKOUTS else {}))
    assert sorted(play(format, dice=dice)) == sorted(play(format))


@seeded
@given(st.sampled_from(FINITE), st.integers(2, 24), st.integers(1, 5), st.integers().map(Random))
def test_replaying_a_match_and_its_dependents_is_as_if_it_had_ended_so_at_first(slug, size, series, dice):
    format = make(slug, size, **({"series": series} if slug in KNOCKOUTS else {}))
    history = play(format)
    voided = dice.choice([fixture for fixture in history if fixture.result])

    def on_second_thoughts(fixture):
        return by_luck(fixture)[::-1] if fixture.key == voided.key else by_luck(fixture)

    dropped = format.dependents({voided.key}, history)
    kept = [format.reseat(it) if it == voided else it for it in history if it.key not in dropped]
    assert sorted(play(format, on_second_thoughts, kept)) == sorted(play(format, on_second_thoughts))


@seeded
@given(st.sampled_from(FINITE), st.integers(3, 24), st.integers().map(Random))
def test_those_who_withdraw_play_no_more_and_the_rest_play_to_the_end(slug, size, dice):
    format, history = make(slug, size), []
    for number in dice.sample(range(1, size + 1), dice.randint(1, size)):
        history = play(format, history=history, dice=dice, steps=1)
        format, history = withdraw(format, history, number)
        assert all(number not in it.entrants for it in history + format.due(history) if it.is_open)
    history = play(format, history=history)
    assert not format.due(history)
    if slug in KNOCKOUTS:
        ties = format.ties(history)
        assert ties[-1].winner
        assert all(set(match.entrants) == set(tie.sides) for tie in ties for match in tie.matches)


def test_a_round_robin_pairs_everyone_with_nobody_twice_in_a_round():
    for size in SIZES:
        due = make("round-robin", size, repeats=2).due([])
        assert Counter(fixture.entrants for fixture in due) == {
            seats: 1 for pair in combinations(range(1, size + 1), 2) for seats in (pair, pair[::-1])
        }
        assert max(Counter((it.round, number) for it in due for number in it.entrants).values()) == 1
        assert [it.round for it in due] == sorted(it.round for it in due)


def test_a_latecomer_to_a_round_robin_adds_only_its_own_matches():
    due = make("round-robin", 6).due(play(make("round-robin", 5)))
    assert sorted(fixture.entrants for fixture in due) == [(number, 6) for number in range(1, 6)]


def test_no_match_of_a_bot_that_withdrew_from_a_round_robin_counts():
    format, history = withdraw(make("round-robin", 3), [duel(1, 3, 9, 0), duel(1, 2, 1, 2)], 3)
    assert table(format, history) == [(2, 1, 1, 0, 0, 2), (1, 2, 0, 0, 1, 1), (3, 3, 0, 0, 0, 0)]


def test_a_draw_is_half_a_win_and_the_tie_break_is_total_score():
    history = [duel(1, 2, 7, 3), duel(3, 4, 5, 5), duel(3, 2, 5, 5)]
    ranks = [(it.entrant, it.rank, it.points) for it in make("round-robin", 4, "dynamite").standings(history)]
    assert ranks == [(3, 1, 1), (1, 2, 1), (2, 3, 0.5), (4, 4, 0.5)]


def test_rpsls_ranks_by_match_wins_then_game_wins_and_equals_share_a_rank():
    history = [duel(1, 2, 3, 0), duel(3, 4, 2, 2), duel(4, 3, 2, 2)]
    ranks = [(it.entrant, it.rank) for it in make("round-robin", 4, "rpsls").standings(history)]
    assert ranks == [(1, 1), (3, 2), (4, 2), (2, 4)]


def test_when_both_forfeit_both_lose():
    format = make("round-robin", 2)
    assert [(it.losses, it.points) for it in format.standings(play(format, all_forfeit))] == [(1, 0), (1, 0)]


@pytest.mark.parametrize("size", SIZES)
def test_swiss_seats_everyone_and_avoids_rematches_and_second_byes_while_it_can(size):
    everyone = list(range(1, size + 1))
    history = play(make("swiss", size, rounds=size + 2 if size < 14 else 8))
    for number in range(1, history[-1].round + 1):
        before = [fixture for fixture in history if fixture.round < number]
        fixtures = [fixture for fixture in history if fixture.round == number]
        assert sorted(entrant for fixture in fixtures for entrant in fixture.entrants) == everyone
        byes = Counter(fixture.entrants[0] for fixture in before if fixture.is_bye)
        may_rest = [it for it in everyone if byes[it] == min(byes[other] for other in everyone)]
        assert all(fixture.entrants[0] in may_rest for fixture in fixtures if fixture.is_bye)
        met = meetings(before)
        if any(met[fixture.entrants] for fixture in fixtures):
            fresh = networkx.Graph([pair for pair in combinations(everyone, 2) if not met[pair]])
            fresh.add_edges_from(("bye", entrant) for entrant in may_rest if size % 2)
            assert len(networkx.max_weight_matching(fresh, maxcardinality=True)) < len(fixtures)


def test_swiss_pairs_bots_on_equal_points():
    format = make("swiss", 16)
    history = play(format, by_seed)
    assert Counter(it.points for it in format.standings(history)) == {4: 1, 3: 4, 2: 6, 1: 4, 0: 1}


@pytest.mark.parametrize("slug", KNOCKOUTS)
def test_without_upsets_the_top_two_seeds_meet_in_the_final_and_the_best_get_the_byes(slug):
    for size in SIZES:
        format = make(slug, size)
        history = play(format, by_seed)
        assert [(it.entrant, it.rank) for it in format.standings(history)[:2]] == [(1, 1), (2, 2)]
        byes = 2 ** (size - 1).bit_length() - size
        openers = {number for fixture in history if fixture.round == 1 for number in fixture.entrants}
        assert openers == set(range(byes + 1, size + 1))


@pytest.mark.parametrize(("slug", "lives"), [("single-elimination", 1), ("double-elimination", 2)])
@pytest.mark.parametrize("judge", [by_luck, always_level])
def test_a_knockout_always_ends_with_all_but_the_champion_out_of_lives(slug, lives, judge):
    for size in SIZES:
        format = make(slug, size, series=1 + size % 4)
        history = play(format, judge)
        lost = Counter(tie.loser for tie in format.ties(history) if tie.decided_by != "bye")
        champion, *others = format.standings(history)
        assert lost[champion.entrant] < lives
        assert all(lost[it.entrant] == lives and it.rank > 1 for it in others)


@pytest.mark.parametrize(
    ("series", "scores", "winner", "decided_by"),
    [
        (3, [(0, 1), (0, 1)], 2, "wins"),
        (3, [(0, 1), (9, 0), (0, 1)], 2, "wins"),
        (2, [(1, 0), (0, 9)], 2, "score"),
        (1, [(1, 1), (1, 1), (0, 1)], 2, "extra match"),
        (1, [(1, 1)] * 4, 1, "seed"),
    ],
)
def test_a_tie_goes_by_wins_then_score_then_extra_matches_then_seed(series, scores, winner, decided_by):
    def as_scripted(fixture):
        by_entrant = scores[int(fixture.key.split("/")[1]) - 1]
        return placed([by_entrant[number - 1] for number in fixture.entrants])

    format = make("single-elimination", 2, series=series)
    [tie] = format.ties(play(format, as_scripted))
    assert (tie.winner, tie.decided_by, len(tie.matches)) == (winner, decided_by, len(scores))


def test_tables_seat_everyone_evenly_and_hand_out_half_a_point_a_seat():
    for size in SIZES:
        most = 3 + size % 7
        format = make("tables", size, table_size=most, rounds=3)
        history = play(format)
        sizes = {len(fixture.entrants) for fixture in history}
        assert 2 <= min(sizes) <= max(sizes) <= min(most, min(sizes) + 1)
        standings = format.standings(history)
        assert {it.played for it in standings} == {3}
        assert sum(it.points for it in standings) == pytest.approx(3 * size / 2, abs=1e-3)


def test_a_table_is_scored_by_placing():
    format = make("tables", 5, rounds=1)
    history = [Fixture("1.1", 1, (1, 2, 3, 4, 5), placed([9, 7, 7, 2, 0]))]
    assert [it.points for it in format.standings(history)] == [1, 0.625, 0.625, 0.25, 0]


def test_tables_are_mixed_between_rounds():
    assert max(meetings(play(make("tables", 9, table_size=3, rounds=2))).values()) == 1


def test_tables_refuse_a_game_for_two():
    with pytest.raises(Refusal, match="Dynamite is for two"):
        make("tables", 4, "dynamite")


def test_a_ladder_never_seats_a_bot_twice_at_once_and_shares_the_games_out():
    for size in SIZES:
        format, history, dice = make("ladder", size), [], Random(size)
        for _ in range(20):
            history = play(format, history=history, dice=dice, steps=1)
            seated = [n for it in history + format.due(history) if it.is_open for n in it.entrants]
            assert len(seated) == len(set(seated)) >= 2
        assert all(it.played for it in format.standings(play(format, history=history, steps=2)))


def test_a_newcomer_to_a_ladder_plays_in_every_wave_and_an_unavailable_bot_in_none():
    history = play(make("ladder", 6), steps=30)
    entrants = [Entrant(1, available=False), *(Entrant(number) for number in range(2, 8))]
    later = play(make("ladder", entrants), history=history, steps=10)[len(history) :]
    games = Counter(number for fixture in later for number in fixture.entrants)
    assert (games[7], games[1]) == (10, 0)
    assert max(games[number] for number in range(2, 7)) < 10


@pytest.mark.parametrize("typed", ["round-robin", " Round Robin ", "ROUND_ROBIN", "roundrobin"])
def test_a_format_is_found_as_people_type_it(typed):
    assert get_format(typed).slug == "round-robin"


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(Refusal, match=r"Did you mean swiss\? Choose from: round-robin, swiss"):
        get_format("swis")
