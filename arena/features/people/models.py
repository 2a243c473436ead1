import secrets
from datetime import timedelta

from django.db import models
from django.utils import timezone

from arena.base.limits import NAME_LENGTH
from arena.core.matches.models import Match
from arena.play.connected.tickets import seat_ticket

AWAY_AFTER = timedelta(seconds=10)


def secret_code() -> str:
    return secrets.token_hex(6)


class Party(models.Model):
    """People who play together, with the bots that they chose. Its matches are ordinary casual ones."""

    exported = False

    code = models.CharField(max_length=12, unique=True, default=secret_code)
    """Whoever knows it may take a free seat."""
    host = models.CharField(max_length=40)
    game = models.CharField(max_length=40)
    settings = models.JSONField()
    seats_for_people = models.PositiveSmallIntegerField()
    bots = models.JSONField()
    """As players: they sit after the people."""
    match = models.ForeignKey(Match, null=True, on_delete=models.SET_NULL, related_name="+")
    """The latest."""
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        verbose_name_plural = "parties"

    def get_absolute_url(self) -> str:
        return f"/people/{self.code}"

    @property
    def playing(self) -> bool:
        return self.match is not None and not self.match.ended


class Person(models.Model):
    exported = False

    party = models.ForeignKey(Party, on_delete=models.CASCADE, related_name="people")
    visitor = models.CharField(max_length=40, db_index=True)
    name = models.CharField(max_length=NAME_LENGTH)
    seat = models.PositiveSmallIntegerField(null=True)
    """In the party's latest match, if they were in it."""
    seen_at = models.DateTimeField(null=True)
    """The last heartbeat of their page. Null until they have come to the latest match."""

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["party", "visitor"], name="one_seat_a_person")]

    @property
    def away(self) -> bool:
        return self.seen_at is None or self.seen_at < timezone.now() - AWAY_AFTER

    @property
    def ticket(self) -> str | None:
        """What the person says `hello` with, on the socket of distributed play."""
        match_id = self.party.match_id
        return seat_ticket(match_id, self.seat) if match_id and self.seat is not None else None
