"""Which scene is on. A story moves on only while a wall is showing it, so none of it is missed."""

from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.utils import timezone

from arena.base.database import exclusive
from arena.core.events.models import Room, chosen_event
from arena.core.matches.models import Match, Status
from arena.core.tournaments.history import find_tournament
from arena.core.tournaments.models import OVER
from arena.features.watching.projector import story
from arena.features.watching.projector.choosing import PODIUM_TIME, subject_of, tournament_on_show
from arena.features.watching.projector.models import Progress, Remote
from arena.features.watching.projector.story import Scene
from arena.features.watching.tournaments.diagrams import TournamentView
from games.registry import get_game

SECONDS_ON_A_RESULT = 4
SECONDS_ON_THE_OPENING = 2
LONGEST_LIVE_SECONDS = 90
"""Outside a knockout, the wall may leave a live match after this long."""
SHORTEST_LIVE_FINAL = 12
"""A final of which the wall caught fewer seconds than this is then replayed whole."""
SECONDS_BETWEEN_SAVES = 30
FORGOTTEN_AFTER = timedelta(days=1)


class Timing(NamedTuple):
    elapsed: float
    seconds: float | None
    live: bool = False


class Wall:
    """As it is at one instant. By default it follows the current event."""

    def __init__(self, event_id: int | None = None, tournament_id: int | None = None) -> None:
        self.room = Room.get()
        pinned = find_tournament(tournament_id) if tournament_id is not None else None
        self.event = pinned.event if pinned else chosen_event(event_id)
        on_show = tournament_on_show(self.event)
        tournament = pinned or on_show
        self.view = TournamentView(tournament) if tournament else None
        self.frozen = bool(self.view and self.view.frozen) or bool(self.event and self.event.frozen_at)
        self.remote = Remote.get() if self.event == self.room.event else Remote()
        self.now = self.remote.paused_at or timezone.now()
        subject = subject_of(tournament) if tournament else f"lobby:{self.event.pk if self.event else 0}"
        if pinned and pinned != on_show:
            # Somebody who looks at an earlier tournament must not draw the room's wall back to it.
            subject = f"pinned:{pinned.pk}"
        self.progress = Progress.objects.filter(subject=subject).first() or self._beginning(subject)
        position = tuple(self.progress.position)
        self.story = (
            story.tournament_story(self.view, position)
            if self.view
            else story.lobby_story(self.event, position)
        )
        scenes = self.story.scenes
        self.index = next(
            (n for n, scene in enumerate(scenes) if scene.position >= position), len(scenes) - 1
        )

    @property
    def scene(self) -> Scene:
        if self.frozen and self.view and self.view.started:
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
    def timing(self) -> Timing:
        began = (self._is_in_place and self.progress.started_at) or self.now
        elapsed = max((self.now - began).total_seconds(), 0)
        if not (self.scene.match_id and self.match):
            return Timing(elapsed, self.scene.seconds)
        return self._match_timing(self.match, began, elapsed)

    def keep_time(self) -> None:
        """Moves on if the scene's time is up."""
        elapsed, seconds, _ = self.timing
        is_over = seconds is not None and elapsed >= seconds and not (self.is_held or self.remote.paused_at)
        if is_over and self.following:
            self.go_to(self.following)
        elif self.scene is story.FROZEN and self.progress.started_at:
            self._save(started_at=None)
        elif self.scene is not story.FROZEN and not self._is_in_place:
            self.go_to(self.scene)
        elif (
            not self.progress.pk
            or (timezone.now() - self.progress.watched_at).total_seconds() > SECONDS_BETWEEN_SAVES
        ):
            self._save()

    def go_to(self, scene: Scene) -> None:
        self.index = self.story.scenes.index(scene)
        self.__dict__.pop("match", None)
        podium_at = (self.progress.podium_at or self.now) if scene.position >= story.PODIUM else None
        self._save(position=list(scene.position), started_at=self.now, podium_at=podium_at)

    @property
    def _is_in_place(self) -> bool:
        return bool(self.progress.started_at) and tuple(self.progress.position) == self.scene.position

    def _beginning(self, subject: str) -> Progress:
        progress = Progress(subject=subject, started_at=self.now, watched_at=self.now)
        ended_at = self.view.tournament.ended_at if self.view and self.view.status in OVER else None
        if ended_at and self.now - ended_at > PODIUM_TIME:
            progress.position, progress.podium_at = list(story.PODIUM), ended_at
        return progress

    def _save(self, **changes: object) -> None:
        """Changes nothing if another process has moved the story on meanwhile."""
        progress, changes["watched_at"] = self.progress, timezone.now()
        as_read = Progress.objects.filter(pk=progress.pk, started_at=progress.started_at)
        for field, value in changes.items():
            setattr(progress, field, value)
        with exclusive():
            if progress.pk:
                as_read.update(**changes)
            elif not Progress.objects.filter(subject=progress.subject).exists():
                Progress.objects.filter(watched_at__lt=timezone.now() - FORGOTTEN_AFTER).delete()
                progress.save()

    def _match_timing(self, match: Match, began: datetime, elapsed: float) -> Timing:
        if not match.ended_at:
            return Timing(elapsed, None if self.scene.ties else LONGEST_LIVE_SECONDS, live=True)
        whole = SECONDS_ON_THE_OPENING + match.rounds_played / min(get_game(match.game).pace, 1.25)
        replay_seconds = min(self.scene.seconds or 0, whole + SECONDS_ON_A_RESULT)
        paused_for = timezone.now() - self.now if self.remote.paused_at else timedelta()
        watched = (match.ended_at - began - paused_for).total_seconds()
        if watched <= 0:
            return Timing(elapsed, replay_seconds)
        until = watched + SECONDS_ON_A_RESULT
        is_final = self.index > 0 and self.story.scenes[self.index - 1].slide == "versus"
        if (
            not is_final
            or match.status == Status.VOID
            or watched >= min(SHORTEST_LIVE_FINAL, 0.8 * match.seconds)
        ):
            return Timing(elapsed, until, live=True)
        return (
            Timing(elapsed, None, live=True) if elapsed < until else Timing(elapsed - until, replay_seconds)
        )
