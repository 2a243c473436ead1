import hmac
import json

import pytest
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.matches.models import Match
from arena.core.tournaments.corrections import play_again
from arena.core.tournaments.operations import Plan, create_tournament
from arena.features.exports import outbox
from arena.features.exports.models import Webhook
from arena.features.organiser import demo, freezing
from arena.features.organiser.operations import open_event
from tests.support.bots import SocketBot, reply
from tests.support.records import new_bot, record
from tests.support.waiting import wait_for

PLAYERS = ["house:random", "house:champion"]


@pytest.fixture
def receiver():
    with SocketBot(lambda request: reply(b"{}")) as receiver:
        yield receiver


def add(organiser, url):
    return organiser.post("/api/webhooks", {"url": url}, "application/json")


def heard(receiver):
    return [json.loads(request.body) for request in receiver.requests]


def send_all():
    Webhook.objects.update(next_try=timezone.now())
    while outbox.send_due():
        pass


def play_tournament(play):
    tournament = create_tournament(OPERATOR, "rpsls", PLAYERS, Plan(), at_once=True)
    play()
    return tournament


def test_each_finished_match_and_then_its_tournament_is_sent_once_and_signed(receiver, play, organiser):
    play_tournament(play)
    secret = add(organiser, f" {receiver.url}/hook ").json()["secret"]
    tournament = play_tournament(play)
    demo.start_demo(OPERATOR)
    Match.objects.filter(event__is_demo=True).update(status="finished")
    send_all()
    send_all()
    match, finish = heard(receiver)
    assert (match["type"], match["match"]["tournament"]) == ("match.finished", tournament.pk)
    assert (finish["type"], len(finish["tournament"]["standings"])) == ("tournament.finished", 2)
    request = receiver.requests[0]
    signature = hmac.new(secret.encode(), request.body, "sha256").hexdigest()
    assert request.path == "/hook"
    assert {key.lower(): value for key, value in request.headers.items()}[
        "x-arena-signature"
    ] == f"sha256={signature}"


def test_a_tournament_that_a_replay_reopens_is_sent_again(receiver, play):
    outbox.subscribe(Webhook(url=receiver.url))
    tournament = play_tournament(play)
    send_all()
    play_again(OPERATOR, tournament.pk, [Match.objects.get().pk])
    play()
    send_all()
    assert [news["type"] for news in heard(receiver)] == ["match.finished", "tournament.finished"] * 2
    assert len({news["id"] for news in heard(receiver)}) == 4


def test_sealed_results_wait_for_the_reveal(receiver, play):
    event = open_event(OPERATOR, {"game": "rpsls"})
    freezing.freeze(OPERATOR, event.pk)
    play_tournament(play)
    outbox.subscribe(Webhook(url=receiver.url))
    play_tournament(play)
    send_all()
    assert heard(receiver) == []
    freezing.reveal(OPERATOR, event.pk)
    send_all()
    assert [news["type"] for news in heard(receiver)] == ["match.finished"] * 2 + ["tournament.finished"] * 2


@pytest.mark.parametrize("status", [500, 302])
def test_a_refused_delivery_waits_is_tried_again_and_blocks_no_other(receiver, database, status):
    outbox.subscribe(webhook := Webhook(url=receiver.url, rated_only=True))
    bots = new_bot("ada"), new_bot("bob")
    first, second, _ = f"match-{record(*bots).pk}", f"match-{record(*bots).pk}", record(*bots, rated=False)
    receiver.behaviour = lambda request: reply(
        b"", status if json.loads(request.body)["id"] == first else 200
    )
    started = timezone.now()
    outbox.send_due()
    webhook.refresh_from_db()
    assert str(status) in webhook.last_error and webhook.next_try > started
    send_all()
    receiver.behaviour = lambda request: reply(b"")
    send_all()
    assert [news["id"] for news in heard(receiver)] == [first, second, first, first]
    assert webhook.waiting == 0


def test_a_long_backlog_is_sent_whole_and_in_order(receiver, database, monkeypatch):
    monkeypatch.setattr(outbox, "QUEUED_AT_ONCE", 4)
    monkeypatch.setattr(outbox, "SENT_AT_ONCE", 3)
    outbox.subscribe(Webhook(url=receiver.url))
    last = record(new_bot("ada"), new_bot("bob"), times=10).pk
    send_all()
    assert [news["match"]["id"] for news in heard(receiver)] == list(range(last - 9, last + 1))


def test_the_test_button_says_why_it_failed(receiver, organiser):
    test = f"/api/webhooks/{add(organiser, receiver.url.removeprefix('http://')).json()['id']}/test"
    assert (organiser.post(test).status_code, heard(receiver)) == (200, [{"type": "ping", "id": "ping"}])
    receiver.behaviour = lambda request: reply(b"", 404)
    assert "status 404" in organiser.post(test).json()["detail"]


@pytest.mark.parametrize(
    "url", ["", "ftp://host/", "http://", "http://host:port", "http://a b", "http://[", "x" * 600]
)
def test_what_is_no_web_address_is_refused(organiser, url):
    assert "http or https URL" in add(organiser, url).json()["detail"]


def test_what_was_owed_when_the_server_was_killed_arrives_after_a_restart(arena, receiver):
    receiver.behaviour = lambda request: reply(b"", 503)
    arena.start().post("/api/webhooks", {"url": receiver.url})
    match = arena.play("rpsls", *PLAYERS)
    wait_for(lambda: arena.request("GET", "/api/webhooks", token=arena.token).json()[0]["last_error"])
    arena.process.kill()
    arena.process.wait()
    taken = []
    receiver.behaviour = lambda request: taken.append(json.loads(request.body)["id"]) or reply(b"")
    arena.start()
    assert wait_for(lambda: taken) == [f"match-{match['id']}"]
