"""The admin panel's pages for a tournament: the form that plans it, and the page that runs it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from random import sample
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from arena.base.actors import Actor
from arena.base.web.request import Request
from arena.core.tournaments import entries, operations, playing_again, timing
from arena.core.tournaments.history import entrants_of, find_tournament
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Tournament
from arena.core.tournaments.operations import Plan
from arena.features.organiser.tournament_form import PlanForm, chosen_players, roster_of
from arena.features.watching.tournaments.diagrams import TournamentView
from arena.features.watching.tournaments.views import match_list
from games.errors import Refusal, unknown
from games.settings import Setting

LIST_URL = "/admin/tournaments/tournament/"
VOID_SHOWN = 5

NUMBER = Setting("The number", "", 1, 1, 2**53)

Outcome = Tournament | str | None
"""Of a button: a tournament whose control page comes next, or words for the organiser."""


def plan_page(request: Request, tournament_id: int | None = None) -> HttpResponse:
    """Creates a tournament, or edits one."""
    stored = None if tournament_id is None else find_tournament(tournament_id)
    data = request.POST if request.method == "POST" else request.GET
    form = PlanForm(data, stored.game, Plan.of(stored)) if stored else PlanForm(data)
    error = ""
    if request.method == "POST":
        try:
            if stored:
                return redirect(operations.edit(request.actor, stored.pk, form.plan()).control_url)
            created = operations.create_tournament(
                request.actor, form.game.slug, chosen_players(data), form.plan(), at_once="start" in data
            )
            return redirect(created.control_url)
        except Refusal as refusal:
            error = str(refusal)
    context = {"form": form, "stored": stored, "error": error}
    return render(request, "features/organiser/tournaments/plan.html", context, status=400 if error else 200)


def control_page(request: Request, tournament_id: int) -> HttpResponse:
    tournament = find_tournament(tournament_id)
    if request.method == "POST":
        return _press(request, tournament)
    view = TournamentView(tournament, reveal=True)
    entered = {entrant.bot_id for entrant in view.entrants if not entrant.withdrawal}
    waiting, under_way = tournament.status in BEFORE_START, tournament.status in UNDER_WAY
    admits = waiting or (under_way and view.format.admits_latecomers)
    context = {
        "view": view,
        "tournament": tournament,
        "waiting": waiting,
        "under_way": under_way,
        "replayable": tournament.status in playing_again.REPLAYABLE,
        "admits": admits,
        "candidates": [bot for bot in roster_of(tournament.game) if bot.pk not in entered] if admits else [],
        "sealed": tournament.frozen,
        "void_matches": tournament.matches_with_sealed.filter(
            pk__in=[it.match_id for it in view.void[:VOID_SHOWN] if it.match_id]
        ),
        "top": min(int(operations.TOP.default), len(view.entrants)),
    }
    if waiting and (minutes := request.GET.get("minutes", "").strip()):
        context |= _fitting(view, minutes)
    return render(request, "features/organiser/tournaments/control.html", context | match_list(request, view))


def _fitting(view: TournamentView, minutes: str) -> dict[str, Any]:
    try:
        offers = timing.offers(view.tournament, view.entrants, minutes)
    except Refusal as refusal:
        return {"minutes": minutes, "fit_error": str(refusal)}
    return {
        "minutes": minutes,
        "fits": (view.seconds_left or 0) <= 60 * timing.MINUTES.read(minutes),
        "offers": [(offer.title, timing.in_words(offer.seconds)) for offer in offers],
    }


def _press(request: Request, tournament: Tournament) -> HttpResponse:
    name = request.POST.get("action", "")
    outcome: Outcome = None
    try:
        if name in operations.PLAIN_ACTIONS:
            outcome = operations.PLAIN_ACTIONS[name](request.actor, tournament.pk)
        elif name == "delete":
            operations.delete(request.actor, tournament.pk)
            return redirect(LIST_URL)
        elif name in BUTTONS:
            outcome = BUTTONS[name](request.actor, tournament, request.POST)
        else:
            raise unknown("action", name, [*operations.PLAIN_ACTIONS, *BUTTONS])
    except Refusal as refusal:
        messages.error(request, str(refusal))
    if isinstance(outcome, str):
        messages.success(request, outcome)
    return redirect((outcome if isinstance(outcome, Tournament) else tournament).control_url)


def _open_sign_up(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    minutes = data.get("minutes", "").strip()
    return operations.open_sign_up(
        actor, tournament.pk, 60 * timing.MINUTES.read(minutes) if minutes else None
    )


def _hold_ready_check(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return operations.hold_ready_check(actor, tournament.pk, operations.GRACE.read(data.get("seconds", "")))


def _take_offer(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    for offer in timing.offers(tournament, entrants_of(tournament), data.get("minutes", "")):
        if offer.title == data.get("offer"):
            plan = replace(
                Plan.of(tournament), format=offer.format, settings=offer.settings, options=offer.options
            )
            operations.edit(actor, tournament.pk, plan)
            return f"Changed. {offer.title}."
    raise Refusal("The entrants or their speeds have changed since that was offered. Ask again.")


def _add(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return entries.add_entrants(actor, tournament.pk, chosen_players(data))


def _add_everyone(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    players = [bot.player for bot in entries.others_online(tournament)]
    if not players:
        raise Refusal("No other player's bot is online that this tournament admits.")
    return entries.add_entrants(actor, tournament.pk, players)


def _withdraw(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return entries.withdraw(actor, tournament.pk, _number(data, "entrant"))


def _move_up(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    order, moved = list(tournament.entrants.values_list("pk", flat=True)), _number(data, "entrant")
    place = order.index(moved) if moved in order else 0
    return entries.reseed(actor, tournament.pk, [*order[: max(place - 1, 0)], moved])


def _shuffle(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    order = list(tournament.entrants.values_list("pk", flat=True))
    return entries.reseed(actor, tournament.pk, sample(order, len(order)))


def _playoff(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    plan = operations.playoff_plan(tournament)
    plan = replace(plan, format=data.get("format", plan.format), options={"series": data.get("series")})
    return operations.create_from_top(
        actor, tournament.pk, int(operations.TOP.read(data.get("top", ""))), plan
    )


def _rename(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return operations.rename(actor, tournament.pk, data.get("name", ""))


def _replay(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return _voided(playing_again.replay(actor, tournament.pk, [_number(data, "match")]))


def _replay_since(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    try:
        since = datetime.fromisoformat(data.get("since", ""))
    except ValueError:
        raise Refusal("Give the time from which to replay.") from None
    return _voided(
        playing_again.replay_since(actor, tournament.pk, since if since.tzinfo else since.astimezone())
    )


def _replay_void(actor: Actor, tournament: Tournament, data: QueryDict) -> Outcome:
    return _voided(playing_again.replay_void(actor, tournament.pk))


def _voided(count: int) -> str:
    if count == 1:
        return "The match is void and will be played again."
    return f"{count} matches are void, with those that depended on them, and play goes on from there."


def _number(data: QueryDict, name: str) -> int:
    return int(NUMBER.read(data.get(name, "")))


BUTTONS: dict[str, Callable[[Actor, Tournament, QueryDict], Outcome]] = {
    "sign-up": _open_sign_up,
    "ready-check": _hold_ready_check,
    "take-offer": _take_offer,
    "add": _add,
    "add-everyone": _add_everyone,
    "withdraw": _withdraw,
    "move-up": _move_up,
    "shuffle": _shuffle,
    "playoff": _playoff,
    "rename": _rename,
    "replay": _replay,
    "replay-since": _replay_since,
    "replay-void": _replay_void,
}
