"""Gives each request its `actor`, from a bearer token or from the browser's cookies."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext

from django.http import HttpResponse

from arena.base import limits
from arena.base.actors import Actor
from arena.base.errors import NotSignedIn
from arena.base.web.refusals import refusal_for, refuse
from arena.base.web.request import Request
from arena.core.accounts.models import Token
from arena.core.accounts.tokens import digest, find_token
from arena.core.events.models import Student

VISITOR_COOKIE = "arena_visitor"
# Signing out forgets all that begins with "token".
STUDENTS_LINK = "token of a student"
A_YEAR = 365 * 24 * 3600
READS = ("GET", "HEAD", "OPTIONS")
HEAVY_READER_SECONDS = 0.5

_heavy_reader_lock = threading.Lock()


def keep_token(request: Request, secret: str) -> None:
    """Signs this browser in as the owner of a token's bot, for as long as the token is good."""
    # A student's key was changed when they signed in. Changing it again would sign out their requests in flight.
    if STUDENTS_LINK not in request.session:
        request.session.cycle_key()
    request.session["tokens"] = sorted({*request.session.get("tokens", ()), digest(secret)})


def keep_student(request: Request, student: Student) -> None:
    """Makes this browser the student's, for as long as their link is good."""
    request.session.cycle_key()
    request.session[STUDENTS_LINK] = student.secret


def identify(request: Request, new_cookie: str = "") -> Actor:
    ip = request.META.get("REMOTE_ADDR", "")
    if (secret := _bearer(request)) is not None:
        return _token_holder(secret, ip)
    visitor = digest(request.COOKIES.get(VISITOR_COOKIE) or new_cookie)[:32]
    held = Token.objects.filter(use=Token.Use.OWNER, digest__in=request.session.get("tokens", ()))
    link = not request.user.is_staff and request.session.get(STUDENTS_LINK)
    if link and (student := Student.objects.filter(secret=link).first()):
        visitor = student.visitor
    return Actor(visitor, ip, request.user.is_staff, frozenset(held.values_list("bot", flat=True)))


class IdentifyActor:
    def __init__(self, get_response: Callable[[Request], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Request) -> HttpResponse:
        request.actor = Actor(ip=request.META.get("REMOTE_ADDR", ""))
        has_token = _bearer(request) is not None
        new_cookie = "" if has_token or request.COOKIES.get(VISITOR_COOKIE) else secrets.token_hex(16)
        try:
            request.actor = identify(request, new_cookie)
            if has_token:
                # A page of another site cannot send this header, which is all that the CSRF check is for.
                request._dont_enforce_csrf_checks = True  # type: ignore[attr-defined]
            if request.method in READS:
                limits.SLOW_READING.spend(request.actor, 0)
            else:
                (limits.PASSWORDS if request.path == "/admin/login/" else limits.WRITES).spend(request.actor)
        except Exception as error:
            if refusal := refusal_for(error):
                return refuse(request, refusal)
            raise
        response = self._read(request) if request.method in READS else self.get_response(request)
        if new_cookie:
            response.set_cookie(VISITOR_COOKIE, new_cookie, A_YEAR, httponly=True, samesite="Lax")
        return response

    def _read(self, request: Request) -> HttpResponse:
        # Each busy thread slows all the others, so addresses that keep making slow reads are served one at a time.
        is_heavy = (
            not request.actor.is_organiser and limits.SLOW_READING.used(request.actor) > HEAVY_READER_SECONDS
        )
        with _heavy_reader_lock if is_heavy else nullcontext():
            began = time.thread_time()
            response = self.get_response(request)
        limits.SLOW_READING.charge(
            request.actor, max(time.thread_time() - began - limits.SLOW_READ_SECONDS, 0)
        )
        return response


def _bearer(request: Request) -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
    return secret if scheme.lower() == "bearer" else None


def _token_holder(secret: str, ip: str) -> Actor:
    token = find_token(secret)
    if token is None:
        raise NotSignedIn("This token is unknown or revoked. `arena token` prints one for the organiser.")
    if token.bot is None:
        return Actor(ip=ip, is_organiser=True)
    # A bot without `owner_ip` was registered by the organiser, and its token must not act as their browser.
    visitor = token.bot.owner if token.bot.owner_ip else ""
    return Actor(visitor or f"bot:{token.bot.pk}", ip, bot_ids=frozenset([token.bot.pk]))
