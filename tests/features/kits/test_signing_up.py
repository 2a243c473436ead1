"""What `arena new --connect` and `arena connect` ask of an arena, with its replies made in this process."""

import pytest
import requests
from django.test import Client

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.features.classes import door, students
from arena.features.kits import signing_up
from arena.features.kits.signing_up import DistantArena
from arena.features.organiser.operations import open_event
from games.errors import Refusal


@pytest.fixture
def distant(database, monkeypatch, tmp_path):
    def send(session, request, **_):
        reply = Client().generic(request.method, request.path_url, request.body or "", "application/json")
        response = requests.Response()
        response.status_code, response._content = reply.status_code, reply.content
        return response

    def private_file(name):
        (tmp_path / name).touch()
        return tmp_path / name

    monkeypatch.setattr(requests.Session, "send", send)
    monkeypatch.setattr(signing_up, "private_file", private_file)
    open_event(OPERATOR, {"game": "rps"})
    return lambda address="localhost", code=None: DistantArena.at(address, code, None, "Give --token.")


def test_the_door_code_is_asked_for_and_may_come_with_the_address(distant):
    door.set_code(OPERATOR, "sésame 42")
    with pytest.raises(Refusal, match="Add --door CODE"):
        distant().game()
    with pytest.raises(Refusal, match=r"not the door code.*organiser\.$"):
        distant(code="barley").register("rps", "ada")
    assert distant(code="Sésame-42").register("rps", "ada")[0]
    assert distant("http://localhost:3100/join?door=s%C3%A9same+42").game() == "rps"


def test_a_guest_in_a_class_is_told_another_way(distant):
    students.load(OPERATOR, "Ada", preview=False)
    with pytest.raises(Refusal, match=r"for a class.*Give --token"):
        distant().register("rps", "ada")


def test_a_token_is_remembered_until_its_bot_is_left_in_an_earlier_event(distant):
    first = distant().remembered_token("rps", "ada")
    assert distant().remembered_token("rps", "ada") == first
    event = open_event(OPERATOR, {"game": "rps"})
    second = distant().remembered_token("rps", "ada")
    assert second != first and Bot.objects.filter(event=event, name="ada").exists()
    Bot.objects.filter(event=event).update(event=open_event(OPERATOR, {"game": "rps"}))
    assert distant().remembered_token("rps", "ada") == second


def test_a_certificate_that_is_not_trusted_is_named_with_its_cure(monkeypatch, tmp_path):
    def send(session, request, verify, **_):
        trusted.append(verify)
        raise requests.exceptions.SSLError

    trusted = []
    monkeypatch.setattr(requests.Session, "send", send)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours.pem"))
    with pytest.raises(Refusal, match=r"no trusted certificate.*SSL_CERT_FILE"):
        DistantArena.at("https://localhost", None, None, "").game()
    assert trusted == [str(tmp_path / "ours.pem")]
