"""Plays an old and a new bot in trials until the sequential test has a verdict.

A trial is either a match between the two, or one each against the same house bots on the same seed. The kind, the
opponents and the seats are drawn afresh every time, so that trials are independent even between bots with no dice.
Where the seat matters, a trial is played once from each seat. In a game that is ranked by score, a trial against the
house is a match with every house bot, since a large loss against one outweighs small gains against many.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from arena.base.actors import OPERATOR
from arena.base.errors import Conflict
from arena.core.bots.players import Player, read_players
from arena.core.matches.lifecycle import create_matches
from arena.core.matches.models import Lease, Match, Seat, Status
from arena.features.training.sparring.drafts import Sparring, seated
from games.competition.sequential import MOST_TRIALS, SequentialTest, Verdict
from games.contract import Message
from games.errors import Refusal, unknown
from games.referee import FAULTED_MOVES_TO_FORFEIT
from games.registry import get_game
from games.scouting.gain import Gain, gain_of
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
        against: str | None,
        most_trials: object,
        seed: int | str | None,
        reserved_for: Lease,
    ) -> None:
        game = get_game(game_name)
        # Head to head, a bot that only spoils outscores one that would outscore it in any tournament.
        against = against or (HOUSE if game.ranked_by_score else "both")
        kinds = KINDS.get(against.strip().lower().replace("_", "-").replace(" ", "-"))
        if kinds is None:
            raise unknown("choice of opponents", against, KINDS)
        self.most_trials = int(TRIALS.read(most_trials))
        self.old, self.new = read_players(game, old_and_new, OPERATOR)
        if self.old.bot is None or self.new.bot is None:
            raise Refusal("Only bots can be compared: give a URL, bot:ID or house:NAME.")
        self.test = SequentialTest()
        self._sparring = Sparring(game, game.read_settings(settings), seed, reserved_for)
        self._tallies = {kind: {"new": 0, "old": 0, "level": 0} for kind in kinds}
        self._faults = {"old": 0, "new": 0}
        self._leads: list[float] = []

    @property
    def over(self) -> bool:
        return self.test.verdict() != Verdict.UNDECIDED or self.test.trials >= self.most_trials

    def begin_trial(self) -> None:
        dice = self._sparring.dice(self.test.trials)
        self._kind = dice.choice(list(self._tallies))
        self._tables = list(self._against_house(dice) if self._kind == HOUSE else self._head_to_head(dice))
        matches = create_matches([self._sparring.draft(players, seed) for players, seed in self._tables])
        self._matches = Match.objects.filter(pk__in=[match.pk for match in matches]).order_by("pk")

    def _head_to_head(self, dice: Random) -> Iterator[tuple[list[Player], int]]:
        """The players and the seed of each match."""
        first = dice.randrange(2)
        for turn in self._sparring.seats(2):
            yield seated(self.old, (first + turn) % 2, [self.new]), dice.getrandbits(63)

    def _against_house(self, dice: Random) -> Iterator[tuple[list[Player], int]]:
        game, house = self._sparring.game, self._sparring.house
        drawn = dice.choices(house, k=min(MOST_HOUSE_BOTS_AT_A_TABLE, game.most_seats - 1))
        for others in [[each] for each in house] if game.ranked_by_score else [drawn]:
            for seat in self._sparring.seats(len(others) + 1):
                seed = dice.getrandbits(63)
                yield from ((seated(bot, seat, others), seed) for bot in (self.old, self.new))

    def trial_has_ended(self) -> bool:
        return not self._matches.open().exists()

    def score_trial(self) -> None:
        merits: dict[str, list[int]] = {"old": [], "new": []}
        for match, (players, _) in zip(self._matches.prefetch_related("seats"), self._tables, strict=True):
            if match.status == Status.VOID:
                raise Conflict(f"The comparison cannot go on: match {match.pk} is void. {match.note}")
            for seat, player in zip(match.seats.all(), players, strict=True):
                if side := "old" if player is self.old else "new" if player is self.new else "":
                    self._faults[side] += seat.faults
                    merits[side].append(self._merit(match, seat))
        lead = sum(merits["new"]) - sum(merits["old"])
        self.test.add(lead)
        self._leads.append(lead / len(merits["new"]))
        self._tallies[self._kind]["new" if lead > 0 else "old" if lead < 0 else "level"] += 1

    def _merit(self, match: Match, own: Seat) -> int:
        if own.forfeited and match.rounds_played <= FAULTED_MOVES_TO_FORFEIT:
            raise Conflict(f"{own.name} could not play match {match.pk}. `arena check` names the cause.")
        if self._sparring.game.ranked_by_score:
            return own.score
        # How many it beat, minus how many beat it. Comparing ranks alone would count a draw as a win.
        return sum((seat.rank > own.rank) - (seat.rank < own.rank) for seat in match.seats.all())

    def record(self) -> Message:
        return {
            "game": self._sparring.game.slug,
            "old": self.old.name,
            "new": self.new.name,
            "verdict": self.test.verdict(),
            "sentence": self._sentence(),
            "gain": self._gain(),
            "trials": self.test.trials,
            "risk": self.test.risk,
            "against": self._tallies,
            "faults": self._faults,
        }

    def _gain(self) -> Message | None:
        """The new bot's, with its 95% interval."""
        test, game = self.test, self._sparring.game
        if not test.trials:
            return None
        gain = Gain(*(100 * edge for edge in ((test.new - test.old) / test.trials, *test.interval())))
        unit = "trials in 100"
        if game.ranked_by_score:
            gain, unit = gain_of([self._leads]), f"{game.score_name} a match"
        return {key: round(value, 1) for key, value in gain._asdict().items()} | {"unit": unit}

    def _sentence(self) -> str:
        test, old, new = self.test, f"the old bot ({self.old.name})", f"the new bot ({self.new.name})"
        return {
            Verdict.NEW: f"After {test.trials} trials, {new} is better than {old}.",
            Verdict.OLD: f"After {test.trials} trials, {old} is better than {new}.",
            Verdict.LEVEL: f"Cannot tell them apart: neither has an edge of {test.margin:.0%} of the trials.",
            Verdict.UNDECIDED: f"Cannot tell which is better from {test.trials} trial{'s' * (test.trials != 1)}.",
        }[test.verdict()]
