from django.contrib.auth.views import redirect_to_login
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from arena.base.web.request import Request, number_in
from arena.core.accounts.tokens import issue_link_path
from arena.core.events.address import public_url
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import wall_record


def projector(request: Request) -> HttpResponse:
    """The same for the organiser as for a guest, since it is the organiser's laptop that drives the wall."""
    event_id, tournament_id = number_in(request, "event"), number_in(request, "tournament") or None
    wall = Wall(event_id, tournament_id)
    feed = "/ws/wall" if event_id is None else f"/ws/wall/events/{event_id}"
    if wall.event and wall.event.is_demo:
        feed = ""  # Each visitor's page tells the demo by its own clock.
        wall.begin(wall.story.scenes[0])
    elif tournament_id:
        feed = f"/ws/wall/tournaments/{tournament_id}"
    context = {"feed": feed, "first_frame": wall_record(wall), "view": wall.view}
    return render(request, "features/watching/projector/projector.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def remote(request: Request) -> HttpResponse:
    """A POST asks for a link that signs the organiser's phone in, once."""
    if not request.actor.is_organiser:
        return redirect_to_login(request.path, "/admin/login/")
    link = f"{public_url(request)}{issue_link_path()}?remote" if request.method == "POST" else ""
    return render(request, "features/watching/projector/remote.html", {"link": link})
