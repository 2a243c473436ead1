"""The record of a match is its settings, seed, moves and faults. Everything else is derived from those."""

import secrets
from typing import NamedTuple, Self

from django.db import models

from arena.base.limits import NAME_LENGTH
from arena.core.bots.models import KEY_LENGTH, Bot, Kind
from arena.core.events.models import Event


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    VOID = "void"


OPEN = (Status.QUEUED, Status.RUNNING, Status.PAUSED)
ENDED = (Status.FINISHED, Status.VOID)


class Priority(models.IntegerChoices):
    """A higher one takes a bot from a lower."""

    GUEST = 1
    LADDER = 2
    OWNER = 3
    TOURNAMENT = 4


class Terms(NamedTuple):
    priority: Priority
    rated: bool = False
    borrows_bots: bool = False
    """It uses other people's bots, and so must let go of them in time."""
    with_people: bool = False
    has_deadlines: bool = True


class Purpose(models.TextChoices):
    TOURNAMENT = "tournament"
    LADDER = "ladder"
    PRACTICE = "practice"
    CHALLENGE = "challenge"
    DEBUG = "debug"
    GUEST = "guest"
    EXHIBITION = "exhibition"
    IN_PERSON = "in-person"
    IN_PERSON_GUEST = "in-person-guest"


TERMS: dict[str, Terms] = {
    Purpose.TOURNAMENT: Terms(Priority.TOURNAMENT, rated=True),
    Purpose.LADDER: Terms(Priority.LADDER, rated=True),
    # An owner's bots against each other or house bots, or anything that the organiser starts.
    Purpose.PRACTICE: Terms(Priority.OWNER),
    # An owner's bot against somebody else's.
    Purpose.CHALLENGE: Terms(Priority.OWNER, borrows_bots=True),
    Purpose.DEBUG: Terms(Priority.OWNER, has_deadlines=False),
    Purpose.GUEST: Terms(Priority.GUEST, borrows_bots=True),
    # A guest's match among house bots.
    Purpose.EXHIBITION: Terms(Priority.GUEST),
    Purpose.IN_PERSON: Terms(Priority.OWNER, with_people=True),
    Purpose.IN_PERSON_GUEST: Terms(Priority.GUEST, borrows_bots=True, with_people=True),
}
"""What a match of each purpose may do."""


def secret_seed() -> int:
    return secrets.randbits(63)


class Lease(models.Model):
    """A process's right to its matches and bots. Once it has expired it is never renewed."""

    exported = False

    expires_at = models.DateTimeField()
    holder = models.CharField(max_length=100)


class MatchQuerySet(models.QuerySet["Match"]):
    def on_record(self) -> Self:
        """Without the matches of demos, which can be watched but are in no list."""
        return self.exclude(event__in=Event.objects.filter(is_demo=True))

    def played_by(self, bot_id: int) -> Self:
        return self.filter(pk__in=Seat.unfiltered.filter(bot=bot_id).values("match"))

    def open(self) -> Self:
        return self.filter(status__in=OPEN)

    def finished(self) -> Self:
        return self.filter(status=Status.FINISHED)


class PublicMatches(models.Manager["Match"]):
    def get_queryset(self) -> MatchQuerySet:
        return MatchQuerySet(self.model).filter(sealed=False)


class PublicSeats(models.Manager["Seat"]):
    def get_queryset(self) -> models.QuerySet["Seat"]:
        return super().get_queryset().filter(match__sealed=False)


class Match(models.Model):
    """`objects` leaves out what a freeze hides. Code that plays, schedules or moderates uses `unfiltered`."""

    game = models.CharField(max_length=40, db_index=True)
    settings = models.JSONField()
    seed = models.BigIntegerField(default=secret_seed)
    """Secret until the match has ended: it foretells the dice of the game and of the house bots."""
    rules_version = models.PositiveIntegerField(default=1)
    """The game's version when it was played. Other rules cannot rebuild it."""
    event = models.ForeignKey(Event, null=True, blank=True, on_delete=models.PROTECT, related_name="matches")
    starter = models.CharField(max_length=40, blank=True)
    """The visitor who may step and stop it."""
    starter_ip = models.CharField(max_length=45, blank=True)
    """Its starter's `Actor.counted_as`, which limits go by. Empty for the organiser."""
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.PRACTICE)
    rated = models.BooleanField(default=False)
    """Like `priority`, it is copied from its purpose's terms, so that queries can use it."""
    sealed = models.BooleanField(default=False)
    """A rated match that had not ended when its event's standings were frozen."""

    pace = models.FloatField(null=True, blank=True)
    """Rounds a second, or null for flat out."""
    hurries = models.BooleanField(default=False)
    """With a pace: it hurries through quiet stretches, and slows down for big moments."""
    rounds_allowed = models.PositiveIntegerField(null=True, blank=True)
    """A stepped match pauses after this many rounds. Null for one that plays on."""
    stepped_at = models.DateTimeField(null=True, blank=True)
    """When a stepped match was last asked for a round."""

    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.OWNER)
    house_only = models.BooleanField(default=False)
    """And it plays flat out, so it waits for nothing but the processor."""
    held = models.BooleanField(default=False)
    """Stays in the queue, as while its tournament is paused."""
    after = models.ForeignKey("self", null=True, blank=True, on_delete=models.SET_NULL, related_name="+")
    """The same pair's previous meeting, which must end first."""
    reserved_for = models.ForeignKey(
        Lease, null=True, blank=True, on_delete=models.DO_NOTHING, related_name="+", db_index=False
    )
    """Only the command that holds this lease plays it, and it ends with that command."""

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED)
    note = models.CharField(max_length=200, blank=True)
    """Why it is void, and nothing else. What a match in play waits for is only in its snapshot."""
    lease = models.ForeignKey(
        Lease, null=True, blank=True, on_delete=models.DO_NOTHING, related_name="matches", db_index=False
    )
    attempt = models.PositiveIntegerField(default=0)
    """How often it was started again."""
    losses = models.PositiveSmallIntegerField(default=0)
    """How many of those were for a lost worker, lease or network, and not an orderly stop."""
    rounds_played = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = PublicMatches.from_queryset(MatchQuerySet)()
    unfiltered = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["status", "house_only", "-priority", "id"], name="match_queue"),
            models.Index(fields=["status", "house_only", "priority", "id"], name="match_house_queue"),
            models.Index(fields=["status", "id"], name="match_by_status"),
            models.Index(fields=["starter", "status"], name="match_starter"),
            models.Index(fields=["sealed"], condition=models.Q(sealed=True), name="match_sealed"),
            # Partial, or a planner would take them for "is null" too, which is nearly every row.
            models.Index(fields=["lease"], condition=models.Q(lease__isnull=False), name="match_lease"),
            models.Index(
                fields=["reserved_for"], condition=models.Q(reserved_for__isnull=False), name="match_reserved"
            ),
        ]

    def get_absolute_url(self) -> str:
        return f"/matches/{self.pk}"

    @property
    def terms(self) -> Terms:
        return TERMS[self.purpose]

    @property
    def debug(self) -> bool:
        return not self.terms.has_deadlines

    @property
    def stepped(self) -> bool:
        return self.rounds_allowed is not None

    @property
    def ended(self) -> bool:
        return self.status in ENDED


class Seat(models.Model):
    """A player in a match, with its result as last stored. `rank` counts only once the match is finished."""

    match = models.ForeignKey(Match, on_delete=models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    kind = models.CharField(max_length=8, choices=Kind)
    bot = models.ForeignKey(Bot, null=True, blank=True, on_delete=models.PROTECT, related_name="seats")
    bot_version = models.PositiveIntegerField(default=1)
    code_hash = models.CharField(max_length=64, blank=True, default="")
    """Of a bot that is a file."""
    dialect = models.CharField(max_length=20, blank=True)
    """In place of the bot's own."""

    rank = models.PositiveSmallIntegerField(default=1)
    score = models.IntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    forfeited = models.BooleanField(default=False)
    out_of_time = models.BooleanField(default=False, db_default=False)
    """It forfeited because its clock ran out. Set when the match finishes."""

    # The first manager serves `match.seats`: whoever may read a match may read its seats.
    unfiltered = models.Manager["Seat"]()
    objects = PublicSeats()

    class Meta:
        ordering = ["match_id", "number"]
        indexes = [
            models.Index(fields=["bot", "match"], name="seat_matches_of_bot"),
            models.Index(fields=["match"], condition=models.Q(out_of_time=True), name="seat_out_of_time"),
        ]
        constraints = [models.UniqueConstraint(fields=["match", "number"], name="one_player_a_seat")]


class Recording(models.Model):
    """A stretch of a match's transcript, as `arena.core.matches.transcripts` packs it. A finished match has one."""

    match = models.ForeignKey(Match, on_delete=models.CASCADE, related_name="recordings")
    data = models.BinaryField()


class Claim(models.Model):
    """A remote bot in use. Whoever calls a bot holds a claim, and a key has at most `Bot.capacity` of them."""

    exported = False

    UNTAKEABLE = 100
    """The priority of a claim that lasts one call or round. Other matches wait for it, and never take it."""

    key = models.CharField(max_length=KEY_LENGTH)
    lease = models.ForeignKey(Lease, on_delete=models.CASCADE, related_name="claims")
    match = models.ForeignKey(Match, null=True, on_delete=models.PROTECT, related_name="claims")
    priority = models.PositiveSmallIntegerField()

    class Meta:
        indexes = [models.Index(fields=["key", "priority", "match"], name="claims_of_bot")]


def filled_by(claims: models.QuerySet[Claim]) -> models.QuerySet[Bot]:
    """The bots in which these claims leave no room for another match."""
    held = claims.filter(key=models.OuterRef("key")).values("key").annotate(count=models.Count("pk"))
    return Bot.objects.filter(key__in=claims.values("key"), capacity__lte=held.values("count"))


def anything_is_sealed() -> bool:
    return Match.unfiltered.filter(sealed=True).exists()
