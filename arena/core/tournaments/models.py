"""A tournament stores who plays and which match fills each fixture. Results stay in the matches."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from arena.base.limits import NAME_LENGTH, TITLE_LENGTH
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.core.events.models import Event
from arena.core.matches.models import Match, MatchQuerySet, secret_seed
from games.competition.formats.contract import Format
from games.competition.formats.registry import get_format
from games.registry import all_games

SECONDS_BETWEEN_SAVES = 10
"""Workers add a running tournament's time to `banked_seconds` this often. A longer gap means the arena was down."""


class Stage(models.TextChoices):
    DRAFT = "draft", "Not started"
    SIGN_UP = "sign-up", "Sign-up"
    READY_CHECK = "ready-check", "Ready check"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


BEFORE_START = (Stage.DRAFT, Stage.SIGN_UP, Stage.READY_CHECK)
UNDER_WAY = (Stage.RUNNING, Stage.PAUSED)
OVER = (Stage.FINISHED, Stage.CANCELLED)
CORRECTABLE = (*UNDER_WAY, Stage.FINISHED)
"""The stages at which matches can be played again, and steps undone."""
FROZEN = models.Q(frozen=True)


class Tournaments(models.Manager["Tournament"]):
    def get_queryset(self) -> models.QuerySet["Tournament"]:
        # Two subqueries and not a join, which the database would begin by reading every fixture.
        sealed = Fixture.objects.filter(match__in=Match.unfiltered.filter(sealed=True).values("pk"))
        return super().get_queryset().annotate(frozen=models.Q(pk__in=sealed.values("tournament")))  # type: ignore[no-redef]

    def listed(self) -> models.QuerySet["Tournament"]:
        """Newest first. A demo stays out of the records."""
        return self.exclude(event__is_demo=True).order_by("-pk")


class Tournament(models.Model):
    name = models.CharField(max_length=TITLE_LENGTH)
    game = models.CharField(max_length=40)
    settings = models.JSONField()
    format = models.CharField(max_length=40)
    options = models.JSONField()
    pace = models.FloatField(null=True, blank=True)
    seed = models.BigIntegerField(default=secret_seed)
    """Never shown, since the seeds of its matches follow from it."""
    event = models.ForeignKey(
        Event, null=True, blank=True, on_delete=models.PROTECT, related_name="tournaments"
    )
    seeded_from = models.ForeignKey(
        "self", null=True, blank=True, on_delete=models.SET_NULL, related_name="+"
    )
    connect_out_only = models.BooleanField(default=False)
    one_per_owner = models.BooleanField(default=False)
    grace_seconds = models.PositiveIntegerField(default=0)
    """How long the ready check after a timed sign-up waits. With 0 there is none."""
    command_lease = models.BigIntegerField(null=True, blank=True)
    """Set when a command such as `arena tournament` plays it. It is cancelled if that command stops."""

    status = models.CharField(max_length=12, choices=Stage, default=Stage.DRAFT, db_index=True)
    """Outside the admin panel use `shown_status`."""
    note = models.CharField(max_length=200, blank=True)
    """Explains the last change of stage to viewers, such as why it did not start."""
    left_out = models.JSONField(default=list, blank=True)
    """The id and the label of each bot that was not ready. Names are looked up late, since one may be hidden."""
    fixed_places = models.JSONField(default=list, blank=True)
    """Each entrant's number, rank and tie-break, best first, if it ended under other ranking rules than today's."""
    rulings = models.JSONField(default=dict, blank=True)
    """See `Format.rulings`."""
    held_ties = models.JSONField(default=list, blank=True)
    """The keys of a knockout's ties whose matches wait until the wall releases them."""
    closes_at = models.DateTimeField(null=True, blank=True)
    """When the sign-up or the ready check ends."""
    revision = models.PositiveIntegerField(default=0)
    """Grows with every change but the ending of a match."""
    banked_seconds = models.FloatField(default=0)
    """Its time in play up to `running_since`."""
    running_since = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = Tournaments()
    frozen = False
    """Whether it had a sealed match when it was read from the database."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/tournaments/{self.pk}"

    @property
    def control_url(self) -> str:
        return f"/admin/tournaments/tournament/{self.pk}/change/"

    @property
    def format_class(self) -> type[Format]:
        return get_format(self.format)

    @property
    def format_title(self) -> str:
        return self.format_class.title

    @property
    def game_title(self) -> str:
        game = all_games().get(self.game)
        return game.title if game else self.game

    @property
    def seconds(self) -> float:
        """Wall time in play, without pauses or the time that the arena was down."""
        return self.banked_seconds + min(max(self.unsaved_seconds, 0), 2 * SECONDS_BETWEEN_SAVES)

    @property
    def unsaved_seconds(self) -> float:
        """Negative just after the clock was set back."""
        return (timezone.now() - self.running_since).total_seconds() if self.running_since else 0

    @property
    def matches(self) -> MatchQuerySet:
        """A match that was voided to be played again is no longer among them."""
        return Match.objects.filter(fixture__tournament=self)

    @property
    def all_matches(self) -> MatchQuerySet:
        return Match.unfiltered.filter(fixture__tournament=self)

    @property
    def takes_sign_ups(self) -> bool:
        """A ladder takes them for as long as it runs."""
        return self.status == Stage.SIGN_UP or (self.format_class.is_practice and self.status in UNDER_WAY)

    @property
    def shown_status(self) -> Stage:
        """A frozen tournament seems to run on, since the time at which it ends can give a result away."""
        return Stage.RUNNING if self.frozen and self.status == Stage.FINISHED else Stage(self.status)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="entrants")
    bot = models.ForeignKey(Bot, on_delete=models.PROTECT, related_name="entries")
    number = models.PositiveSmallIntegerField()
    """Its seed, from 1 without gaps. Fixtures name it by this, so it is fixed from the start."""
    label = models.CharField(max_length=NAME_LENGTH, blank=True)
    """In place of the bot's name."""
    dialect = models.CharField(max_length=20, blank=True)
    """In place of the bot's own."""
    withdrawal = models.PositiveSmallIntegerField(default=0)
    """1 for the first to withdraw after the start, 2 for the second... and 0 while it takes part."""
    retired = models.BooleanField(default=False)
    """It left because its owner retired the bot, and not by the organiser's decision."""
    awaited_since = models.DateTimeField(null=True, blank=True)
    """If set, its matches are held until the bot has been heard from after this time."""

    class Meta:
        ordering = ["tournament_id", "number"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def name(self) -> str:
        return self.bot.shown_as(self.label)

    @property
    def player(self) -> str:
        """How to enter it in another tournament, under the same label."""
        return f"{self.label}={self.bot.player}" if self.label else self.bot.player

    @property
    def unready(self) -> str:
        """Why it could not play right now, or nothing."""
        if not self.bot.online:
            return "offline"
        if not policy.has_joined(self.bot) and self.bot.last_seen is None:
            # A bot given by URL counts as online before it has ever been called.
            return "not heard from yet"
        return "being worked on" if self.bot.working else ""


class Fixture(models.Model):
    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="fixtures")
    key = models.CharField(max_length=40)
    round = models.PositiveIntegerField()
    numbers = models.JSONField()
    """The numbers of its entrants, in seat order."""
    match = models.OneToOneField(
        Match, null=True, blank=True, on_delete=models.PROTECT, related_name="fixture"
    )
    """Null for a bye."""
    released = models.BooleanField(db_default=False, default=False)
    """It may be played, although its tie is among the tournament's `held_ties`."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "key"], name="one_match_a_fixture")]


class UndoStep(models.Model):
    """What it takes to undo a withdrawal, or the voiding of matches."""

    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="undo_steps")
    entrant = models.ForeignKey(Entrant, null=True, on_delete=models.CASCADE, related_name="undo_steps")
    """The one that was withdrawn, if this is a withdrawal."""
    last_match = models.BigIntegerField(default=0)
    """The id of the tournament's newest match before the step."""
    ended_at = models.DateTimeField(null=True)
    """When the tournament had finished, if it had."""
    note = models.CharField(max_length=200, blank=True)

    @property
    def title(self) -> str:
        if self.entrant:
            return f"the withdrawal of {self.entrant.name}"
        count = self.fixtures.exclude(ended_at=None).count()
        return f"the voiding of {count:,} result{'s' * (count != 1)}"


class VoidedFixture(models.Model):
    """A fixture as it was before an `UndoStep` took it away."""

    step = models.ForeignKey(UndoStep, on_delete=models.CASCADE, related_name="fixtures")
    key = models.CharField(max_length=40)
    round = models.PositiveIntegerField()
    numbers = models.JSONField()
    match = models.ForeignKey(Match, null=True, on_delete=models.CASCADE, related_name="+")
    ended_at = models.DateTimeField(null=True)
    """When its match had finished, if it had."""
