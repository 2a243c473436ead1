import re
from typing import Any

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from arena.base.errors import Conflict
from arena.base.names import printable
from arena.base.web.request import Request, page_at
from arena.core.bots import policy
from arena.core.bots.models import Bot, Draft, Kind
from arena.core.events.address import public_url
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match
from arena.core.tournaments.entries import open_for_sign_up
from arena.features.joining import admission, browser_tokens, editor, operations
from arena.features.joining.code.drafts import editor_code
from arena.features.joining.code.operations import CODE_ENDINGS, hand_ins_of
from arena.features.joining.guard import suggested_url
from arena.features.joining.sockets import BEGUN, page_state
from arena.features.kits.catalogue import get_kit, kits_for
from arena.features.kits.writing import write_kit
from arena.features.training.scouting.operations import may_scout
from arena.features.watching.pages import tables
from arena.features.watching.pages.levels import by_level
from arena.play.connected.tickets import bot_ticket
from games.contract import Game
from games.registry import all_games, get_game

LOBBY_PAGE = 100
RECENT_MATCHES = 8
# In Windows PowerShell, plain `curl` is another command.
CURLS = {"unix": "curl", "windows": "curl.exe"}


def join(request: Request) -> HttpResponse:
    room, actor = Room.get(), request.actor
    games = [get_game(room.event.game)] if room.event else list(all_games().values())
    asked = get_game(name) if (name := request.GET.get("game")) else None
    context = {
        "room": room,
        "why_closed": admission.why_closed(actor, room),
        "games": games,
        "chosen": asked if asked in games else games[0],
        "suggested_url": suggested_url(actor),
        "found": operations.claimable(actor),
        "own": _own_bots(request),
    }
    return render(request, "features/joining/join.html", context)


def sign_in(request: Request) -> HttpResponse:
    return render(request, "features/joining/sign_in.html", {"own": _own_bots(request)})


def lobby(request: Request) -> HttpResponse:
    event, games, search = Room.get().event, all_games(), printable(request.GET.get("q", ""))
    game = get_game(name) if (name := request.GET.get("game")) else None
    listed = policy.roster(event).filter(game__in=[game.slug] if game else games, name__icontains=search)
    remote = listed.exclude(kind=Kind.HOUSE).order_by("-online", Lower("name"), "pk")
    house = listed.filter(kind=Kind.HOUSE).order_by("pk")
    if event and not game:
        house = house.filter(game=event.game)
    page = Paginator(remote, LOBBY_PAGE).get_page(request.GET.get("page"))
    context = {
        "event": event,
        "games": games.values(),
        "game": game,
        "search": search,
        "page": page,
        "rows": [(bot, games[bot.game].title) for bot in page],
        "online": remote.filter(online=True).count(),
        "house": [(each, [bot for bot in house if bot.game == slug]) for slug, each in games.items()],
        "own": _own_bots(request),
    }
    return render(request, "features/joining/lobby.html", context)


def my_bot(request: Request) -> HttpResponse:
    """The newest of the visitor's bots in the present event, or else of any."""
    own, event = _own_bots(request), Room.get().event
    present = [each for each in own if not policy.is_past(each, event)]
    return redirect("bot", (present or own)[0].pk) if own else redirect("join")


@never_cache
def bot(request: Request, bot_id: int) -> HttpResponse:
    # Read first: if the bot changes while the page is made, the page then knows that it is out of date.
    changed = page_state(bot_id)["changed"]
    shown = policy.visible_bot(request.actor, bot_id)
    game, room = get_game(shown.game), Room.get()
    event = room.event
    matches = Match.objects.on_record().played_by(shown.pk).filter(BEGUN)
    may_play = room.guest_play or request.actor.is_organiser
    context: dict[str, Any] = {
        "bot": shown,
        "game": game,
        "may_run": request.actor.owns(shown.pk) and not policy.why_barred(shown),
        "may_scout": may_scout(request.actor, shown),
        "changed": changed,
        "playable": may_play and policy.opponents(game.slug, event).contains(shown),
        "is_past": policy.is_past(shown, event),
        "matches": matches.order_by("-pk").prefetch_related("seats")[:RECENT_MATCHES],
    }
    if strategy := game.house_bots.get(shown.strategy):
        context["about"] = strategy.about()
    if policy.may_manage(request.actor, shown):
        sign_ups = open_for_sign_up() if policy.roster(event).contains(shown) else []
        context |= _practice(shown, game, event) | {
            "manages": True,
            "token": browser_tokens.held_token(request, shown),
            "arena_url": public_url(request),
            "suggested_url": suggested_url(request.actor, shown.url),
            "kits": kits_for(game),
            "curls": CURLS,
            "hand_in": hand_ins_of(shown).first(),
            "has_draft": Draft.objects.filter(bot=shown).exists(),
            "endings": ",".join([*CODE_ENDINGS, ".zip"]),
            "cannot_rejoin": context["is_past"] and operations.why_not_rejoin(request.actor, shown),
            "sign_ups": [it for it in sign_ups if (it.game, it.event) == (shown.game, shown.event)],
        }
    elif shown in operations.claimable(request.actor):
        context["claimable"] = True
    return render(request, "features/joining/bot.html", context)


@never_cache
def edit_in_browser(request: Request, bot_id: int) -> HttpResponse:
    own = policy.own_bot(request.actor, bot_id, "play it from the editor")
    if own.kind != Kind.SOCKET:
        raise Conflict(f"{own.name} is set to listen for the arena. On its page, set it to connect out.")
    game = get_game(own.game)
    context = {
        "bot": own,
        "game": game,
        "ticket": bot_ticket(own),
        "kept": editor_code(request.actor, own),
        "starters_and_rules": editor.starters_and_rules(game),
        "brython_version": editor.BRYTHON_VERSION,
    }
    return render(request, "features/joining/editor.html", context | _practice(own, game, Room.get().event))


def briefing(request: Request, game_name: str, kit_name: str) -> HttpResponse:
    """The rules and a kit as one text for a coding assistant. It goes to an outside site, so it holds no token."""
    game = get_game(game_name)
    kit = get_kit(game, kit_name)
    source = write_kit(kit, game, "my bot", "http://ARENA", "TOKEN")
    source = re.split(r"(?m)^.*---- The rest talks", source)[0].rstrip() + "\n"
    text = (
        f"I am writing a bot that plays {game.title}. Below are the rules, and the top of my {kit.title} file. "
        "Help me improve the function that chooses a move. Use only the standard library, "
        "and give me just the part to replace: the rest of the file talks to the arena and must stay as it is.\n\n"
        f"{(game.folder / 'rules.md').read_text('utf-8')}\n# {kit.filename}\n\n```{kit.language}\n{source}```\n"
    )
    return HttpResponse(text, "text/plain; charset=utf-8")


def _own_bots(request: Request) -> list[Bot]:
    return list(Bot.objects.filter(pk__in=request.actor.bot_ids).order_by("retired", "-pk"))


def _practice(own: Bot, game: Game, event: Event | None) -> dict[str, Any]:
    others = policy.opponents(game.slug, event).exclude(pk=own.pk).only("name", "kind", "strategy")
    return {
        "ready": [bot for bot in others if bot.is_remote],
        "levels": by_level(game, others),
        "choice": "house:random",
        "settings": tables.usual_settings(game, event),
    }


urlpatterns = [
    page_at("join", join, name="join"),
    page_at("join/sign-in", sign_in, name="sign-in"),
    page_at("join/sandbox", editor.sandbox, name="sandbox"),
    page_at("join/brython.js", editor.brython, name="brython"),
    page_at("join/<str:game_name>/<str:kit_name>.txt", briefing, name="briefing"),
    page_at("bots", lobby, name="lobby"),
    page_at("bots/mine", my_bot, name="my-bot"),
    page_at("bots/<int:bot_id>", bot, name="bot"),
    page_at("bots/<int:bot_id>/editor", edit_in_browser, name="editor"),
]
