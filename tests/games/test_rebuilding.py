"""A transcript is the whole record: whatever went wrong in a match, playing it again gives the same match."""

from random import Random

import pytest

from games.referee import Referee
from games.registry import all_games
from games.table import ROUNDS_PER_SEEDING, Table, play_out
from games.transcript import Transcript
from tests.games.scripts import TIMEOUT

every_game = pytest.mark.parametrize("game", all_games().values(), ids=all_games())


def position(referee):
    return (
        referee.state,
        referee.ranks(),
        referee.clocks,
        referee.fault_counts,
        referee.last_faults,
        referee.forfeits,
        referee.recent_frames(),
        referee.transcript,
    )


def listening(strategy, heard):
    """The strategy, with all that it is asked, answers and hears added to `heard`."""

    class Listener(strategy):
        def move(self, question):
            heard.append((question, super().move(question)))
            return heard[-1][1]

        def observe(self, report):
            heard.append(report)
            super().observe(report)

    return Listener


class TroubledMatch:
    """A house bot in seat 0 against players that fault and run out of time, saved in random pieces."""

    def __init__(self, game, seed):
        self.game, self.seed, self.dice = game, seed, Random(seed)
        short = {
            setting.name: min(setting.default, 15) for setting in game.own_settings if setting.sets_length
        }
        self.settings = game.read_settings(
            short | {"deadline": 0.01} | ({"clock": 5} if game.faults_forfeit else {})
        )
        self.names = [f"bot {seat}" for seat in range(self.dice.randint(2, min(6, game.most_seats)))]
        self.strategy = self.dice.choice(game.bots)
        self.table, self.heard = self.new_table()
        self.pieces, self._saved = [], Transcript().lengths()
        self._play(self.table.referee, trouble=self.dice.choice((0, 0.1, 0.3, 0.6)))

    def new_table(self):
        heard = []
        return Table(
            self.game,
            self.settings,
            self.names,
            {0: listening(self.strategy, heard)},
            self.seed,
            match_id="one",
        ), heard

    def _play(self, referee, trouble):
        dice, rules = self.dice, referee.rules
        others = {
            seat: self.game.house_bot("random")(rules.briefing(seat, self.names), dice)
            for seat in range(1, len(self.names))
        }
        self._fail(others, "start", trouble / 2)
        referee.settle()
        while not referee.over:
            if dice.random() < 0.3:
                self._save()
            asked = [seat for seat in referee.state.to_move if seat]
            moves, taken = [None] * len(self.names), [0] * len(self.names)
            for seat in set(asked) - self._fail(asked, "move", trouble):
                moves[seat] = others[seat].move(rules.question(referee.state, seat))
                taken[seat] = 9000 if dice.random() < trouble / 10 else dice.randrange(200)
            self.table.play_round(moves, taken)
            self._fail(asked, "report", trouble / 2)
        self._save()

    def _fail(self, seats, phase, chance):
        failed = [seat for seat in seats if self.dice.random() < chance]
        for seat in failed:
            self.table.referee.fault(seat, phase, 0.01, TIMEOUT)
        return set(failed)

    def _save(self):
        transcript = self.table.referee.transcript
        self.pieces.append(transcript.since(self._saved))
        self._saved = transcript.lengths()


@every_game
@pytest.mark.parametrize("seed", range(12))
def test_a_match_is_rebuilt_whole_or_in_pieces_and_a_house_bot_catches_up_with_it(game, seed):
    played = TroubledMatch(game, seed)
    original = played.table.referee
    for pieces in ([original.transcript], played.pieces):
        again = Referee(game, played.settings, len(played.names), seed)
        states = [state for piece in pieces for state in again.rebuild(piece)]
        assert len(states) == original.rounds_played
        assert position(again) == position(original)
        table, heard = played.new_table()
        for piece in pieces:
            table.catch_up(piece)
        assert position(table.referee) == position(played.table.referee)
        assert heard == played.heard


def test_a_run_of_faults_still_counts_after_rebuilding():
    game = all_games()["attrition"]
    first, second = (Referee(game, game.read_settings({}), 3) for _ in range(2))
    for _ in range(2):
        first.fault(0, "move", 0, TIMEOUT)
        first.resolve((None, 1, 1))
    list(second.rebuild(first.transcript))
    second.fault(0, "move", 0, TIMEOUT)
    second.resolve((None, 1, 1))
    assert list(second.forfeits) == [0]


def test_a_fault_stored_before_its_round_was_scored_does_not_count_twice():
    game = all_games()["dynamite"]
    first, second = (Referee(game, game.read_settings({}), 2) for _ in range(2))
    first.fault(0, "move", 0, TIMEOUT)
    first.resolve((None, "ROCK"))
    first.fault(0, "move", 0, TIMEOUT)
    list(second.rebuild(first.transcript))
    second.fault(0, "move", 0, TIMEOUT)
    second.resolve((None, "ROCK"))
    assert not second.over


def test_a_table_that_caught_up_plays_on_alike_after_its_dice_are_seeded_anew():
    game = all_games()["dynamite"]
    bots = [game.house_bot("random")] * 2
    whole = play_out(game, bots, seed=3).transcript.moves
    table = Table(game, game.read_settings({}), ["random"] * 2, dict(enumerate(bots)), seed=3)
    table.catch_up(Transcript(whole[: ROUNDS_PER_SEEDING + 5]))
    while not table.referee.over:
        table.play_round()
    assert table.referee.transcript.moves == whole
