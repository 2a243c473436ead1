"""How long a tournament will take, and which bots make it so.

A match goes at the speed of its slower bot. A bot that holds one match plays its matches one after another. One that
holds many plays them side by side, but thinks about one move at a time. The longest of all these totals is the
forecast, unless the arena's own work takes longer.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from django.db.models import Max

from arena.base.calls.http import NETWORK_SECONDS_CHARGED
from arena.base.calls.line import LONGEST_ROUND_TRIP
from arena.core.bots.models import Kind
from arena.core.matches.models import Match, Priority, Status
from arena.core.tournaments import slow_bots
from arena.core.tournaments.history import ScheduledMatch, format_of, history_of
from arena.core.tournaments.models import Entrant, Tournament
from arena.core.tournaments.scheduling import meetings_are_chained
from games.competition.formats.round_robin import RoundRobin
from games.referee import SECONDS_ADDED_PER_CALL
from games.typical import typical_match

UNMEASURED_LATENCY_MS = 20
# The arena's own work on a laptop. It matters only among very quick bots, or very many.
SECONDS_PER_MATCH = 0.002
SECONDS_PER_MATCH_WITH_CALLS = 0.02
SECONDS_PER_MOVE: dict[str, float] = {
    Kind.HOUSE: 0.00002,
    Kind.SOCKET: 0.00005,
    Kind.FILE: 0.00005,
    Kind.HTTP: 0.0002,
}
EARLIER_MATCHES = 200
FEWEST_EARLIER_MATCHES = 10
MATCHES_SEARCHED = 2000
# In a larger field, each bot's matches against this many others stand for all its matches.
OPPONENTS_SAMPLED = 24
# A bot's total must be this near the longest for it to be named as setting the length.
NEARLY = 0.8
LOSSES_TO_LEAVE = {"single-elimination": 1, "double-elimination": 2}


class Speed(NamedTuple):
    round_seconds: float
    thinking_seconds: float
    """Of one round. Only this part cannot overlap with its other matches."""
    rounds_on_a_clock: float


class Play(NamedTuple):
    """A match, or the rest of one, `times` over."""

    entrants: Sequence[int]
    rounds: float
    round_seconds: float
    times: float = 1


class Forecast:
    def __init__(self, tournament: Tournament, entrants: Sequence[Entrant]) -> None:
        self._tournament = tournament
        self._format = format_of(tournament, entrants)
        self._size = self._format.size()
        self._entrants = {entrant.number: entrant for entrant in entrants if not entrant.withdrawal}
        self._typical = typical_match(tournament.game, tournament.settings, self._size.seats)
        self.rounds = self._usual_rounds()
        self._speeds = {number: self._speed_of(entrant) for number, entrant in self._entrants.items()}
        self._clocks_used: Counter[int] = Counter()
        self._totals: dict[int, float] = {}

    def whole(self) -> float:
        """Seconds from start to finish."""
        if not self._size.matches:
            return 0
        if not isinstance(self._format, RoundRobin):
            return self._in_waves(self._size.waves, self._size.matches)
        pairs = self._sampled_pairs()
        return self._side_by_side(self._play(pair, self._size.matches / len(pairs)) for pair in pairs)

    def rest(self, schedule: Sequence[ScheduledMatch]) -> float:
        """Seconds from now, at the speeds that its matches have shown."""
        unfinished = [it for it in schedule if it.fixture.is_open and self._all_stay(it)]
        begun = self._learn_from_play(schedule)
        history = history_of(schedule)
        left = self._format.matches_left(history)
        if not isinstance(self._format, RoundRobin):
            in_play = max((play.rounds * play.round_seconds for play in begun.values()), default=0)
            waves = self._format.waves_left(history) - bool(begun)
            return in_play + self._in_waves(max(waves, 0), left - len(begun))
        waiting = Counter(tuple(sorted(it.fixture.entrants)) for it in unfinished if it.match_id not in begun)
        # A very long round robin is queued in instalments, and the later ones are like this one.
        scale = max(left - len(begun), 0) / max(waiting.total(), 1)
        to_come = [self._play(pair, times * scale) for pair, times in waiting.items()]
        return self._side_by_side(to_come, begun.values())

    def slowest(self) -> list[Entrant]:
        """The bots that set the length which was last worked out, slowest first. None, if the arena's work does."""
        longest = max(self._totals.values(), default=0)
        named = sorted(
            (n for n, total in self._totals.items() if total >= NEARLY * longest),
            key=self._totals.__getitem__,
        )
        return [self._entrants[number] for number in reversed(named) if self._entrants[number].bot.is_remote]

    def out_of_time(self) -> list[tuple[Entrant, int]]:
        """The bots whose clock will run out in a usual match, each with the round in which it does."""
        lasts = {number: speed.rounds_on_a_clock for number, speed in self._speeds.items()}
        return [(self._entrants[n], math.ceil(rounds)) for n, rounds in lasts.items() if rounds < self.rounds]

    @property
    def longest_match(self) -> float:
        """The seconds that a usual match waits for its slowest bot or its pace."""
        return max((_seconds(self._play([number])) for number in self._entrants), default=0)

    def round_seconds(self, entrant: Entrant) -> float:
        return self._speeds[entrant.number].round_seconds

    def _sampled_pairs(self) -> list[tuple[int, int]]:
        ring = sorted(self._entrants, key=self._speeds.__getitem__)
        if len(ring) <= 2 * OPPONENTS_SAMPLED:
            return list(combinations(ring, 2))
        steps = [
            1 + number * (len(ring) - 1) // OPPONENTS_SAMPLED for number in range(OPPONENTS_SAMPLED // 2)
        ]
        return [(one, ring[(place + step) % len(ring)]) for place, one in enumerate(ring) for step in steps]

    def _usual_rounds(self) -> float:
        """As these bots' own matches with the same settings went, if there are enough."""
        remote = [entrant.bot_id for entrant in self._entrants.values() if entrant.bot.is_remote]
        if not remote:
            return self._typical.rounds
        newest = Match.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
        recent = Match.objects.finished().filter(pk__gt=newest - MATCHES_SEARCHED)
        alike = recent.filter(game=self._tournament.game, settings=self._tournament.settings)
        # The matches of a tournament that is under way would mislead, since the short ones end first.
        own = alike.filter(seats__bot__in=remote, rated=True).exclude(seats__forfeited=True)
        own = own.exclude(priority=Priority.TOURNAMENT, fixture__tournament__ended_at=None)
        rounds = list(own.order_by("-pk").values_list("rounds_played", flat=True)[:EARLIER_MATCHES])
        return fmean(rounds) if len(rounds) >= FEWEST_EARLIER_MATCHES else self._typical.rounds

    def _speed_of(self, entrant: Entrant) -> Speed:
        bot, settings, typical = entrant.bot, self._tournament.settings, self._typical
        if not bot.is_remote:
            return Speed(0, 0, math.inf)
        unmeasured = 0 if bot.kind == Kind.FILE else UNMEASURED_LATENCY_MS
        trip = (unmeasured if bot.latency_ms is None else bot.latency_ms) / 1000
        calls = typical.calls if bot.kind == Kind.HTTP else 1
        # A listening bot is forgiven up to two round trips a call, but for the first few milliseconds.
        unforgiven = min(trip, NETWORK_SECONDS_CHARGED) + max(trip - 2 * LONGEST_ROUND_TRIP, 0)
        trip_charged = unforgiven if bot.kind == Kind.HTTP else 0
        thinking = min(max((bot.move_ms or 0) / 1000 - trip_charged, 0), settings["deadline"])
        drain = (thinking + calls * (trip_charged - SECONDS_ADDED_PER_CALL)) * typical.share_of_rounds
        # Jitter shows as a little thinking, which would count once for each of its matches.
        serial = thinking if thinking > trip / 4 else 0
        return Speed(
            calls * min(trip, settings["deadline"]) + thinking,
            serial * typical.share_of_rounds,
            settings.get("clock", math.inf) / drain if drain > 0 else math.inf,
        )

    def _play(self, numbers: Sequence[int], times: float = 1) -> Play:
        speeds = [self._speeds[number] for number in numbers]
        seconds = [speed.round_seconds for speed in speeds]
        slowest = max(seconds) if self._typical.share_of_rounds > 0.5 or len(speeds) > 2 else fmean(seconds)
        pace = self._tournament.pace
        rounds = min(self.rounds, *(speed.rounds_on_a_clock for speed in speeds))
        return Play(numbers, rounds, max(slowest, 1 / pace if pace else 0), times)

    def _side_by_side(self, to_come: Iterable[Play], begun: Iterable[Play] = ()) -> float:
        plays = [*self._within_the_slow_rule(list(to_come)), *begun]
        by_entrant = defaultdict(list)
        for play in plays:
            for number in play.entrants:
                by_entrant[number].append(play)
        totals = {number: self._total(number, own) for number, own in by_entrant.items()}
        # Among an odd number of bots that hold one match, one always sits out.
        single = {
            number
            for number in totals
            if self._entrants[number].bot.at_once == 1 and self._speeds[number].round_seconds
        }
        among_them = sum(_seconds(play) * play.times for play in plays if single.issuperset(play.entrants))
        longest = max(*totals.values(), among_them / max(len(single) // 2, 1), 0)
        work = sum(self._work(play) for play in plays)
        self._totals = totals if longest > work else {}
        return max(longest, work)

    def _within_the_slow_rule(self, plays: list[Play]) -> list[Play]:
        """A bot that runs out of time plays only as many matches as it has clocks left."""
        for entrant, _ in self.out_of_time():
            clocks = sum(slow_bots.CLOCK_SHARES[self._clocks_used[entrant.bot_id] :])
            share = min(clocks / max(sum(it.times for it in plays if entrant.number in it.entrants), 1), 1)
            plays = [
                it._replace(times=it.times * share) if entrant.number in it.entrants else it for it in plays
            ]
        return plays

    def _total(self, number: int, plays: list[Play]) -> float:
        bot = self._entrants[number].bot
        in_order = self._tournament.options["repeats"] if meetings_are_chained(self._tournament) else 1
        in_turn = sum(_seconds(play) * play.times for play in plays)
        if bot.is_remote and bot.at_once == 1:
            return in_turn
        own = [play for play in plays if not self._waits_for_another(number, play)]
        longest = max((_seconds(it) * min(it.times, in_order) for it in own), default=0)
        if not bot.is_remote:
            return longest
        count = sum(play.times for play in own)
        in_batches = (
            math.ceil(count / bot.at_once) * sum(_seconds(it) * it.times for it in own) / max(count, 1)
        )
        thinking = sum(play.rounds * play.times for play in plays) * self._speeds[number].thinking_seconds
        return max(longest, in_batches, thinking)

    def _waits_for_another(self, number: int, play: Play) -> bool:
        """Whether the match is that of a bot which holds only one, and so counts in that bot's total."""
        others = (self._entrants[other].bot for other in play.entrants if other != number)
        return any(bot.is_remote and bot.at_once == 1 for bot in others)

    def _in_waves(self, waves: float, matches: int) -> float:
        """For formats in which each round of matches waits for the slowest of the last."""
        doomed = {entrant.number for entrant, _ in self.out_of_time()}
        alone = {number: _seconds(self._play([number])) for number in self._entrants}
        usual = max((seconds for number, seconds in alone.items() if number not in doomed), default=0)
        stays = min(
            waves, LOSSES_TO_LEAVE.get(self._format.slug, waves) * self._tournament.options.get("series", 1)
        )
        longest = waves * usual + stays * max(max(alone.values(), default=0) - usual, 0)
        all_seated = self._work(self._play(list(self._entrants)))
        work = (
            matches * all_seated * self._size.seats / max(len(self._entrants), 1)
            + matches * SECONDS_PER_MATCH
        )
        self._totals = alone if longest > work else {}
        return max(longest, work)

    def _work(self, play: Play) -> float:
        moves = sum(SECONDS_PER_MOVE[self._entrants[number].bot.kind] for number in play.entrants)
        return play.times * (SECONDS_PER_MATCH + play.rounds * moves * self._typical.share_of_rounds)

    def _all_stay(self, scheduled: ScheduledMatch) -> bool:
        return all(number in self._entrants for number in scheduled.fixture.entrants)

    def _learn_from_play(self, schedule: Sequence[ScheduledMatch]) -> dict[int, Play]:
        """Puts the speeds that were seen in place of those expected. Returns the rest of each match in play."""
        playing = {
            it.match_id: it.fixture.entrants
            for it in schedule
            if it.status == Status.RUNNING and self._all_stay(it)
        }
        ended = [it for it in schedule if it.fixture.result and self._all_stay(it)][-EARLIER_MATCHES:]
        seated = playing | {it.match_id: it.fixture.entrants for it in ended}
        rows = self._tournament.matches.filter(
            pk__in=[pk for pk in seated if pk], rounds_played__gt=0, computed=False
        )
        seen: dict[int, list[float]] = defaultdict(list)
        begun, lengths = {}, []
        forfeited = {it.match_id for it in ended if any(seat.forfeited for seat in it.fixture.result or ())}
        doomed = {entrant.number for entrant, _ in self.out_of_time()}
        if slow_bots.applies_to(self._tournament):
            self._clocks_used = slow_bots.times_out_of_time(self._tournament.pk)
        for pk, rounds, seconds, best in rows.values_list("pk", "rounds_played", "seconds").annotate(
            Max("seats__score")
        ):
            for number in seated[pk]:
                seen[number].append(seconds / rounds)
            if pk in playing:
                left = max(self._length_of(playing[pk], rounds, best) - rounds, 1)
                begun[pk] = Play(playing[pk], left, seconds / rounds)
            if pk not in forfeited and doomed.isdisjoint(seated[pk]):
                lengths.append(rounds + begun[pk].rounds if pk in begun else rounds)
        if lengths:
            # Those in play count too, or the short matches that end first would mislead.
            self.rounds = fmean([*lengths, self.rounds])
        for number, times in seen.items():
            if self._entrants[number].bot.is_remote:
                # Its slower matches may be so because of their other bot.
                self._speeds[number] = self._speeds[number]._replace(
                    round_seconds=sorted(times)[len(times) // 4]
                )
        for number in {number for numbers in playing.values() for number in numbers}:
            self._clocks_used[self._entrants[number].bot_id] += 1
        return begun

    def _length_of(self, numbers: Sequence[int], rounds: int, best_score: int) -> float:
        """The rounds that a match in play will have in all."""
        typical, usual = self._typical, self.rounds
        if typical.winning_score and best_score > typical.winning_score / 50:
            usual = min(rounds * typical.winning_score / best_score, typical.most_rounds)
        shares = (*slow_bots.CLOCK_SHARES, 0.5)
        for number in numbers:
            used = min(self._clocks_used[self._entrants[number].bot_id], len(slow_bots.CLOCK_SHARES))
            usual = min(usual, self._speeds[number].rounds_on_a_clock * shares[used])
        return usual


def _seconds(play: Play) -> float:
    return play.rounds * play.round_seconds + SECONDS_PER_MATCH_WITH_CALLS * bool(play.round_seconds)
