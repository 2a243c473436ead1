from datetime import timedelta

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.events.models import Room
from arena.core.matches.models import Claim, Match
from arena.core.matches.operations import start_match
from arena.features.people.models import AWAY_AFTER, Party, Person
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


def test_a_person_is_away_until_their_page_beats_and_again_once_it_stops(people):
    ada, bob, _ = people
    party = invite(ada)
    bob.send(f"{party}/join", name="Bob")

    def away():
        return [person.name for person in Person.objects.all() if person.away]

    assert away() == []
    ada.send(f"{party}/start")
    assert away() == ["Ada", "Bob"]
    for person in (ada, bob):
        assert person.send(f"{party}/heartbeat").status_code == 204
    assert away() == []
    Person.objects.filter(name="Bob").update(seen_at=timezone.now() - 2 * AWAY_AFTER)
    assert away() == ["Bob"]


@pytest.mark.parametrize("lot", [0, 1])
def test_lots_are_drawn_for_the_first_move_and_then_it_alternates(people, monkeypatch, lot):
    monkeypatch.setattr("secrets.randbelow", lambda seats: lot)
    ada, bob, _ = people
    party = invite(ada, game="four")
    bob.send(f"{party}/join", name="Bob")
    for match in range(3):
        seat = int(ada.send(f"{party}/start").json()["ticket"].partition(":")[0][-1])
        names = [each.name for each in Match.objects.open().get().seats.all()]
        assert (seat, names[seat], names[1 - seat]) == ((lot + match) % 2, "Ada", "Bob")
        ada.send(f"{party}/stop")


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

        Match.objects.filter(purpose="in-person-guest").update(
            created_at=timezone.now() - timedelta(minutes=11)
        )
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
