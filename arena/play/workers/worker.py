"""A worker: one thread that claims matches, plays many at once, and stores them, all under one lease."""

import heapq
import logging
import time
from collections import defaultdict
from collections.abc import Callable

import pycurl
from django.db import Error as DatabaseError
from django.db import connection

from arena.base import bus
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.bus.messages import Renamed, Wake, Watched
from arena.base.calls.loop import Loop, OnTransferred
from arena.base.calls.roll_call import RollCaller
from arena.base.signals import matches_ended, tick
from arena.core.matches.leases import HeldLease, LeaseLost, end_expired_leases
from arena.core.matches.lifecycle import put_back, rests_between_steps, void_abandoned, void_matches
from arena.core.matches.models import Match, Seat, Status
from arena.play.connected.line import announce_open_lines
from arena.play.workers import lending
from arena.play.workers.claims import Places, Queue
from arena.play.workers.probing import Prober
from arena.play.workers.runner import Runner
from arena.play.workers.seating import PausedTables, Seating
from arena.play.workers.sharing import lower_overstayed_claims
from arena.play.workers.states import IN_PLAY, State
from arena.play.workers.storage import store
from games.errors import Refusal

logger = logging.getLogger(__name__)

# More rated matches would be no quicker, since 600 keep a core busy, and each holds its rounds in memory.
AT_ONCE = Places(house_only=64, rated=600, casual=5000)
SECONDS_BETWEEN_TICKS = 2
SECONDS_BETWEEN_CHECKPOINTS = 1
# Play stands still while a worker stores, so with more matches than this they take turns.
MATCHES_PER_CHECKPOINT = 100
SECONDS_TO_GATHER_RESULTS = 0.1
MATCHES_WORTH_GATHERING = 64
# A command is not on the bus, so it must look for itself whether another process has freed its bots.
SECONDS_BETWEEN_A_COMMANDS_LOOKS = 0.2


class LeasedLoop(Loop):
    """Calls no bot once the lease is gone, as after a stall in which another worker took over."""

    def __init__(self, held_lease: HeldLease) -> None:
        super().__init__()
        self._check_lease = held_lease.check

    def begin_transfer(self, curl: pycurl.Curl, on_transferred: OnTransferred) -> None:
        self._check_lease()
        super().begin_transfer(curl, on_transferred)


class Worker:
    def __init__(self, holder: str, *, reserved: bool = False) -> None:
        """With `reserved` it is a command's worker, which plays only matches reserved for its `lease`."""
        self._held_lease = HeldLease(holder)
        self.lease = self._held_lease.lease
        self.loop = LeasedLoop(self._held_lease)
        self.runners: dict[int, Runner] = {}
        self._at_once, self._seconds_to_gather = AT_ONCE, SECONDS_TO_GATHER_RESULTS
        self.matches_dropped = 0
        self._queue = Queue(self.lease, reserved=reserved)
        self._tables = PausedTables()
        self.room = RollCaller(lambda: self.loop.now)
        self._prober = Prober(self.loop, self.room.hear)
        self.room.askers.append(self._prober.ask)
        if not reserved and Match.unfiltered.open().exists():
            self.room.outages.resume(self.loop.now)
        lender = lending.Lender(self.loop, self.lease, self._act_for)
        self.seating = Seating(self.loop, self.room, lender)
        # Dictionaries as ordered sets.
        self._ready: dict[Runner, None] = {}
        self._resting: dict[Runner, None] = {}
        self._stored_at = 0.0
        self._may_claim = self._may_have_changed = True
        bus.subscribe(Wake, self.wake)
        bus.subscribe(Renamed, self._rename)
        bus.subscribe(Watched, self._show_to_first_viewer)
        self._every(SECONDS_BETWEEN_TICKS, self._tick)
        self._every(SECONDS_BETWEEN_CHECKPOINTS, self._checkpoint)
        self._every(lending.SECONDS_BETWEEN_LOOKS, lender.look)
        if reserved:
            self._every(SECONDS_BETWEEN_A_COMMANDS_LOOKS, self.wake)

    def run(self, until: Callable[[], object]) -> None:
        """Raises `LeaseLost` or a database error, after which the worker can only be closed."""
        while not until():
            self._held_lease.check()
            if self._may_have_changed:
                self._follow_changes()
            if self._may_claim:
                self._claim()
            self.loop.turn(self._seconds_to_spare())
            if self._ready:
                runner = next(iter(self._ready))
                del self._ready[runner]
                runner.go_on()
            if self._resting and not self._more_results_soon():
                self._store([])

    def store_all(self) -> None:
        """Before an orderly stop, so that no round has to be played twice."""
        self._store(self._unstored())

    def close(self, *, lost: str = "") -> None:
        bus.unsubscribe(Wake, self.wake)
        bus.unsubscribe(Renamed, self._rename)
        bus.unsubscribe(Watched, self._show_to_first_viewer)
        self.room.close()
        for runner in self.runners.values():
            runner.close()
        self.loop.close()
        try:
            self._held_lease.end(lost=lost)
        except DatabaseError:
            # The lease will expire by itself.
            connection.close()

    def wake(self, message: Wake | None = None) -> None:
        self._may_claim = True
        self._may_have_changed |= not (message and message.only_to_claim)

    def limit_to(self, matches: int) -> None:
        """For a command whose matches each take processes. Results wait longer, so that they still come in batches."""
        self._at_once = AT_ONCE._replace(rated=matches, casual=matches)
        self._seconds_to_gather = 5 * SECONDS_TO_GATHER_RESULTS

    def wants_time(self, runner: Runner) -> None:
        self._ready[runner] = None

    def came_to_rest(self, runner: Runner) -> None:
        self._ready.pop(runner, None)
        self._resting[runner] = None

    def _claim(self) -> None:
        playing = [runner.match for runner in self.runners.values()]
        house_only = sum(match.house_only for match in playing)
        rated = sum(match.rated and not match.house_only for match in playing)
        places = Places(
            # Topped up in batches, since a claim costs about the same for one match as for many.
            self._at_once.house_only - house_only if house_only <= self._at_once.house_only * 3 / 4 else 0,
            self._at_once.rated - rated,
            self._at_once.casual - (len(playing) - house_only - rated),
        )
        matches = self._queue.claim(places)
        self._may_claim = bool(matches)
        if not matches:
            return
        seats = defaultdict(list)
        for seat in Seat.unfiltered.filter(match__in=matches).prefetch_related("bot"):
            seats[seat.match_id].append(seat)
        for match in matches:
            # Rebuilding many long matches after a restart takes a while.
            self._held_lease.check()
            self._begin(match, seats[match.pk])

    def _begin(self, match: Match, seats: list[Seat]) -> None:
        if earlier := self.runners.get(match.pk):
            # It was put back and claimed again before this worker heard of it.
            self._drop(earlier)
        try:
            table = self._tables.take(match, seats)
        except DatabaseError:
            raise
        except (Exception, SystemExit) as error:
            if not isinstance(error, Refusal):
                logger.exception("Match %s could not be set up", match.pk)
            row = Match.unfiltered.filter(pk=match.pk, lease=self.lease)
            void_matches(row, f"It could not be set up: {error}")
            put_back(row)
            return
        runner = self.runners[match.pk] = Runner(match, seats, table, self)
        if match.house_only:
            self.wants_time(runner)
        else:
            runner.go_on()

    def _act_for(self, match: Match, action: Callable[[], object]) -> None:
        if runner := self.runners.get(match.pk):
            runner.attempt(action)

    def _follow_changes(self) -> None:
        self._may_have_changed = False
        if not self.runners:
            return
        changes = Match.unfiltered.filter(lease=self.lease).values_list(
            "pk", "status", "pace", "hurries", "rounds_allowed", "sealed"
        )
        stored = {row[0]: row[1:] for row in changes}
        for pk, runner in list(self.runners.items()):
            if pk in stored:
                runner.follow(*stored[pk])
            else:
                self._drop(runner)

    def _show_to_first_viewer(self, notice: Watched) -> None:
        """What the viewer reads from the database may be a checkpoint behind."""
        if notice.first:
            for runner in list(self.runners.values()):
                if runner.topic in notice.topics and runner.state in IN_PLAY:
                    runner.show()

    def _rename(self, message: Renamed) -> None:
        bot_id, name = message
        for runner in self.runners.values():
            for seat in runner.seats:
                if seat.bot_id == bot_id:
                    seat.name = name

    def _seconds_to_spare(self) -> float:
        if self._ready or self._may_claim:
            return 0
        if self._resting:
            return (
                self._stored_at + self._seconds_to_gather - self.loop.now if self._more_results_soon() else 0
            )
        return 1

    def _more_results_soon(self) -> bool:
        """Among house bots, or with many matches in play, results come by the hundred and are stored in batches."""
        enough = min(MATCHES_WORTH_GATHERING, self._at_once.rated / 2)
        crowded = len(self.runners) - len(self._resting) >= enough
        return self.loop.now - self._stored_at < self._seconds_to_gather and all(
            (runner.match.rated or self._queue.reserved)
            and (bool(self._ready) if runner.match.house_only else crowded)
            for runner in self._resting
        )

    def _unstored(self) -> list[Runner]:
        return [
            runner
            for runner in self.runners.values()
            if runner.stored[0] < runner.referee.rounds_played
            and not rests_between_steps(runner.match)
            and runner not in self._resting
        ]

    def _checkpoint(self) -> None:
        playing = heapq.nsmallest(MATCHES_PER_CHECKPOINT, self._unstored(), key=lambda it: it.checkpoint_at)
        for runner in playing:
            runner.checkpoint_at = self.loop.now
        if playing:
            self._store(playing)
        announce_open_lines()

    def _store(self, playing: list[Runner]) -> None:
        resting, self._resting = self._resting, {}
        for runner in resting:
            if runner.lets_go:
                # Before the claims go, since a bot that serves one connection at a time could not start its next match.
                runner.close()
        done = store(self.lease, playing, resting)
        self._stored_at = self.loop.now
        for runner in resting:
            if runner.state is not State.STOPPED:
                runner.show()
        for runner in done:
            self._drop(runner)
            if runner.state is State.PAUSED:
                self._tables.keep(runner.match, runner.table)
        if finished := [runner.match for runner in done if runner.match.status == Status.FINISHED]:
            matches_ended.send_robust(Match, matches=finished)
            feeds.changed(Topic.MATCHES)
        if done:
            self._may_claim = True
            if any(runner.lines for runner in done):
                bus.to_workers(Wake(only_to_claim=True))

    def start_again(self, runner: Runner) -> None:
        self._drop(runner)
        put_back(Match.unfiltered.filter(pk=runner.match.pk, lease=self.lease), lost="the network")

    def _drop(self, runner: Runner) -> None:
        runner.close()
        self.matches_dropped += 1
        self.runners.pop(runner.match.pk, None)
        self._ready.pop(runner, None)
        self._resting.pop(runner, None)

    def _tick(self) -> None:
        self._held_lease.renew()
        end_expired_leases()
        self._prober.note_addresses()
        void_abandoned()
        lower_overstayed_claims()
        tick.send_robust(Worker)
        self.wake()

    def _every(self, seconds: float, action: Callable[[], object]) -> None:
        def repeat() -> None:
            self.loop.call_later(seconds, repeat)
            action()

        self.loop.call_later(0, repeat)


def work(holder: str, prepare: Callable[[Worker], None], until: Callable[[], object]) -> None:
    """Runs workers one after another: each loss of the lease or the database ends one and starts the next."""
    while not until():
        worker, lost = None, "a worker"
        try:
            worker = Worker(holder)
            prepare(worker)
            worker.run(until)
            worker.store_all()
            lost = ""
        except LeaseLost:
            logger.warning(
                "A worker lost its lease, as after a stall, a sleep or an import. Its matches are queued again."
            )
        except DatabaseError:
            logger.exception("A worker lost the database")
            connection.close()
            time.sleep(SECONDS_BETWEEN_TICKS)
        finally:
            if worker:
                worker.close(lost=lost)
