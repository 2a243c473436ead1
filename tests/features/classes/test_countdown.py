import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.events.models import Event
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.classes import countdown
from arena.features.organiser.operations import open_event
from tests.features.classes.conftest import call


@pytest.fixture
def event(database):
    return open_event(OPERATOR, {"game": "dynamite"})


@pytest.fixture
def tournament(event):
    return create_tournament(OPERATOR, "dynamite", [], Plan())


def time_is_up():
    Event.objects.update(ends_at=timezone.now())
    countdown.on_tick()


def enter(browser, name):
    return call(browser, "post", "/api/bots", name=name, game="dynamite")


def test_it_closes_entries_and_renames_and_starts_the_tournament_once(event, tournament, organiser, client):
    client.defaults["HTTP_ORIGIN"] = "http://testserver"
    plan = f"/api/events/{event.pk}/countdown"
    assert call(organiser, "put", plan, tournament=tournament.pk).status_code == 409
    call(organiser, "put", plan, minutes=5, closes_entries=True, tournament=tournament.pk)
    ada, *_ = [enter(client, name).json()["id"] for name in ("ada", "bob", "away")]
    Bot.objects.filter(name__in=["ada", "bob"]).update(online=True)
    countdown.on_tick()
    assert not tournament.entrants.exists()
    time_is_up()
    countdown.on_tick()
    tournament.refresh_from_db()
    assert (tournament.status, tournament.matches.count()) == ("running", 1)
    assert "countdown" in enter(client, "late").json()["detail"]
    assert "countdown" in call(client, "patch", f"/api/bots/{ada}", name="eve").json()["detail"]
    assert call(client, "patch", f"/api/bots/{ada}", working=True).status_code == 200
    assert call(organiser, "patch", f"/api/bots/{ada}", name="eve").status_code == 200
    call(organiser, "put", plan, minutes=5, closes_entries=True)
    assert enter(client, "late").status_code == 200


def test_a_tournament_that_cannot_start_says_why(event, tournament, organiser):
    call(organiser, "put", f"/api/events/{event.pk}/countdown", minutes=5, tournament=tournament.pk)
    time_is_up()
    tournament.refresh_from_db()
    assert (tournament.status, "did not start when the countdown ended" in tournament.note) == ("draft", True)


def test_a_plain_countdown_closes_nothing(event, client):
    time_is_up()
    assert enter(client, "late").status_code == 200


def plan_of(organiser, event):
    return organiser.get(f"/api/events/{event.pk}").json()["countdown_plan"]


@pytest.fixture
def planned(event, tournament, organiser):
    call(
        organiser,
        "put",
        f"/api/events/{event.pk}/countdown",
        minutes=5,
        closes_entries=True,
        tournament=tournament.pk,
    )
    return f"Then entries close and {tournament.name} starts, with every bot that is online."


def test_the_plan_is_shown_wherever_it_matters_and_moves_with_its_countdown(
    event, tournament, planned, organiser
):
    call(organiser, "patch", f"/api/events/{event.pk}", minutes=10)
    assert plan_of(organiser, event) == planned
    for path in ("/admin/", "/admin/class/", tournament.control_url):
        assert planned in organiser.get(path).text
    call(organiser, "post", f"/api/tournaments/{tournament.pk}/cancel")
    assert plan_of(organiser, event) == "Then entries close."


@pytest.mark.parametrize("ends", ["removed", "runs out"])
def test_a_plan_does_not_come_back_with_the_next_countdown(event, planned, organiser, client, ends):
    time_is_up() if ends == "runs out" else call(organiser, "patch", f"/api/events/{event.pk}", minutes=None)
    call(organiser, "patch", f"/api/events/{event.pk}", minutes=5)
    assert plan_of(organiser, event) == ""
    time_is_up()
    assert enter(client, "late").status_code == 200


def test_a_past_events_countdown_and_announcement_end_with_it(event, tournament, planned, organiser, client):
    call(organiser, "put", "/api/room/announcement", text="Ten minutes to go")
    call(organiser, "patch", "/api/room", event=event.pk)
    assert ("Ten minutes" in client.get("/bots").text, plan_of(organiser, event)) == (True, planned)
    open_event(OPERATOR, {"game": "rps"})
    event.refresh_from_db()
    assert ("Ten minutes" in client.get("/bots").text, event.ends_at, event.starts) == (False, None, None)
