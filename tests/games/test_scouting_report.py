from dataclasses import replace
from itertools import repeat

import pytest

from games.contract import HouseBot
from games.registry import all_games, get_game
from games.scouting.habits import habits_of
from games.scouting.report import MOST_MATCHES, MOST_MOVES, Appearance, scout
from games.table import play_out
from games.transcript import Transcript
from tests.games.scripts import match

ATTRITION, DYNAMITE, RPSLS = map(get_game, ("attrition", "dynamite", "rpsls"))
PLAIN = "ROCK", "PAPER", "SCISSORS"
SHORT = {
    "dilemma": {"rounds": 300},
    "dynamite": {"max_rounds": 300, "dynamite_count": 30},
    "rps": {"throws": 300},
}


def appearance(referee, seat=0):
    return Appearance(referee.rules.settings, referee.rules.seats, seat, referee.transcript, referee.seed)


def report_on(game, bot, seeds, **settings):
    bots = [bot] + [game.house_bot("random")] * min(3, game.most_seats - 1)
    return scout(game, (appearance(play_out(game, bots, seed, **settings)) for seed in seeds))


def found(report):
    return [(pattern.situation, pattern.choice) for pattern in report.patterns]


class Thrower(HouseBot):
    """Counts draws and sticks, and remembers the last round."""

    name = "thrower"
    draws = sticks_thrown = 0
    own = theirs = None

    def move(self, question):
        self.own = self.choose()
        self.sticks_thrown += self.own == "DYNAMITE"
        return self.own

    def observe(self, report):
        self.theirs = report
        self.draws = self.draws + 1 if report == self.own else 0

    @property
    def armed(self):
        return self.sticks_thrown < self.briefing["dynamiteCount"]


@pytest.mark.parametrize("slug", [slug for slug, game in all_games().items() if habits_of(game).can_be_used])
def test_a_random_bot_gets_no_pattern(slug):
    """The scouting benchmark measures the stated risk of 1 in 100 reports."""
    game, matches = get_game(slug), 2 if slug in SHORT else 40
    for first in range(0, 800, 100):
        report = report_on(
            game, game.house_bot("random"), range(first, first + matches), **SHORT.get(slug, {})
        )
        assert (report.patterns, report.predictability.predictable) == ([], False)


def test_running_out_of_dynamite_makes_no_false_pattern():
    class Spendthrift(Thrower):
        def choose(self):
            return "DYNAMITE" if self.armed and self.dice.random() < 0.3 else self.dice.choice(PLAIN)

    assert found(report_on(DYNAMITE, Spendthrift, range(8))) == []


def test_a_favourite_is_found_and_makes_no_other_pattern():
    class Loaded(Thrower):
        def choose(self):
            return self.dice.choices(PLAIN, (6, 2, 2))[0]

    assert found(report_on(DYNAMITE, Loaded, range(5))) == [("", "rock")]


def test_dynamite_after_two_draws_is_found_and_told_in_a_sentence():
    class Planted(Thrower):
        def choose(self):
            eager = self.draws == 2 and self.armed and self.dice.random() < 0.92
            return "DYNAMITE" if eager else self.dice.choice(PLAIN)

    report = report_on(DYNAMITE, Planted, range(5))
    [pattern] = report.patterns
    assert pattern.share == pytest.approx(0.92, abs=0.04)
    assert pattern.sentence == (
        f"After two draws it throws dynamite {pattern.share:.0%} of the time, while it has dynamite."
    )
    marked = [
        (row.situation, s.choice, s.share) for row in report.charts[0].rows for s in row.shares if s.habit
    ]
    assert marked == [("after two draws", "dynamite", pattern.share)]


def test_a_slight_habit_is_found_in_one_match_but_not_in_twenty_rounds():
    class Planted(Thrower):
        def choose(self):
            return "PAPER" if self.theirs == "ROCK" and self.dice.random() < 0.35 else self.dice.choice(PLAIN)

    assert found(report_on(DYNAMITE, Planted, [1])) == [("after the opponent's rock", "paper")]
    assert found(report_on(DYNAMITE, Planted, [1], max_rounds=20)) == []


def test_a_cycle_is_told_once_a_move_and_is_wholly_predictable():
    report = report_on(DYNAMITE, DYNAMITE.house_bot("cycle"), [1])
    assert sorted(situation for situation, _ in found(report)) == sorted(
        f"after its own {m.lower()}" for m in PLAIN
    )
    assert (report.predictability.predictable, report.predictability.guessed) == (True, 1)


def test_an_army_that_attacks_from_the_lead_is_found_out():
    report = report_on(ATTRITION, ATTRITION.house_bot("bully"), range(30))
    assert "With the largest army it sends everything every time." in [p.sentence for p in report.patterns]


def test_wagers_are_counted_as_a_share_of_the_army():
    report = scout(ATTRITION, [appearance(match("attrition", (50, 1), (100, 1)))])
    assert {share.choice: share.times for share in report.mix if share.times} == {
        "a quarter to a half": 1,
        "everything": 1,
    }
    assert [fact.value for fact in report.facts] == ["75%", "100%"]


def test_wasted_waterbombs_and_unspent_dynamite_are_counted():
    rounds = ("ROCK", "WATERBOMB"), ("DYNAMITE", "WATERBOMB"), ("DYNAMITE", "DYNAMITE"), ("ROCK", "WATERBOMB")
    report = scout(DYNAMITE, [appearance(match("dynamite", *rounds, dynamite_count=2, max_rounds=4), seat=1)])
    assert [fact.sentence for fact in report.facts[:2]] == [
        "2 of its 3 waterbombs met no dynamite. It threw 1 when the opponent had none left.",
        "On average it ends a match with 1 of its 2 sticks.",
    ]


def test_a_faulted_move_is_not_the_bots_choice():
    report = scout(DYNAMITE, [appearance(match("dynamite", (None, "ROCK"), ("PAPER", "ROCK")))])
    assert [(share.choice, share.share) for share in report.mix if share.times] == [("paper", 1)]


@pytest.mark.parametrize("game", all_games().values(), ids=all_games())
def test_a_bot_that_never_moved_gets_an_empty_report(game):
    for matches in ([], [Appearance(game.read_settings({}), 2, 0, Transcript())]):
        report = scout(game, matches)
        assert (report.moves, report.patterns, report.predictability) == (0, [], None)


def test_a_game_with_no_habits_and_no_list_of_moves_gets_a_report(tmp_path):
    plain = replace(ATTRITION, folder=tmp_path)
    assert found(report_on(plain, ATTRITION.house_bot("one-soldier"), range(3))) == [("", "1")]
    assert report_on(plain, ATTRITION.house_bot("random"), range(30)).mix[-1].choice == "something else"


def test_the_work_is_bounded_however_many_and_long_the_matches():
    assert scout(RPSLS, repeat(appearance(match("rpsls", ("ROCK", "SPOCK"))))).matches == MOST_MATCHES
    settings = DYNAMITE.read_settings({"max_rounds": 100_000})
    endless = Appearance(settings, 2, 0, Transcript([("ROCK", "ROCK")] * 100_000))
    report = scout(DYNAMITE, repeat(endless))
    assert (report.matches, report.moves) == (1, MOST_MOVES // 2)


@pytest.mark.parametrize(
    ("follows", "sentence"),
    [("own", "It repeats its last move"), ("theirs", "It copies the opponent's last move")],
)
def test_habits_that_mean_the_same_are_told_once(follows, sentence):
    class Follower(Thrower):
        def choose(self):
            last = getattr(self, follows)
            return last if last and self.dice.random() < 0.7 else self.dice.choice(RPSLS.protocol.moves)

    [habit] = report_on(RPSLS, Follower, range(100)).patterns
    assert habit.sentence == f"{sentence} {habit.share:.0%} of the time."
    assert (habit.share, habit.expected) == pytest.approx((0.76, 0.2), abs=0.05)


def test_four_in_a_row_names_the_missed_wins_and_blocks_and_calls_no_column_a_weakness():
    four = get_game("four")
    columns = (0, 1, 0, 1, 0, 2, 6, 2, 0)
    referee = match("four", *((None, it) if turn % 2 else (it, None) for turn, it in enumerate(columns)))
    first, second = (scout(four, [appearance(referee, seat)._replace(id=7)]).facts for seat in (0, 1))
    assert [fact.examples for fact in first] == [((7, 7),), ()]
    assert [fact.examples for fact in second] == [(), ((7, 6), (7, 8))]
    assert report_on(four, four.house_bot("stacker"), range(40)).patterns == []
