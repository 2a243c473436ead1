"""The one thing that the organiser should do next, which heads the admin panel's first page."""

from typing import NamedTuple

from arena.core.events.models import Event
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Stage, Tournament
from games.competition.formats.elimination import Elimination

NEW_TOURNAMENT = "/admin/tournaments/tournament/add/"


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
        return Step(
            f"{awaiting} {'bot waits' if awaiting == 1 else 'bots wait'} for you.", "See who", "#awaiting"
        )
    if waiting := next((it for it in scored if it.status in BEFORE_START), None):
        return Step(f"{waiting.name} has not started.", "Open its controls", waiting.control_url)
    if scored and scored[0].frozen:
        over = f"{scored[0].name} is over, and its result is hidden."
        if not issubclass(scored[0].format_class, Elimination):
            over += " A knockout can be seeded from it only after the reveal."
        return Step(over, "Go to the reveal", "#finale")
    if scored and issubclass(scored[0].format_class, Elimination):
        if event and event.frozen_at:
            return Step(
                "The standings are frozen, and nothing is left to play.", "Go to the reveal", "#finale"
            )
        return Step(f"{scored[0].name} is over.", "Take the results home", "/admin/results/")
    if scored:
        return Step(f"{scored[0].name} is over.", "Go on to a knockout", scored[0].control_url)
    if joined > 1:
        return Step(f"{joined} bots have joined.", "Plan a tournament", NEW_TOURNAMENT)
    if event is None:
        return Step(
            "Is a room coming? Give the day a name and a game.", "Set up the event", "/admin/events/new/"
        )
    if not checked:
        return Step("Make sure that the room can reach this machine.", "Check this room", "/admin/room/")
    return Step("The room is ready. Put the code to join on the wall.", "Show the wall", "/projector")
