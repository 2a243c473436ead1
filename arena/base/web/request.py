"""The request that views get, and how they read its query string."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.http import require_safe

from arena.base.actors import Actor
from games.errors import Refusal

MOST_DIGITS = 18


class Request(HttpRequest):
    actor: Actor
    announcement: str
    """The organiser's. A request that did not get past the door code has none."""


def number_in(request: HttpRequest, key: str) -> int | None:
    typed = request.GET.get(key, "").strip()
    if typed and not (typed.isdecimal() and len(typed) <= MOST_DIGITS):
        raise Refusal(f"{key} must be a whole number of at most {MOST_DIGITS} digits, not {typed[:40]!r}.")
    return int(typed) if typed else None


def page_at(route: str, view: Callable[..., HttpResponseBase], name: str | None = None) -> URLPattern:
    """The route of a view that only reads."""
    return path(route, require_safe(view), name=name)
