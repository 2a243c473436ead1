import re
from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from arena.base.database import find
from arena.base.web.request import Request, number_in, page_at
from arena.core.bots.models import Bot
from arena.core.events.models import Event, chosen_event
from arena.features.ratings.fits import Version
from arena.features.ratings.leaderboard import Leaderboard, RatingRecord, game_to_rate, meetings
from arena.features.watching.pages.listings import page_of
from arena.features.watching.tournaments.diagrams import Cell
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
    sides = [(find(Bot.objects.filter(pk=pk), f"There is no bot {pk}."), version) for pk, version in versions]
    game = sides[0][0].game
    page = page_of(meetings(game, event, versions), number_in(request, "before"), number_in(request, "after"))
    context = {"sides": sides, "scope": _scope(event, game), "page": page}
    return render(request, "features/ratings/head_to_head.html", context)


def _scope(event: Event | None, game: str) -> str:
    return urlencode({"event": str(event.pk if event else 0), "game": game})


def _read_version(typed: str) -> Version:
    if found := re.fullmatch(r"(\d{1,18})\.(\d{1,9})", typed.strip()):
        return int(found[1]), int(found[2])
    raise Refusal(f"Give `bot` and `against` as a bot's number and version, like 7.1, not {typed[:40]!r}.")


def _plotted(rows: Sequence[RatingRecord]) -> list[tuple[RatingRecord, list[str]]]:
    """Each row with the places of its low end, rating and high end along the plot."""
    lowest = min((row["low"] for row in rows), default=0)
    span = max((row["high"] for row in rows), default=0) - lowest or 1
    return [(it, [f"{(it[key] - lowest) / span:.1%}" for key in ("low", "rating", "high")]) for it in rows]


def _cell(scope: str, row: RatingRecord, rival: RatingRecord, leaderboard: Leaderboard) -> Cell:
    if not (met := leaderboard.against(row, rival)):
        return Cell("self" if row is rival else "")
    wins, losses, detail = met["wins"], met["losses"], f"{row['name']} against {rival['name']}"
    pair = f"bot={row['bot']}.{row['version']}&against={rival['bot']}.{rival['version']}"
    link = f"/ratings/head-to-head?{scope}&{pair}"
    if (mean := leaderboard.fitted.mean_scores.get(leaderboard.pair(row, rival))) is not None:
        return Cell("", f"{mean:,.0f}", detail, link)
    style = "win" if wins > losses else "loss" if wins < losses else "draw"
    return Cell(style, f"{wins}–{losses}", f"{detail}: {wins} won, {met['draws']} drawn, {losses} lost", link)


urlpatterns = [
    page_at("ratings", ratings, name="ratings"),
    page_at("ratings/head-to-head", head_to_head, name="head-to-head"),
]
