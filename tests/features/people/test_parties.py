import pytest

from arena.core.events.models import Room
from arena.core.matches.models import Match
from arena.features.people.models import Party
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
