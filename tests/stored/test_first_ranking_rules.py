"""The migration that stores what release 0.1.0's ranking rules decided. The expected places are that release's."""

from importlib import import_module
from types import SimpleNamespace

from games.competition.formats.fixtures import Entrant, Fixture, Placing
from tests.games.competition.made_up import all_forfeit, duel, play

migration = import_module("arena.core.tournaments.migrations.0003_places_as_data")


def stored(slug, size, **options):
    entrants = SimpleNamespace(all=lambda: [Entrant(number) for number in range(1, size + 1)])
    return migration.format_of(
        SimpleNamespace(game="dynamite", format=slug, options=options, entrants=entrants)
    )


def places(format, history):
    return [(it.entrant, it.rank) for it in migration.places(format, history)]


def test_total_score_alone_breaks_a_tie():
    history = [duel(1, 3, 9, 0), duel(2, 4, 9, 8), duel(1, 2, 9, 1), duel(4, 3, 9, 0)]
    assert places(stored("swiss", 4, rounds=2), history) == [(1, 1), (4, 2), (2, 3), (3, 4)]


def test_a_tie_that_both_forfeited_keeps_its_winner_and_so_does_the_rest_of_the_bracket():
    history = [
        Fixture("W1.1/1", 1, (1, 4), (Placing(2, 40, True), Placing(2, 95, True))),
        duel(2, 3, 5, 0)._replace(key="W1.2/1"),
        duel(4, 2, 5, 0)._replace(key="W2.1/1", round=2),
    ]
    knockout = stored("single-elimination", 4, series=1)
    migration.make_rulings(knockout, history)

    assert [(tie.winner, tie.decided_by) for tie in knockout.ties(history)] == [
        (4, "score"),
        (2, "wins"),
        (4, "wins"),
    ]
    assert places(knockout, history) == [(4, 1), (2, 2), (1, 3), (3, 3)]
    assert knockout.due(history) == []


def test_an_extra_match_that_was_queued_after_both_forfeited_is_still_played():
    history = [Fixture("W1.1/1", 1, (1, 2), (Placing(2, 0, True),) * 2), Fixture("W1.1/2", 1, (2, 1))]
    knockout = stored("single-elimination", 2, series=1)
    migration.make_rulings(knockout, history)

    assert knockout.ties(history)[0].winner is None
    assert knockout.ties(play(knockout, all_forfeit, history))[0].decided_by == "double forfeit"
