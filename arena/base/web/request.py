"""The request that views get, and how they read its query string."""

from django.http import HttpRequest

from arena.base.actors import Actor
from games.errors import Refusal

MOST_DIGITS = 18


class Request(HttpRequest):
    actor: Actor


def number_in(request: HttpRequest, key: str) -> int | None:
    typed = request.GET.get(key, "").strip()
    if typed and not (typed.isdecimal() and len(typed) <= MOST_DIGITS):
        raise Refusal(f"{key} must be a whole number of at most {MOST_DIGITS} digits, not {typed[:40]!r}.")
    return int(typed) if typed else None
