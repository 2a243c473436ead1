"""The one thing that the organiser should do next, which heads the admin panel's first page."""

from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from arena.core.events.models import Event
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Stage, Tournament
from games.competition.formats.elimination import Elimination


class Step(NamedTuple):
    sentence: str
    button: str
    url: str


def next_step(event: Event | None, *, joined: int, awaiting: int, checked: bool) -> Step:
    tournaments = Tournament.objects.filter(event=event).exclude(status=Stage.CANCELLED).order_by("-pk")
    scored = [it for it in tournaments[:50] if not it.format_class.is_practice]
    if running := next((it for it in scored if it.status in UNDER_WAY), None):
        return Step(f"{running.name} is {running.status}.", "Open its controls", running.control_url)
    if awaiting:
        return Step(f"You have {awaiting} bot{pluralize(awaiting)} to approve.", "See who", "#awaiting")
    if waiting := next((it for it in scored if it.status in BEFORE_START), None):
        return Step(f"{waiting.name} has not started.", "Open its controls", waiting.control_url)
    if scored:
        return _after(scored[0], frozen=bool(event and event.frozen))
    if joined > 1:
        return Step(f"{joined} bots have joined.", "Plan a tournament", reverse("admin-new-tournament"))
    if event is None:
        return Step("Give the day a name and a game.", "Set up the event", reverse("admin-new-event"))
    if not checked:
        return Step("See if the room can reach this machine.", "Check this room", reverse("admin-room"))
    return Step("The room is ready. Put the code to join on the wall.", "Show the wall", reverse("projector"))


def _after(latest: Tournament, *, frozen: bool) -> Step:
    if issubclass(latest.format_class, Elimination):
        if frozen:
            return Step(f"{latest} is over, and the standings are frozen.", "Go to the reveal", "#finale")
        return Step(f"{latest} is over.", "Take the results home", reverse("admin-results"))
    if latest.frozen:
        return Step(f"{latest} is over. Reveal it to seed a knockout.", "Go to the reveal", "#finale")
    return Step(f"{latest} is over.", "Go on to a knockout", latest.control_url)
