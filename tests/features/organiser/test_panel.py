"""The admin panel under time pressure: what comes first, and what is not offered."""

import json
import re

from django.test import Client

from arena.core.accounts.tokens import issue_link_path
from arena.core.bots.models import Bot
from tests.support.records import new_bot, record

HOUSE = {"game": "dynamite", "players": ["house:rock", "house:random"], "settings": {"max_rounds": 5}}


def test_the_organisers_link_lands_on_the_next_thing_to_do(call, organiser, play):
    def next_step():
        return organiser.get("/admin/").context["next"].button

    assert Client().get(issue_link_path()).url == "/admin/"
    assert next_step() == "Set up the event"
    event = call("POST", "/events", {"game": "dynamite"})["id"]
    assert next_step() == "Check this room"
    new_bot("ada", event_id=event, approved=False), new_bot("bob", event_id=event)
    assert next_step() == "See who"
    call("POST", "/moderation/approve-all")
    assert next_step() == "Plan a tournament"
    league = call("POST", "/tournaments", HOUSE)["id"]
    assert next_step() == "Open its controls"
    play()
    assert next_step() == "Go on to a knockout"
    final = call("POST", f"/tournaments/{league}/playoff")["id"]
    call("POST", f"/events/{event}/freeze")
    call("POST", f"/tournaments/{final}/start")
    play()
    assert next_step() == "Go to the reveal"
    call("POST", f"/events/{event}/reveal")
    assert next_step() == "Take the results home"


def test_approve_all_shows_everyone_it_approves_and_approves_nobody_else(call, organiser):
    for number in range(24):
        new_bot(f"bot {number}", approved=False)
    page = organiser.get("/admin/").text
    assert all(f"bot {number}</span>" in page for number in range(24))
    late = new_bot("late", approved=False)
    sent = json.loads(re.search(r"data-send='([^']*)'>\s*Approve all 24\s*<", page)[1])
    assert call("POST", "/moderation/approve-all", sent) == {"approved": 24}
    assert Bot.objects.get(approved=False) == late


def test_buttons_that_would_be_refused_are_not_offered(call, organiser, play):
    def offered(tournament):
        page = organiser.get(f"/admin/tournaments/tournament/{tournament['id']}/change/").text
        return set(re.findall(r'data-call="POST /api/tournaments/\d+/([a-z-]+)"', page))

    event = call("POST", "/events", {"game": "dynamite"})["id"]
    assert offered(call("POST", "/tournaments", {"game": "dynamite", "start": False})) == {
        "entrants",
        "sign-up",
        "clone",
        "cancel",
    }
    assert "DELETE" not in organiser.get("/admin/events/").text
    knockout = call("POST", "/tournaments", HOUSE | {"format": "single-elimination"})
    assert offered(knockout) == {"pause", "clone", "cancel"}
    call("POST", f"/events/{event}/freeze")
    league, cancelled = (
        call("POST", "/tournaments", HOUSE),
        call("POST", "/tournaments", HOUSE | {"format": "ladder"}),
    )
    play()
    assert (
        "Create the knockout"
        not in organiser.get(f"/admin/tournaments/tournament/{league['id']}/change/").text
    )
    call("POST", f"/tournaments/{cancelled['id']}/cancel")
    assert offered(cancelled) == {"clone"}
    matches = organiser.get("/admin/matches/match/").text
    assert f"/{league['id']}/replay" in matches and f"/{cancelled['id']}/replay" not in matches


def test_head_to_head_reaches_across_the_pages_of_the_ratings(database, client):
    bots = [new_bot(f"bot {number}") for number in range(45)]
    for number, bot in enumerate(bots[1:]):
        record(bots[0], bot, times=1 + 9 * (number == 43))
    first = client.get("/ratings?game=dynamite").text
    link = f"bot={bots[0].pk}.1&amp;against={bots[-1].pk}.1"
    assert link not in first and "against=2#head-to-head" in first
    assert link in client.get("/ratings?game=dynamite&against=2").text
