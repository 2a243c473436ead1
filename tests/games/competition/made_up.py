"""Plays formats through with made-up results."""

from random import Random

from hypothesis import settings

from games.competition.formats.fixtures import Entrant, Fixture, Placing
from games.competition.formats.registry import get_format
from games.registry import get_game
from games.rules import shared_ranks

# Every small field, and those on either side of a larger power of two.
SIZES = [*range(2, 19), 31, 32, 33]
KNOCKOUTS = ["single-elimination", "double-elimination"]
FINITE = ["round-robin", "swiss", "tables", *KNOCKOUTS]

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def make(slug, entrants, game="attrition", rulings=None, **options):
    format, game = get_format(slug), get_game(game) if isinstance(game, str) else game
    if isinstance(entrants, int):
        entrants = [Entrant(number) for number in range(1, entrants + 1)]
    return format(game, format.read_options(game, options), entrants, seed=1, rulings=rulings)


def placed(scores):
    return tuple(Placing(rank, score) for rank, score in zip(shared_ranks(scores), scores, strict=True))


def by_luck(fixture):
    dice = Random(f"{fixture.key} {fixture.entrants}")
    return placed([dice.randrange(4) for _ in fixture.entrants])


def by_seed(fixture):
    return placed([1000 - number for number in fixture.entrants])


def always_level(fixture):
    return placed([5] * len(fixture.entrants))


def all_forfeit(fixture):
    return (Placing(2, 0, True),) * len(fixture.entrants)


def play(format, judge=by_luck, history=(), dice=None, steps=10_000):
    """Plays on from a history. With dice, open fixtures end a few at a time in any order."""
    history = list(history)
    for _ in range(steps):
        history += format.due(history)
        open_ones = [index for index, fixture in enumerate(history) if fixture.is_open]
        if not open_ones:
            break
        for index in dice.sample(open_ones, dice.randint(1, len(open_ones))) if dice else open_ones:
            history[index] = history[index]._replace(result=judge(history[index]))
    return history


def withdraw(format, history, number):
    order = 1 + max(entrant.withdrawal for entrant in format.entrants)
    entrants = [it._replace(withdrawal=order) if it.number == number else it for it in format.entrants]
    format = type(format)(format.game, format.options, entrants, format.seed)
    reseated = [format.reseat(fixture) if fixture.is_open else fixture for fixture in history]
    return format, [fixture for fixture in reseated if fixture]


def table(format, history):
    return [(it.entrant, it.rank, it.wins, it.draws, it.losses, it.score) for it in format.standings(history)]


def duel(first, second, *scores):
    return Fixture(f"{first}v{second}", 1, (first, second), placed(scores))
