from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from arena.base.web.request import Request, page_at
from arena.core.bots import policy
from arena.core.events.address import public_url
from arena.core.events.models import Room
from arena.features.people import operations
from arena.features.people.models import Person
from arena.features.watching.pages.levels import by_level
from arena.play.connected.line import PERSONS_DEADLINE, SECONDS_FOR_A_PERSON_TO_SIT
from games.registry import all_games, get_game


def choose(request: Request) -> HttpResponse:
    event, games = Room.get().event, all_games()
    game = get_game(request.GET.get("game") or (event.game if event else next(iter(games))))
    bots = policy.opponents(game.slug, event)
    settings = game.read_settings(game.short_settings)
    middling = game.ladder[len(game.ladder) // 2].name if game.ladder else "random"
    last = _last_seen(request)
    context = {
        "games": games.values(),
        "game": game,
        "remote": [bot for bot in bots if bot.is_remote],
        "levels": by_level(game, bots),
        "against": request.GET.get("against") or f"house:{middling}",
        "settings": [(setting, settings[setting.name]) for setting in game.own_settings],
        "last": last,
        "unfinished": last.party if last and last.party.playing else None,
        "deadline": PERSONS_DEADLINE,
    }
    return render(request, "features/people/choose.html", context)


@never_cache
def party(request: Request, code: str) -> HttpResponse:
    found = operations.find_party(code)
    game, people = get_game(found.game), list(found.people.all())
    person = operations.person_in(found, request.actor)
    context = {
        "party": found,
        "game": game,
        "people": people,
        "person": person,
        "last": _last_seen(request),
        "is_host": request.actor.visitor == found.host,
        "free_seats": found.seats_for_people - len(people),
        "may_start": len(people) + len(found.bots) >= 2,
        "link": public_url(request) + found.get_absolute_url(),
        "ticket": person and person.ticket,
        "moves": game.protocol.moves,
        "goal": game.goal(found.settings),
        "deadline": max(found.settings["deadline"], PERSONS_DEADLINE),
        "seconds_to_sit": SECONDS_FOR_A_PERSON_TO_SIT,
    }
    return render(request, "features/people/party.html", context)


def _last_seen(request: Request) -> Person | None:
    return Person.objects.filter(visitor=request.actor.visitor).select_related("party__match").last()


urlpatterns = [page_at("people", choose, name="people"), page_at("people/<str:code>", party, name="party")]
