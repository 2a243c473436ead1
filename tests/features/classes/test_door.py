import pytest
from django.test import Client

from arena.base import limits
from arena.base.actors import OPERATOR
from arena.core.accounts.tokens import issue_link_path
from arena.features.classes import door
from arena.features.organiser.moderation import moderate
from arena.features.organiser.operations import announce, open_event
from tests.features.classes.conftest import call

PAGE = {"Accept": "text/html"}


@pytest.fixture(autouse=True)
def locked(database):
    open_event(OPERATOR, {"game": "dynamite", "name": "Secret seminar"})
    announce(OPERATOR, "Secret pizza")
    door.set_code(OPERATOR, "Open-Sesame 10")


def test_the_door_page_gives_nothing_away_and_the_code_is_typed_once(client):
    shut = client.get("/bots?q=ada", headers=PAGE)
    assert (shut.status_code, "Secret" in shut.text, 'name="q" value="ada"' in shut.text) == (
        403,
        False,
        True,
    )
    assert "not the door code" in client.get("/bots?door=guess", headers=PAGE).text
    assert client.get("/bots?q=ada&door=open sesame lO", headers=PAGE).url == "/bots?q=ada"
    assert "Secret pizza" in client.get("/bots").text
    assert call(client, "post", "/api/bots", name="ada", game="dynamite").status_code == 200


def test_the_code_leads_to_no_other_site(client):
    assert (
        client.get("/x", {"door": "opensesame10"}, headers=PAGE, PATH_INFO="//elsewhere.test").url
        == "/elsewhere.test"
    )


def test_a_script_gives_the_code_in_the_query_or_a_header(database):
    assert "Arena-Door" in Client().get("/api/bots").json()["detail"]
    assert Client().get("/api/bots?door=opensesame10").status_code == 200
    assert Client().get("/results/matches.csv", headers={"Arena-Door": "opensesame10"}).status_code == 200


def test_guesses_are_limited_but_a_crowd_with_the_right_code_is_not(database):
    right, tries = "/api/room?door=opensesame10", limits.WRONG_CODES.per_minute + 10
    assert {Client().get(right).status_code for _ in range(tries)} == {200}
    assert [Client().get("/api/room?door=guess").status_code for _ in range(tries)][-1] == 429
    assert {Client().get(path).status_code for path in ("/api/room?door=guess", right)} & {429}


def test_a_new_code_shuts_out_guests_but_not_the_class_the_owners_or_the_organiser(signed_in, client):
    client.get("/?door=opensesame10")
    token = call(signed_in[0], "post", "/api/bots", name="ada", game="dynamite").json()
    program, organiser = Client(headers={"Authorization": f"Bearer {token['token']}"}), Client()
    organiser.get(issue_link_path())
    code = call(organiser, "put", "/api/room/door").json()["code"]
    assert [it.get("/api/bots").status_code for it in (client, *signed_in, program, organiser)] == [
        403,
        *[200] * 4,
    ]
    assert f"/join?door={code}" in organiser.get("/projector").text
    assert code not in signed_in[0].get("/api/room").text
    call(organiser, "put", "/api/room/door", code="")
    assert client.get("/api/bots").status_code == 200


def test_the_token_of_a_banned_bot_or_of_an_earlier_event_opens_nothing(client):
    client.get("/?door=opensesame10")
    bots = [call(client, "post", "/api/bots", name=name, game="dynamite").json() for name in "ab"]
    banned, earlier = (Client(headers={"Authorization": f"Bearer {bot['token']}"}) for bot in bots)
    moderate(OPERATOR, bots[0]["id"], banned=True)
    assert [it.get("/api/bots").status_code for it in (banned, earlier)] == [403, 200]
    open_event(OPERATOR, {"game": "dynamite"})
    assert earlier.get("/api/bots").status_code == 403
