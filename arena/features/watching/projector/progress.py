"""Which scene is on. A story's clock runs only while a wall shows it and is not paused, so none of it is missed."""

from bisect import bisect_left
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from arena.base.database import exclusive
from arena.core.events.models import Room, chosen_event
from arena.core.matches.models import Match, Status
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import OVER
from arena.core.tournaments.waiting import waiting_for_the_wall
from arena.features.watching.projector import holding, story
from arena.features.watching.projector.choosing import PODIUM_TIME, subject_of, tournament_on_show
from arena.features.watching.projector.models import Progress, Remote
from arena.features.watching.projector.story import Scene
from arena.features.watching.tournaments.diagrams import TournamentView
from games.registry import get_game

SECONDS_ON_A_RESULT = 5
SECONDS_ON_THE_OPENING = 2
LONGEST_LIVE_SECONDS = 90
"""Before the last round, the wall may leave a live match after this long."""
SHORTEST_LIVE_FINAL = 12
"""A final of which the wall caught fewer seconds than this is then replayed whole."""
SECONDS_BETWEEN_SAVES = 1
SECONDS_SURELY_WATCHED = 2.5
"""A story that was saved this lately is on some wall."""
SECONDS_SURELY_ASLEEP = 60
"""No feed is read this rarely unless the machine slept."""
FORGOTTEN_AFTER = timedelta(days=1)


class Wall:
    """As it is at one instant. By default it follows the current event."""

    def __init__(self, event_id: int | None = None, pin: int | None = None, shown: str = "") -> None:
        """`pin` is a tournament's id. `shown` is the subject that the caller has had on a wall since it last asked."""
        self.room, self.now = Room.get(), timezone.now()
        pinned = None if pin is None else find_tournament(pin)
        self.event = pinned.event if pinned else chosen_event(event_id)
        on_show = tournament_on_show(self.event)
        tournament = pinned or on_show
        self.view = TournamentView(tournament) if tournament else None
        self.frozen = bool(self.view and self.view.frozen) or bool(self.event and self.event.frozen_at)
        self.remote = Remote.of(self.event)
        subject = subject_of(tournament) if tournament else f"lobby:{self.event.pk if self.event else 0}"
        # Somebody who looks at an earlier tournament must not draw the room's wall back to it.
        self._is_a_look_back = pinned not in (None, on_show)
        if pinned and self._is_a_look_back:
            subject = f"pinned:{pinned.pk}"
        self.progress = Progress.objects.filter(subject=subject).first() or self._beginning(subject)
        position = tuple(self.progress.position)
        if self.view:
            self.story = story.tournament_story(self.view, position)
        else:
            self.story = story.lobby_story(self.event, position, self.room.takes_entries)
        places = [scene.position for scene in self.story.scenes]
        self.index = min(bisect_left(places, position), len(places) - 1)
        self._unsaved_seconds = (self.now - self.progress.watched_at).total_seconds()
        longest_gap = SECONDS_SURELY_ASLEEP if shown == subject else SECONDS_SURELY_WATCHED
        self.is_watched = bool(self.progress.pk) and 0 <= self._unsaved_seconds < longest_gap
        self._as_read = self.progress.pk, self.progress.position
        self._catch_up()

    @property
    def scene(self) -> Scene:
        if self.frozen and self.view and self.view.started and self.view.status not in OVER:
            return story.FROZEN
        return self.story.scenes[self.index]

    @property
    def key(self) -> str:
        """Names the scene that is on."""
        return "/".join(map(str, (self.progress.subject, self.scene.slide, *self.scene.position)))

    @property
    def following(self) -> Scene | None:
        scenes = self.story.scenes
        index = self.index + 1 if self.index + 1 < len(scenes) else self.story.repeats_from
        return None if index in (None, self.index) or self.scene is story.FROZEN else scenes[index or 0]

    @property
    def is_held(self) -> bool:
        return self.remote.hold_before_final and self.scene.slide == "versus"

    @cached_property
    def match(self) -> Match | None:
        return Match.objects.filter(pk=self.scene.match_id).prefetch_related("seats").first()

    @property
    def elapsed(self) -> float:
        return self.progress.elapsed or 0

    @property
    def seconds(self) -> float | None:
        """How long the scene lasts."""
        progress, match = self.progress, self.match
        if not match:
            return self.scene.seconds
        if progress.result_at is not None:
            return progress.result_at + SECONDS_ON_A_RESULT
        if progress.live:
            return None if self.scene.is_final else LONGEST_LIVE_SECONDS
        in_play = (match.rounds_played - progress.round) / min(get_game(match.game).pace, 1.25)
        return min(self.scene.seconds or 0, SECONDS_ON_THE_OPENING + in_play + SECONDS_ON_A_RESULT)

    def keep_time(self) -> None:
        """Moves on if the scene's time is up, and lets the matches that waited for the scene be played."""
        elapsed, seconds = self.elapsed, self.seconds
        is_over = seconds is not None and elapsed >= seconds and not (self.is_held or self.remote.paused)
        if is_over and self._caught_only_the_end():
            self.go_to(self.scene)
        elif is_over and self.following:
            self.go_to(self.following)
        elif not (elapsed and self.is_watched and self._unsaved_seconds < SECONDS_BETWEEN_SAVES):
            self._save()
        self.is_watched = True
        if self.view and self.remote.pk and not (self.remote.paused or self._is_a_look_back):
            waiting, scene = waiting_for_the_wall(self.view.tournament), self.scene
            if due := [pk for pk, tie in waiting.items() if pk == scene.match_id or tie in scene.releases]:
                holding.release(self.view.tournament, due)

    def go_to(self, scene: Scene) -> None:
        self.begin(scene)
        self._save()

    def begin(self, scene: Scene) -> None:
        """Only for this reading. Other walls follow once it is saved."""
        self.index = self.story.scenes.index(scene)
        self.__dict__.pop("match", None)
        progress = self.progress
        progress.position, progress.match_id = list(scene.position), scene.match_id
        progress.elapsed, progress.round, progress.result_at = 0, 0, None
        progress.live = bool(self.match and not self.match.ended)
        if scene.position != story.PODIUM:
            progress.podium_at = (progress.podium_at or self.now) if scene.position > story.PODIUM else None

    def _catch_up(self) -> None:
        """Adds what was shown since the last save."""
        progress, scene = self.progress, self.scene
        if scene is story.FROZEN:
            progress.elapsed = None
            return
        is_in_place = (tuple(progress.position), progress.match_id) == (scene.position, scene.match_id)
        if progress.elapsed is None or not is_in_place:
            self.begin(scene)
            return
        is_running = self.is_watched and not self.remote.paused
        progress.elapsed += self._unsaved_seconds * is_running
        if not (self.match and progress.live and progress.result_at is None):
            return
        if not self.match.ended:
            progress.round = self.match.rounds_played if is_running else progress.round
        elif is_running:
            progress.result_at = progress.elapsed
        else:
            progress.live, progress.elapsed = False, 0

    def _caught_only_the_end(self) -> bool:
        match, caught = self.match, self.progress.result_at
        if not (self.scene.is_final and match and match.status == Status.FINISHED and caught is not None):
            return False
        return caught < min(SHORTEST_LIVE_FINAL, 0.8 * match.seconds)

    def _beginning(self, subject: str) -> Progress:
        progress = Progress(subject=subject, watched_at=self.now)
        ended_at = self.view.tournament.ended_at if self.view and self.view.status in OVER else None
        if ended_at and self.now - ended_at > PODIUM_TIME:
            progress.position, progress.podium_at = list(story.PODIUM), ended_at
        return progress

    def _save(self) -> None:
        """Changes nothing if another process has moved the story on meanwhile."""
        progress = self.progress
        progress.watched_at = self.now
        with exclusive():
            stored = Progress.objects.filter(subject=progress.subject).first()
            if not stored:
                Progress.objects.filter(watched_at__lt=self.now - FORGOTTEN_AFTER).delete()
            if not stored or (stored.pk, stored.position) == self._as_read:
                progress.save()
