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
