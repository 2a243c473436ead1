"""Plays an old and a new bot in trials until the sequential test has a verdict.

A trial is either a match between the two, or one each against the same house bots on the same seed. The kind, the
opponents and the seats are drawn afresh every time, so that trials are independent even between bots with no dice.
Where the seat matters, a trial is played once from each seat. In a game that is ranked by score, a trial against the
house is a match with every house bot, since a large loss against one outweighs small gains against many.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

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
        self._tallies: dict[str, Counter[str]] = {kind: Counter() for kind in kinds}
        self._faults: Counter[str] = Counter()
        self._leads: list[float] = []
        self._kind = ""
        self._seats: dict[str, list[tuple[int, int]]] = {}
        """Where each side sits in the present trial, as a place in `_matches` and a seat."""
        self._matches: list[Match] = []

    @property
    def over(self) -> bool:
        return self.test.verdict() != Verdict.UNDECIDED or self.test.trials >= self.most_trials

    def begin_trial(self) -> None:
        sparring = self._sparring
        dice = sparring.dice(self.test.trials)
        self._kind, seed = dice.choice(list(self._tallies)), dice.getrandbits(63)
        self._seats = {"old": [], "new": []}
        drafts: list[tuple[Match, list[Player]]] = []
        if self._kind == EACH_OTHER:
            first, _ = dice.sample(range(2), 2)
            for turn in sparring.seats(2):
                seat = (first + turn) % 2
                self._seats["old"].append((len(drafts), seat))
                self._seats["new"].append((len(drafts), 1 - seat))
                drafts.append(sparring.draft(seated(self.old, seat, [self.new]), seed))
                seed = dice.getrandbits(63)
        else:
            drawn = dice.choices(
                sparring.house, k=min(MOST_HOUSE_BOTS_AT_A_TABLE, sparring.game.most_seats - 1)
            )
            for house in [[each] for each in sparring.house] if sparring.game.ranked_by_score else [drawn]:
                for seat in sparring.seats(len(house) + 1):
                    for side, player in (("old", self.old), ("new", self.new)):
                        self._seats[side].append((len(drafts), seat))
                        drafts.append(sparring.draft(seated(player, seat, house), seed))
                    seed = dice.getrandbits(63)
        self._matches = create_matches(drafts)

    def trial_has_ended(self) -> bool:
        return not Match.objects.open().filter(pk__in=[match.pk for match in self._matches]).exists()

    def score_trial(self) -> None:
        seats = list(Seat.objects.filter(match__in=self._matches).select_related("match"))
        if void := next((seat.match for seat in seats if seat.match.status == Status.VOID), None):
            raise Conflict(f"The comparison cannot go on: match {void.pk} is void. {void.note}")
        by_place = {(seat.match_id, seat.number): seat for seat in seats}
        merits = dict.fromkeys(self._seats, 0)
        for side, places in self._seats.items():
            for seat in (by_place[self._matches[index].pk, number] for index, number in places):
                self._faults[side] += seat.faults
                if seat.forfeited and seat.match.rounds_played <= FAULTED_MOVES_TO_FORFEIT:
                    raise Conflict(
                        f"{seat.name} could not play match {seat.match_id}. `arena check` names the cause."
                    )
                merits[side] += (
                    seat.score if self._sparring.game.ranked_by_score else _opponents_outranked(seat, seats)
                )
        lead = merits["new"] - merits["old"]
        self.test.add(lead)
        self._leads.append(lead / len(self._seats["new"]))
        self._tallies[self._kind]["new" if lead > 0 else "old" if lead < 0 else "level"] += 1

    def record(self) -> Message:
        sides = ("new", "old", "level")
        return {
            "game": self._sparring.game.slug,
            "old": self.old.name,
            "new": self.new.name,
            "verdict": self.test.verdict(),
            "sentence": self._sentence(),
            "gain": self._gain(),
            "trials": self.test.trials,
            "risk": self.test.risk,
            "against": {kind: {side: tally[side] for side in sides} for kind, tally in self._tallies.items()},
            "faults": {side: self._faults[side] for side in ("old", "new")},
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


def _opponents_outranked(own: Seat, seats: Sequence[Seat]) -> int:
    """How many it beat, minus how many beat it. Comparing ranks alone would count a draw as a win."""
    return sum(
        (seat.rank > own.rank) - (seat.rank < own.rank) for seat in seats if seat.match_id == own.match_id
    )
