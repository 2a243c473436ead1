"""The door code. While there is one, every page, API route, download and page's socket is for those who have it.

The organiser, students with their personal link, and the owners of this event's bots count as having it.
"""

import re
import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.encoding import escape_uri_path

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import Forbidden
from arena.base.names import printable
from arena.base.web.refusals import refusal_for, refuse
from arena.base.web.request import Request
from arena.core.bots import policy
from arena.core.events.models import Room
from arena.features.classes.personal_links import sign_in_to_bots
from arena.features.joining.signing_in import CODE_ALPHABET, LOOKALIKES
from arena.features.organiser.operations import set_room
from games.errors import Refusal

COOKIE, PARAMETER, HEADER = "arena_door", "door", "Arena-Door"
COOKIE_SECONDS = 180 * 24 * 3600
SHORTEST_CODE = 6
# These give their own right to enter.
OPEN_PATHS = re.compile(r"/login/[^/]+|/class/[^/]+|/admin/login/")
NEEDED = f"This arena has a door code. Give it as ?{PARAMETER}=CODE, or in the header {HEADER}."
WRONG = "That is not the door code. It may have been changed: ask the organiser."


def set_code(actor: Actor, typed: str | None) -> str:
    """With `None` it makes one up, and an empty one opens the door. Those who had an earlier code are out."""
    if typed is None:
        typed = "-".join("".join(secrets.choice(CODE_ALPHABET) for _ in range(4)) for _ in range(2))
    code = printable(typed)
    if code and not (len(_plain(code)) >= SHORTEST_CODE and len(code) <= limits.NAME_LENGTH):
        raise Refusal(f"A door code has {SHORTEST_CODE} to {limits.NAME_LENGTH} letters or digits.")
    set_room(actor, {"door_code": code})
    return code


def check(request: Request, room: Room) -> bool:
    """Refuses a request that may not come in. Returns whether it came in by giving the code."""
    if not room.door_code or policy.needs_no_door_code(request.actor, room.event):
        return False
    if constant_time_compare(request.COOKIES.get(COOKIE, ""), _cookie_for(room.door_code)):
        return False
    if not (given := request.GET.get(PARAMETER) or request.headers.get(HEADER)):
        raise Forbidden(NEEDED)
    limits.WRONG_CODES.spend(request.actor, 0)
    if not constant_time_compare(_plain(given), _plain(room.door_code)):
        limits.WRONG_CODES.charge(request.actor, 1)
        raise Forbidden(WRONG)
    return True


class Door:
    """Middleware. It also gives each request that comes in the room's `announcement`, and a student their bots."""

    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        try:
            room = Room.get()
            gave_the_code = check(request, room)
            sign_in_to_bots(request, room.event)
        except Exception as error:
            if (refusal := refusal_for(error)) is None:
                raise
            return self._turn_away(request, refusal)
        request.announcement = room.announcement
        is_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        # The code leaves the address bar, so that a link copied from there does not carry it.
        leaves = is_page and PARAMETER in request.GET
        response = HttpResponseRedirect(_without_code(request)) if leaves else self.get_response(request)
        if gave_the_code:
            cookie = _cookie_for(room.door_code)
            response.set_cookie(COOKIE, cookie, COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    def _turn_away(self, request: Request, refusal: Refusal) -> HttpResponse:
        if OPEN_PATHS.fullmatch(request.path):
            return self.get_response(request)
        if request.path.startswith("/api/") or refusal.status >= 500:
            return refuse(request, refusal)
        context = {
            "problem": "" if str(refusal) == NEEDED else str(refusal),
            "query": [(key, value) for key, value in request.GET.items() if key != PARAMETER],
        }
        return render(request, "features/classes/door.html", context, status=refusal.status)


def _plain(code: str) -> str:
    """As it counts: read off a wall and typed on a phone, case, spaces and look-alike characters do not."""
    return re.sub(r"[\W_]", "", code).upper().translate(LOOKALIKES)


def _cookie_for(code: str) -> str:
    """It cannot be made from a guess at the code, so guesses all meet the rate limit."""
    return salted_hmac(__name__, _plain(code), algorithm="sha256").hexdigest()


def _without_code(request: HttpRequest) -> str:
    query = request.GET.copy()
    del query[PARAMETER]
    # Two slashes would begin another site's address.
    return "/" + escape_uri_path(request.path).lstrip("/") + (f"?{query.urlencode()}" if query else "")
