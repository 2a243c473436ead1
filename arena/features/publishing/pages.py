"""Renders the site's own pages as a guest gets them, and cuts their ties to the server.

Patterns are enough to find the tags, since the templates escape every `<` and quotation mark in users' text.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Collection
from html import unescape
from urllib.parse import urljoin, urlsplit

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import escape

from arena.base.actors import Actor
from arena.base.web.request import Request
from arena.core.matches.models import Match
from arena.core.matches.records import stored_snapshot
from arena.features.publishing.assets import data_url, is_sprite, pack_modules, static_file
from arena.features.watching.pages.matches import match_context
from arena.features.watching.replays.faults import fault_records, faults_of
from arena.features.watching.replays.frames import pack, replay_of
from arena.features.watching.replays.turns import printed_for

MOST_FAULTS = 100
MASTHEAD = re.compile(r'<header class="masthead">.*?</header>', re.DOTALL)
NEEDS_A_SERVER = re.compile(
    r'<form\b.*?</form>|<meta name="csrf-token"[^>]*>|\s(?:data-live="/|data-src="/|match="\d)[^"]*"',
    re.DOTALL,
)
MODULE = re.compile(r'<script\s+type="module"\s+src="([^"]+)"[^>]*>')
STATIC = re.compile(r'(?<==")/static/[^"#]+')
LINK = re.compile(r'(<a\b[^>]*?)\shref="([^"#][^"]*)"')

Place = Callable[[str, bytes], str]
"""Takes a file's name and content, and gives the URL at which the page finds it."""


def replay_html(match: Match, own_seats: Collection[int] = ()) -> str:
    """An ended match as one file. It shows what a guest may see, and for `own_seats` what their owner may."""
    return detach(replay_page(match, own_seats), match.get_absolute_url(), [], data_url, lambda url: None)


def replay_page(match: Match, own_seats: Collection[int] = ()) -> str:
    """The match's page with all that it would fetch. Prefetch `seats`."""
    request = guest_request(match.get_absolute_url())
    owned = (seat.bot_id for seat in match.seats.all() if seat.number in own_seats and seat.bot_id)
    owner, snapshot = Actor(bot_ids=frozenset(owned)), stored_snapshot(match)
    parts = {"snapshot": pack(snapshot), "printed": pack(printed_for(owner, match))}
    if not snapshot.get("rules_changed"):
        replay = replay_of(match)
        parts["replay"] = replay.overview
        parts |= {f"replay/{index}": stretch for index, stretch in enumerate(replay.stretches)}
    faults = faults_of(match) if any(seat.faults for seat in match.seats.all()) else []
    context = match_context(request, match) | {
        "saved": {name: b64encode(part).decode() for name, part in parts.items()},
        "own_seats": own_seats,
        "draws_itself": bool(static_file(f"/static/games/{match.game}/board.js")),
        "faults": fault_records(match, faults[:MOST_FAULTS], owner),
        "total": len(faults),
    }
    return render_to_string("features/publishing/replay.html", context, request)


def guest_request(url: str) -> Request:
    request, parts = Request(), urlsplit(url)
    # Each page has an address of its own, or an event's downloads would use up one guest's rate limit.
    request.method, request.actor = "GET", Actor(ip=url)
    request.path = request.path_info = parts.path
    request.GET = QueryDict(parts.query)
    request.announcement = None  # type: ignore[assignment]
    return request


def detach(
    page: str, url: str, menu: list[tuple[str, str]], place: Place, link_to: Callable[[str], str | None]
) -> str:
    """`link_to` gives the new address of each of the site's URLs. A link that gets none becomes plain text."""

    def relink(link: re.Match[str]) -> str:
        target = link_to(urljoin(url, unescape(link[2])))
        return link[1] + (f' href="{escape(target)}"' if target else "")

    def replace(file: re.Match[str]) -> str:
        return f"#{file[0]}" if is_sprite(file[0]) else place(file[0], static_file(file[0]))

    masthead = render_to_string("features/publishing/masthead.html", {"menu": menu})
    page = NEEDS_A_SERVER.sub("", MASTHEAD.sub(lambda _: masthead, page))
    modules = place("modules.js", pack_modules(tuple(MODULE.findall(page))))
    page = MODULE.sub(lambda script: f'<script type="module">import "{script[1][1:]}";', page)
    head = render_to_string("features/publishing/head.html", {"modules": modules})
    page = page.replace("</title>", f"</title>{head}", 1)
    return STATIC.sub(replace, LINK.sub(relink, page))
