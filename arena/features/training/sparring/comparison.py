"""Plays an old and a new bot in trials until the sequential test has a verdict.

A trial is either a match between the two, or one each against the same house bots on the same seed. The kind, the
opponents and the seats are drawn afresh every time, so that trials are independent even between bots with no dice.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from arena.base.actors import OPERATOR
from arena.base.errors import Conflict
from arena.core.bots.players import read_players
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Lease, Match, Seat, Status
from arena.features.training.sparring.drafts import Sparring
from games.competition.sequential import MOST_TRIALS, SequentialTest, Verdict
from games.contract import Message
from games.errors import Refusal, unknown
from games.referee import FAULTED_MOVES_TO_FORFEIT
from games.registry import get_game
from games.settings import Setting

EACH_OTHER, HOUSE = "each-other", "house"
KINDS = {"both": (EACH_OTHER, HOUSE), EACH_OTHER: (EACH_OTHER,), HOUSE: (HOUSE,)}
TRIALS = Setting("max-trials", "Most trials", MOST_TRIALS, 1, 100_000)
MOST_HOUSE_BOTS_AT_A_TABLE = 3


class Comparison:
    def __init__(
        self,
        game_name: str,
        old_and_new: Sequence[str],
        settings: Mapping[str, object],
        *,
        against: str,
        most_trials: object,
        seed: int | str | None,
        reserved_for: Lease,
    ) -> None:
        game = get_game(game_name)
        kinds = KINDS.get(against.strip().lower().replace("_", "-").replace(" ", "-"))
        if kinds is None:
            raise unknown("choice of opponents", against, KINDS)
        self.most_trials = int(TRIALS.read(most_trials))
        self.old, self.new = read_players(game, old_and_new, OPERATOR)
        if self.old.bot is None or self.new.bot is None:
            raise Refusal("Only bots can be compared: give a URL, bot:ID or house:NAME.")
        self.test = SequentialTest()
        self._sparring = Sparring(game, game.read_settings(settings), seed, reserved_for)
        self._tallies: dict[str, Counter[str]] = {kind: Counter() for kind in kinds}
        self._faults: Counter[str] = Counter()
        self._kind, self._old_is_first = "", True
        self._matches: list[Match] = []

    @property
    def over(self) -> bool:
        return self.test.verdict() != Verdict.UNDECIDED or self.test.trials >= self.most_trials

    def begin_trial(self) -> None:
        sparring = self._sparring
        dice = sparring.dice(self.test.trials)
        self._kind, seed = dice.choice(list(self._tallies)), dice.getrandbits(63)
        if self._kind == EACH_OTHER:
            tables = [dice.sample([self.old, self.new], 2)]
        else:
            house = dice.choices(
                sparring.house, k=min(MOST_HOUSE_BOTS_AT_A_TABLE, sparring.game.most_seats - 1)
            )
            tables = [[self.old, *house], [self.new, *house]]
        self._old_is_first = tables[0][0] is self.old
        self._matches = create_matches([sparring.draft(players, seed) for players in tables])

    def trial_has_ended(self) -> bool:
        return not Match.objects.open().filter(pk__in=[match.pk for match in self._matches]).exists()

    def score_trial(self) -> None:
        seats = list(Seat.objects.filter(match__in=self._matches).select_related("match"))
        if void := next((seat.match for seat in seats if seat.match.status == Status.VOID), None):
            raise Conflict(f"The comparison cannot go on: match {void.pk} is void. {void.note}")
        first, second = seats if self._kind == EACH_OTHER else (seat for seat in seats if seat.number == 0)
        old, new = (first, second) if self._old_is_first else (second, first)
        for side, seat in (("old", old), ("new", new)):
            self._faults[side] += seat.faults
            if seat.forfeited and seat.match.rounds_played <= FAULTED_MOVES_TO_FORFEIT:
                raise Conflict(
                    f"{seat.name} could not play match {seat.match_id}. `arena check` names the cause."
                )
        lead = _opponents_outranked(new, seats) - _opponents_outranked(old, seats)
        self.test.add(lead)
        self._tallies[self._kind]["new" if lead > 0 else "old" if lead < 0 else "level"] += 1

    def record(self) -> Message:
        sides = ("new", "old", "level")
        return {
            "game": self._sparring.game.slug,
            "old": self.old.name,
            "new": self.new.name,
            "verdict": self.test.verdict(),
            "sentence": self._sentence(),
            "trials": self.test.trials,
            "risk": self.test.risk,
            "against": {kind: {side: tally[side] for side in sides} for kind, tally in self._tallies.items()},
            "faults": {side: self._faults[side] for side in ("old", "new")},
        }

    def _sentence(self) -> str:
        test, old, new = self.test, f"the old bot ({self.old.name})", f"the new bot ({self.new.name})"
        return {
            Verdict.NEW: f"After {test.trials} trials, {new} is better than {old}.",
            Verdict.OLD: f"After {test.trials} trials, {old} is better than {new}.",
            Verdict.LEVEL: f"Cannot tell them apart: neither has an edge of {test.margin:.0%} of the trials.",
            Verdict.UNDECIDED: f"Cannot tell which is better from {test.trials} trial{'s' * (test.trials != 1)}.",
        }[test.verdict()]


def _opponents_outranked(own: Seat, seats: Sequence[Seat]) -> int:
    """How many it beat, minus how many beat it. Comparing ranks alone would count a draw as a win."""
    return sum(
        (seat.rank > own.rank) - (seat.rank < own.rank) for seat in seats if seat.match_id == own.match_id
    )
