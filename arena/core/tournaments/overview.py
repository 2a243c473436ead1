"""How a tournament stands, as every page, socket and route outside the admin panel must read it.

Sealed matches are left out with all that followed from them: there is no later pairing, no extra match of a
series, and no finish.
"""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from arena.base.cache import Cache
from arena.base.names import listed
from arena.base.web.room_watch import roll_caller
from arena.core.bots.models import Bot
from arena.core.matches.models import Claim, Status, filled_by
from arena.core.tournaments import slow_bots
from arena.core.tournaments.forecast import Forecast
from arena.core.tournaments.history import ScheduledMatch, entrants_of, format_of, history_of, schedule_of
from arena.core.tournaments.models import BEFORE_START, FROZEN, OVER, UNDER_WAY, Entrant, Stage, Tournament
from arena.core.tournaments.waiting import waiting_for_the_wall
from games.competition.formats.contract import Format
from games.competition.formats.standings import Standing, by, head_to_head, ranked

FIXTURES_WORTH_CACHING = 1500
FEWEST_FOR_A_RATE = 5
SHORT_MATCH_SECONDS = 2
MOST_ON_A_PODIUM = 8


class Row(NamedTuple):
    entrant: Entrant
    standing: Standing


class Results(NamedTuple):
    schedule: list[ScheduledMatch]
    standings: list[Standing]
    played: int
    frozen: bool


class Overview:
    def __init__(self, tournament: Tournament, *, reveal: bool = False) -> None:
        """`reveal` shows sealed results too, and is for the admin panel and commands."""
        self.tournament = tournament
        self.entrants = entrants_of(tournament)
        self.format = format_of(tournament, self.entrants)
        self.game = self.format.game
        self.schedule, standings, self.played, self.frozen = _cached_results(tournament, self.format, reveal)
        self.rows = [Row(self.entrant(standing.entrant), standing) for standing in standings]
        seems_to_run = self.frozen and tournament.status == Stage.FINISHED
        self.status = Stage.RUNNING if seems_to_run else Stage(tournament.status)

    def entrant(self, number: int) -> Entrant:
        return self.entrants[number - 1]

    @property
    def started(self) -> bool:
        return self.tournament.started_at is not None

    @property
    def seconds(self) -> float:
        if self.frozen and self.tournament.started_at:
            return max((timezone.now() - self.tournament.started_at).total_seconds(), 0)
        return self.tournament.seconds

    @cached_property
    def expected(self) -> int:
        """How many matches it will have in all, as far as is known."""
        if self.status in OVER or self.format.is_practice:
            return self.played
        if self.frozen:
            return max(self.format.size().matches, self.played + 1)
        return self.played + self.format.matches_left(history_of(self.schedule))

    @cached_property
    def seconds_left(self) -> float | None:
        """`None` when it cannot be estimated."""
        if self.frozen or self.format.is_practice or self.status in OVER or not self.expected:
            return None
        forecast = Forecast(self.tournament, self.entrants)
        if not self.started:
            return forecast.whole()
        # Where matches are short, the arena's own work sets the length, and the rate so far measures that best.
        at_this_rate = self.seconds / max(self.played, 1) * (self.expected - self.played)
        if self.played >= FEWEST_FOR_A_RATE and not forecast.longest_match:
            return at_this_rate
        left = forecast.rest(self.schedule)
        steady = self.played >= max(FEWEST_FOR_A_RATE, len(self.playing))
        return max(left, at_this_rate) if steady and forecast.longest_match < SHORT_MATCH_SECONDS else left

    @cached_property
    def playing(self) -> list[ScheduledMatch]:
        return [scheduled for scheduled in self.schedule if scheduled.status == Status.RUNNING]

    @cached_property
    def void(self) -> list[ScheduledMatch]:
        """The void matches that must be played again before the tournament can go on."""
        return [] if self.format.is_practice else [it for it in self.schedule if it.status == Status.VOID]

    @cached_property
    def absent(self) -> list[Entrant]:
        """The entrants whose matches wait for an outage to end."""
        playing = self._seated_in(Status.RUNNING) if roll_caller.room_is_out else []
        return [entrant for entrant in playing if entrant.bot.is_remote]

    @cached_property
    def awaited(self) -> list[Entrant]:
        """The entrants whose matches are held until they have been heard from."""
        is_any = any(entrant.awaited_since for entrant in self.entrants)
        return [it for it in self._seated_in(Status.QUEUED) if it.awaited_since] if is_any else []

    @cached_property
    def podium(self) -> list[Row]:
        """It is empty if nobody earned the title."""
        earned = [row for row in self.rows if row.standing.completed and not row.standing.withdrawn]
        if self.status != Stage.FINISHED or not earned or earned[0].standing.rank > 1:
            return []
        return [row for row in earned if row.standing.rank <= 3][:MOST_ON_A_PODIUM]

    @cached_property
    def qualifying_order(self) -> list[Row]:
        """The order for a play-off. Head-to-head parts equals here even in a game whose standings leave it out."""
        staying = [replace(row.standing) for row in self.rows if not row.standing.withdrawn]
        order = ranked(staying, by(lambda it: -it.rank), head_to_head(history_of(self.schedule)))
        return [Row(self.entrant(standing.entrant), standing) for standing in order]

    @cached_property
    def tie_at_the_cut(self) -> tuple[list[Entrant], list[Entrant]]:
        """Before a play-off starts: of the bots that nothing separates, those that are in and those that are out."""
        if self.status not in BEFORE_START or not self.tournament.seeded_from:
            return [], []
        entered = {(entrant.bot_id, entrant.name) for entrant in self.entrants}
        order = Overview(self.tournament.seeded_from).qualifying_order
        cut = max((it.rank for entrant, it in order if (entrant.bot_id, entrant.name) in entered), default=0)
        level = [entrant for entrant, it in order if it.rank == cut]
        out = [entrant for entrant in level if (entrant.bot_id, entrant.name) not in entered]
        return [entrant for entrant in level if out and entrant not in out], out

    @cached_property
    def note(self) -> str:
        sentences = [self.tournament.note]
        if left_out := self.tournament.left_out:
            bots = Bot.objects.in_bulk([bot_id for bot_id, _ in left_out])
            names = [Entrant(bot=bots[pk], label=label).name for pk, label in left_out if pk in bots]
            sentences.append(f"Left out as not ready: {', '.join(names)}.")
        inside, outside = ([entrant.name for entrant in side] for side in self.tie_at_the_cut)
        if outside:
            sentences.append(
                f"Nothing separates {listed(inside + outside)} at the cut, not even head-to-head. "
                f"Unless the organiser decides otherwise, it goes on without {listed(outside)}."
            )
        if self.status == Stage.FINISHED and not self.podium:
            sentences.append("Nobody earned the title.")
        return " ".join(filter(None, sentences))

    @cached_property
    def rules(self) -> list[str]:
        rated = "Every finished match is rated. Void matches and byes are not, nor are matches outside tournaments."
        if self.tournament.fixed_places:
            return [
                "Its places stand as release 0.1.0 decided them, with total score as the only tie-break.",
                rated,
            ]
        return [*self.format.explain(), *slow_bots.explain(self.tournament, over=self.status in OVER), rated]

    @cached_property
    def waiting_for(self) -> str:
        """Why nothing is being played, or nothing."""
        if self.status in OVER:
            return ""
        if self.status in BEFORE_START:
            return self._waiting_to_start()
        if self.frozen:
            return "The standings are frozen until the organiser reveals them."
        if self.status == Stage.PAUSED:
            still = " Matches in play go on to their end." if self.playing else ""
            return f"The organiser has paused it.{still}"
        if names := listed([entrant.name for entrant in self.absent]):
            return f"The network failed. Waiting for {names} to come back; nobody forfeits meanwhile."
        if names := listed([entrant.name for entrant in self.awaited]):
            return f"Waiting for {names} to come online; nobody forfeits meanwhile."
        if numbers := listed([str(scheduled.match_id) for scheduled in self.void]):
            return f"Waiting for the organiser to replay void match{'es' * (len(self.void) > 1)} {numbers}."
        return "" if self.playing else self._waiting_to_play()

    def _seated_in(self, status: Status) -> list[Entrant]:
        numbers = {number for it in self.schedule if it.status == status for number in it.fixture.entrants}
        return [entrant for entrant in self.entrants if entrant.number in numbers]

    def _waiting_to_start(self) -> str:
        if self.status == Stage.READY_CHECK:
            missing = [f"{it.name} ({it.unready})" for it in self.entrants if it.unready]
            return f"Waiting for {listed(missing)}." if missing else "Everyone is ready."
        if self.status == Stage.SIGN_UP:
            then = "the time is up" if self.tournament.closes_at else "the organiser starts it"
            return f"Sign-up is open until {then}."
        if self.tournament.event and self.tournament.event.starts_id == self.tournament.pk:
            return "It starts when the countdown ends."
        return "Waiting for the organiser to start it."

    def _waiting_to_play(self) -> str:
        if waiting_for_the_wall(self.tournament):
            return "Waiting for the wall, where the next match will be played live."
        needed = self._seated_in(Status.QUEUED)
        if self.format.is_practice and not needed:
            ready = sum(not (it.unready or it.withdrawal) for it in self.entrants)
            return "Waiting for two bots to be online and ready." if ready < 2 else ""
        elsewhere = Claim.objects.exclude(match__fixture__tournament=self.tournament)
        claimed = set(filled_by(elsewhere).values_list("key", flat=True))
        busy = [it.name for it in needed if it.bot.key in claimed]
        return f"Waiting for {listed(busy)}, busy in another match." if busy else ""


_cache = Cache[Results](lambda results: len(results.schedule) >= FIXTURES_WORTH_CACHING)


def _cached_results(tournament: Tournament, format: Format, reveal: bool) -> Results:
    frozen = not reveal and Tournament.objects.filter(FROZEN, pk=tournament.pk).exists()
    key = tournament.pk, tournament.created_at, tournament.revision, len(format.entrants), reveal, frozen
    # The end of a match does not change the revision, so while they are played every reading is out of date.
    version = object() if tournament.status in UNDER_WAY else None
    return _cache.get(key, version, lambda: _read(tournament, format, reveal))


def _read(tournament: Tournament, format: Format, reveal: bool) -> Results:
    # A late entrant may be stored between the reading of the entrants and this.
    known = len(format.entrants)
    schedule = [it for it in schedule_of(tournament) if max(it.fixture.entrants) <= known]
    sealed = set() if reveal else {scheduled.fixture.key for scheduled in schedule if scheduled.sealed}
    if sealed:
        hidden = sealed | format.dependents(sealed, history_of(schedule))
        schedule = [scheduled for scheduled in schedule if scheduled.fixture.key not in hidden]
    played = sum(scheduled.fixture.result is not None for scheduled in schedule)
    rank = format.final_standings if tournament.status == Stage.FINISHED and not sealed else format.standings
    standings = rank(history_of(schedule))
    if tournament.fixed_places and not sealed:
        sums = {standing.entrant: standing for standing in standings}
        standings = [replace(sums[n], rank=place, tie_break=why) for n, place, why in tournament.fixed_places]
    return Results(schedule, standings, played, bool(sealed))
