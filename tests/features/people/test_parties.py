from datetime import timedelta

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.events.models import Room
from arena.core.matches.models import Claim, Match
from arena.core.matches.operations import start_match
from arena.features.people.models import Party
from tests.support.bots import SocketBot, plays
from tests.support.roster import enlist
from tests.support.visitors import Visitor


@pytest.fixture
def people(database):
    return [Visitor(f"198.51.100.{number}") for number in (1, 2, 3)]


def invite(host, **body):
    party = host.send("/api/parties", **{"name": "Ada", "game": "rpsls", "friends": 1} | body).json()
    return f"/api/parties/{party['code']}"


def test_each_person_gets_only_their_own_seat_and_a_latecomer_watches(people):
    ada, bob, eve = people
    party = invite(ada)
    for _ in range(2):
        assert bob.send(f"{party}/join", name=" Bob ").json()["people"] == ["Ada", "Bob"]
    assert eve.send(f"{party}/join", name="Bob").status_code == 409
    assert bob.send(f"{party}/start").status_code == 403
    assert ada.send(f"{party}/start").json()["match"] == ada.send(f"{party}/start").json()["match"]
    first, second, none = (person.get(party).json()["ticket"] for person in people)
    assert (first.partition(":")[0][-2:], second.partition(":")[0][-2:], none) == (".0", ".1", None)
    page = party.replace("api/parties", "people")
    assert "data-ticket" not in eve.get(page).text
    assert first not in bob.get(page).text
    assert eve.send(f"{party}/stop").status_code == 403


def test_leaving_voids_the_match_and_frees_the_seat_for_the_next(people):
    ada, bob, eve = people
    party = invite(ada)
    bob.send(f"{party}/join", name="Bob")
    ada.send(f"{party}/start")
    bob.send(f"{party}/leave")
    assert (Match.objects.get().status, Match.objects.get().note) == ("void", "Bob ended it.")
    assert eve.send(f"{party}/join", name="Eve").json()["ticket"] is None
    ada.send(f"{party}/start")
    assert [seat.name for seat in Match.objects.open().get().seats.all()] == ["Ada", "Eve"]


def test_the_host_can_go_on_without_a_friend_who_has_not_come(people):
    ada, bob, eve = people
    party = invite(ada, game="attrition", friends=2)
    for friend, name in ((bob, "Bob"), (eve, "Eve")):
        friend.send(f"{party}/join", name=name)
    ada.send(f"{party}/start")
    assert eve.send(f"{party}/without", seats=[1]).status_code == 403
    assert ada.send(f"{party}/without", seats=[1]).json()["people"] == ["Ada", "Eve"]
    assert Match.objects.get(status="void").note == "Bob did not come."
    assert [seat.name for seat in Match.objects.open().get().seats.all()] == ["Ada", "Eve"]


def test_launching_another_match_leaves_the_hosts_own_alone(people):
    invite(people[0], game="dynamite", friends=0, bots=["house:rock"])
    people[0].send("/api/matches", game="dynamite", players=["house:rock"] * 2, pace=1)
    assert list(Match.objects.values_list("status", "after")) == [("queued", None)] * 2


def test_a_persons_match_keeps_its_bot_from_all_but_a_tournament_until_its_time_is_up(people, play, worker):
    with SocketBot(plays("dynamite", "ROCK")) as server:
        bot = enlist("ada", server.url).player
        invite(people[0], game="dynamite", friends=0, bots=[bot])
        play(Claim.objects.exists)
        other = start_match(OPERATOR, "dynamite", [bot, "house:rock"], {"max_rounds": 3})
        waited_until = worker.loop.now + 1
        play(lambda: worker.loop.now > waited_until)
        assert list(Match.objects.order_by("pk").values_list("status", flat=True)) == ["running", "queued"]

        Match.objects.filter(with_people=True).update(created_at=timezone.now() - timedelta(minutes=11))
        play()
    assert Match.objects.get(pk=other.pk).status == "finished"


def test_against_bots_a_short_match_starts_at_once(people):
    invite(people[0], game="dynamite", friends=0, bots=["house:rock"])
    assert Match.objects.get().settings["points_to_win"] == 15


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"friends": 0}, "takes 2 players, not 1"),
        ({"friends": -1, "bots": ["house:random"] * 2}, "negative"),
        ({"friends": 0, "bots": ["human"]}, "friends"),
        ({"friends": 0, "bots": ["127.0.0.1:1"]}, "Only the organiser"),
        ({"name": "a=b"}, "cannot hold"),
        ({"settings": {"deadline": 600}}, "Only the organiser"),
    ],
)
def test_a_wrong_invitation_names_its_cause_and_stores_nothing(people, body, cause):
    response = people[0].send("/api/parties", **{"name": "Ada", "game": "rpsls", "friends": 1} | body)
    assert cause in response.json()["detail"]
    assert not Party.objects.exists()


def test_closed_guest_play_is_said_before_any_friend_is_invited(people):
    Room(guest_play=False).save()
    assert people[0].send("/api/parties", name="Ada", game="rpsls", friends=1).status_code == 403
