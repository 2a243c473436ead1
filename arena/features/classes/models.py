from django.db import models

from arena.base.limits import NAME_LENGTH, TITLE_LENGTH
from arena.core.events.models import Event, Person, Student
from arena.core.tournaments.models import Entrant, Tournament


class Mark(Person):
    """A person's part in a tournament, with their details as they were at its start. The result is the entrant's."""

    tournament = models.ForeignKey(Tournament, on_delete=models.CASCADE, related_name="marks")
    student = models.ForeignKey(Student, null=True, on_delete=models.SET_NULL, related_name="+")
    bot = models.CharField(max_length=NAME_LENGTH, blank=True)
    entrant = models.ForeignKey(Entrant, null=True, on_delete=models.CASCADE, related_name="+")
    problem = models.CharField(max_length=TITLE_LENGTH, blank=True)
    """Why there is no entrant."""


class GradedSheet(models.Model):
    """The table that `arena grade` made."""

    event = models.ForeignKey(Event, null=True, on_delete=models.SET_NULL, related_name="+")
    name = models.CharField(max_length=TITLE_LENGTH)
    cells = models.BinaryField()
    """JSON: the headings, and then the rows."""
    created_at = models.DateTimeField(auto_now_add=True)
