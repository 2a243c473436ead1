"""How long a tournament will take, and which bots make it so.

It does not work out who plays when. A tournament takes as long as the largest of three totals: its longest run of
matches that wait for each other, its busiest bot's own time, and the arena's own work.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from django.db.models import Max

from arena.core.bots.models import Kind
from arena.core.matches.models import Status
from arena.core.tournaments import slow_bots
from arena.core.tournaments.history import ScheduledMatch, format_of, history_of
from arena.core.tournaments.models import Entrant, Tournament
from arena.core.tournaments.scheduling import meetings_are_chained
from games.competition.formats.round_robin import RoundRobin
from games.referee import SECONDS_ADDED_PER_MOVE
from games.typical import typical_match

UNMEASURED_LATENCY_MS = 20
# The arena's own work on a laptop. It matters only among very quick bots, or very many.
SECONDS_PER_MATCH = 0.002
SECONDS_PER_MOVE: dict[str, float] = {
    Kind.HOUSE: 0.00002,
    Kind.SOCKET: 0.00004,
    Kind.FILE: 0.00005,
    Kind.HTTP: 0.0002,
}
MATCHES_SAMPLED = 200
# A bot's total must be this near the longest for it to be named as setting the length.
NEARLY = 0.8


class Forecast:
    def __init__(self, tournament: Tournament, entrants: Sequence[Entrant]) -> None:
        self._tournament = tournament
        self._format = format_of(tournament, entrants)
        self._size = self._format.size()
        self._entrants = {entrant.number: entrant for entrant in entrants if not entrant.withdrawal}
        self._typical = typical_match(tournament.game, tournament.settings, self._size.seats)
        self.rounds = self._typical.rounds
        self.round_seconds = {number: self._expected_round(it) for number, it in self._entrants.items()}
        self._clocks_used: Counter[int] = Counter()
        self._totals: dict[int, float] = {}

    def whole(self) -> float:
        """Seconds from start to finish."""
        return self._longest_total(self._spread(self._size.matches), self._size.matches, self._size.waves, 1)

    def rest(self, schedule: Sequence[ScheduledMatch]) -> float:
        """Seconds from now, at the speeds that its matches have shown."""
        history, share_left = history_of(schedule), self._learn_from_play(schedule)
        unfinished = [it for it in schedule if it.fixture.is_open]
        # The matches that are not yet scheduled may be anybody's.
        later = max(self._format.matches_left(history) - len(unfinished), 0)
        own = self._spread(later)
        shares = [share_left.get(it.match_id, 1) for it in unfinished]
        for scheduled, share in zip(unfinished, shares, strict=True):
            for number in own.keys() & scheduled.fixture.entrants:
                own[number] += share
        longest = max(shares, default=0)
        waves = max(self._format.waves_left(history) - 1, 0) + longest
        return self._longest_total(own, later + sum(shares), waves, longest)

    def slowest(self) -> list[Entrant]:
        """The bots that set the length which was last worked out, slowest first. None, if the arena's work does."""
        longest = max(self._totals.values(), default=0)
        named = [self._entrants[n] for n, total in self._totals.items() if total >= NEARLY * longest]
        return sorted((it for it in named if it.bot.is_remote), key=lambda it: -self._totals[it.number])

    def out_of_time(self) -> list[tuple[Entrant, int]]:
        """The bots whose clock will run out in a usual match, each with the round in which it does."""
        lasts = ((entrant, self._rounds_on_a_clock(entrant)) for entrant in self._entrants.values())
        return [(entrant, math.ceil(rounds)) for entrant, rounds in lasts if rounds < self.rounds]

    @property
    def longest_match(self) -> float:
        """The seconds that a usual match waits for its slowest bot or its pace."""
        return max(map(self._match_seconds, self._entrants.values()), default=0)

    def _spread(self, matches: int) -> dict[int, float]:
        return dict.fromkeys(self._entrants, matches * self._size.seats / max(len(self._entrants), 1))

    def _longest_total(self, own: dict[int, float], matches: float, waves: float, longest: float) -> float:
        """`own` has the matches that each entrant has to play, of which the `longest` has this share to go."""
        if isinstance(self._format, RoundRobin):
            waves = self._tournament.options["repeats"] if meetings_are_chained(self._tournament) else longest
        totals = {number: self._total(self._entrants[number], own[number], waves) for number in own}
        per_move = fmean([SECONDS_PER_MOVE[it.bot.kind] for it in self._entrants.values()] or [0])
        moves = self.rounds * self._typical.share_of_rounds * self._size.seats
        work = matches * (SECONDS_PER_MATCH + moves * per_move)
        self._totals = totals if max(totals.values(), default=0) > work else {}
        return max([work, *totals.values()])

    def _total(self, entrant: Entrant, matches: float, waves: float) -> float:
        bot, rounds = entrant.bot, min(self.rounds, self._rounds_on_a_clock(entrant))
        if not matches:
            return 0
        if not isinstance(self._format, RoundRobin):
            matches = waves  # Whoever stays plays in every round.
        if rounds < self.rounds:
            # It is knocked out, or forfeits the rest, after about this many.
            most = max(slow_bots.MOST_CLOCKS - self._clocks_used[bot.pk], 0)
            matches, waves = min(matches, most), min(waves, most)
        in_turn = matches / bot.capacity if bot.is_remote else 0
        if in_turn > 1 and bot.capacity > 1:
            in_turn = math.ceil(in_turn)
        thinking = matches * rounds * self._typical.share_of_rounds * self._thinking(entrant)
        return max(max(waves, in_turn) * self._match_seconds(entrant), thinking)

    def _match_seconds(self, entrant: Entrant) -> float:
        pace, rounds = self._tournament.pace, min(self.rounds, self._rounds_on_a_clock(entrant))
        return rounds * max(self.round_seconds[entrant.number], 1 / pace if pace else 0)

    def _expected_round(self, entrant: Entrant) -> float:
        bot = entrant.bot
        if not bot.is_remote or bot.kind == Kind.FILE:
            return self._thinking(entrant)
        trip = (UNMEASURED_LATENCY_MS if bot.latency_ms is None else bot.latency_ms) / 1000
        return trip * (self._typical.calls if bot.kind == Kind.HTTP else 1) + self._thinking(entrant)

    def _thinking(self, entrant: Entrant) -> float:
        """Of one move. Jitter shows as a little thinking, which would count once for each of its matches."""
        milliseconds, bot = entrant.bot.move_ms or 0, entrant.bot
        is_jitter = bot.capacity > 1 and milliseconds <= (bot.latency_ms or 0) / 4
        return 0 if is_jitter else min(milliseconds / 1000, self._tournament.settings["deadline"])

    def _rounds_on_a_clock(self, entrant: Entrant) -> float:
        drain = (self._thinking(entrant) - SECONDS_ADDED_PER_MOVE) * self._typical.share_of_rounds
        return float(self._tournament.settings.get("clock", math.inf) / drain) if drain > 0 else math.inf

    def _learn_from_play(self, schedule: Sequence[ScheduledMatch]) -> dict[int | None, float]:
        """Puts what was seen in place of what was expected. Returns the share that is left of each match in play."""
        ended = [it for it in schedule if it.fixture.result]
        sample = [it for it in ended if not any(seat.forfeited for seat in it.fixture.result or ())]
        sample = sample[-MATCHES_SAMPLED:] + [it for it in schedule if it.status == Status.RUNNING]
        seated = {it.match_id: it.fixture.entrants for it in sample if it.match_id}
        rows = self._tournament.matches.filter(pk__in=seated, rounds_played__gt=0, house_only=False)
        seen: defaultdict[int, list[float]] = defaultdict(list)
        rounds_left, lengths = {}, [self.rounds]
        columns = rows.values_list("pk", "status", "rounds_played", "seconds").annotate(Max("seats__score"))
        for pk, status, rounds, seconds, best in columns:
            for number in seated[pk]:
                seen[number].append(seconds / rounds)
            if status == Status.RUNNING:
                rounds_left[pk] = max(self._length_of(rounds, best) - rounds, 1)
            # Those in play count too, or the short matches that end first would mislead.
            lengths.append(rounds + rounds_left.get(pk, 0))
        self.rounds = fmean(lengths[len(lengths) > 2 :])
        for number in seen.keys() & self._entrants.keys():
            if self._entrants[number].bot.is_remote:
                # Its slower matches may be so because of their other bot.
                self.round_seconds[number] = sorted(seen[number])[len(seen[number]) // 4]
        self._clocks_used = slow_bots.times_out_of_time(self._tournament.pk)
        return {pk: left / self.rounds for pk, left in rounds_left.items()}

    def _length_of(self, rounds: int, best_score: int) -> float:
        """The rounds that a match in play will have in all."""
        typical = self._typical
        if typical.winning_score and best_score > typical.winning_score / 50:
            return min(rounds * typical.winning_score / best_score, typical.most_rounds)
        return typical.rounds
