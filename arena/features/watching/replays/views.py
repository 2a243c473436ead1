from bisect import bisect_left

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from arena.base.web.request import Request, number_in
from arena.core.matches.records import public_match
from arena.features.watching.replays.faults import fault_records, faults_of
from games.registry import get_game

FAULTS_SHOWN = 5


@require_safe
def faults(request: Request, match_id: int) -> HttpResponse:
    """A few faults: from the `start`th, or from those of a `round`, or else the latest."""
    match = public_match(match_id)
    found = faults_of(match)
    start, number = number_in(request, "start"), number_in(request, "round")
    last_page = max(0, len(found) - FAULTS_SHOWN)
    if start is None:
        start = last_page if number is None else bisect_left(found, number, key=lambda fault: fault.round)
    start = min(start, last_page)
    context = {
        "match": match,
        "round_name": get_game(match.game).round_name,
        "round": number,
        "faults": fault_records(match, found[start : start + FAULTS_SHOWN], request.actor),
        "total": len(found),
        "earlier": max(0, start - FAULTS_SHOWN) if start else None,
        "later": start + FAULTS_SHOWN if start < last_page else None,
    }
    return render(request, "features/watching/replays/faults.html", context)
