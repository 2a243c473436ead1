import re
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from arena.base.errors import NotFound
from arena.base.web.request import Request, number_in, page_at
from arena.core.bots.models import Bot
from arena.core.events.models import Event, chosen_event
from arena.features.ratings.fits import Version
from arena.features.ratings.leaderboard import Leaderboard, Row, game_to_rate, meetings
from arena.features.watching.pages.listings import page_of
from games.errors import Refusal
from games.registry import all_games

ROWS_PER_PAGE = 20


def ratings(request: Request) -> HttpResponse:
    event = chosen_event(number_in(request, "event"))
    game = game_to_rate(request.GET.get("game", ""), event)
    all_versions = request.GET.get("versions") == "all"
    leaderboard = Leaderboard(game.slug, event, all_versions=all_versions)
    page = Paginator(leaderboard.rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    rows = list(page)
    # The matrix's columns are paged apart from its rows, so that any two bots can be compared.
    rivals = Paginator(leaderboard.rows, ROWS_PER_PAGE, orphans=ROWS_PER_PAGE // 2)
    columns = rivals.get_page(request.GET.get("against", page.number))
    scope = _scope(event, game.slug)
    context = {
        "event": event,
        "events": Event.objects.filter(is_demo=False).order_by("-pk"),
        "game": game,
        "games": all_games().values(),
        "all_versions": all_versions,
        "leaderboard": leaderboard,
        "page": page,
        "columns": columns,
        "column_pages": list(rivals),
        "scope": scope,
        "plotted": _plotted(rows),
        "matrix": [(row, [_cell(scope, row, rival, leaderboard) for rival in columns]) for row in rows],
    }
    return render(request, "features/ratings/leaderboard.html", context)


def head_to_head(request: Request) -> HttpResponse:
    event = chosen_event(number_in(request, "event"))
    versions = [_read_version(request.GET.get(key, "")) for key in ("bot", "against")]
    bots = Bot.objects.in_bulk([bot_id for bot_id, _ in versions])
    if missing := [bot_id for bot_id, _ in versions if bot_id not in bots]:
        raise NotFound(f"There is no bot {missing[0]}.")
    game = bots[versions[0][0]].game
    context = {
        "sides": [(bots[bot_id], version) for bot_id, version in versions],
        "scope": _scope(event, game),
        "page": page_of(
            meetings(game, event, versions), number_in(request, "before"), number_in(request, "after")
        ),
    }
    return render(request, "features/ratings/head_to_head.html", context)


def _scope(event: Event | None, game: str) -> str:
    return urlencode({"event": str(event.pk if event else 0), "game": game})


def _read_version(typed: str) -> Version:
    found = re.fullmatch(r"(\d{1,18})\.(\d{1,9})", typed.strip())
    if not found:
        raise Refusal(
            f"Give `bot` and `against` each as a bot's number and version, like 7.1, not {typed[:40]!r}."
        )
    return int(found[1]), int(found[2])


def _plotted(rows: Sequence[Row]) -> list[tuple[Row, list[str]]]:
    """Each row with the places of its low end, rating and high end along the plot."""
    lowest = min((row.low for row in rows), default=0)
    span = max((row.high for row in rows), default=0) - lowest or 1
    return [(row, [f"{(it - lowest) / span:.1%}" for it in (row.low, row.rating, row.high)]) for row in rows]


def _cell(scope: str, row: Row, rival: Row, leaderboard: Leaderboard) -> tuple[Any, ...]:
    """Its style, text, description and link."""
    if not any(score := leaderboard.score(row, rival)):
        return "self" if row is rival else "", "", "", ""
    style = "win" if score.wins > score.losses else "loss" if score.wins < score.losses else "draw"
    detail = (
        f"{row.bot.shown_name} against {rival.bot.shown_name}: "
        f"{score.wins} won, {score.draws} drawn, {score.losses} lost"
    )
    link = f"/ratings/head-to-head?{scope}&bot={row.key}&against={rival.key}"
    if (mean := leaderboard.mean_scores.get((row.number, rival.number))) is not None:
        return "", f"{mean:,.0f}", f"{row.bot.shown_name} against {rival.bot.shown_name}", link
    return style, f"{score.wins}–{score.losses}", detail, link


urlpatterns = [
    page_at("ratings", ratings, name="ratings"),
    page_at("ratings/head-to-head", head_to_head, name="head-to-head"),
]
