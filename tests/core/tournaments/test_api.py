import pytest
from django.test import Client

from arena.core.accounts.tokens import issue_owner_token
from arena.core.tournaments.models import Tournament

THREE = ["house:rock", "house:random", "house:random"]


def test_a_tournament_made_by_the_api_has_the_published_record(send, play, client):
    made = send("", {"game": "rpsls", "players": THREE, "format": "round-robin", "settings": {"best_of": 3}})
    play()
    record = client.get(f"/api/tournaments/{made['id']}").json()
    assert (record["game"], record["status"], record["seconds"] > 0) == ("rpsls", "finished", True)
    assert {it["name"] for it in record["standings"]} == {"rock", "random", "random 2"}
    assert record["standings"][0].keys() >= {"name", "rank", "wins", "draws", "losses", "score"}
    assert [(match["status"], "rounds" in match) for match in record["matches"]] == [("finished", False)] * 3
    assert "matches" not in client.get(f"/api/tournaments/{made['id']}?matches=false").json()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "league"}, "Unknown format 'league'"),
        ({"format": "tables"}, "Dynamite is for two"),
        ({"players": ["house:rock"]}, "at least 2 entrants, not 1"),
        ({"players": ["house:rock"] * 501}, "at most 500 entrants"),
        ({"players": ["house:rock"] * 20, "options": {"repeats": 1000}}, "190,000 matches"),
        ({"players": ["house:rock", "human"]}, "is for bots"),
        ({"settings": {"points_to_win": 0}}, "points_to_win must be"),
        ({"options": {"series": 3}}, "Unknown setting 'series'"),
        ({"name": "x" * 81}, "at most 80 characters"),
        ({"sign_up_seconds": -1}, "sign-up must be"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_wrong_request_names_its_cause_and_leaves_nothing_behind(send, change, cause):
    assert cause in send("", {"game": "dynamite", "players": THREE} | change, status=400)["detail"]
    assert not Tournament.objects.exists()


def test_the_api_runs_a_tournament_from_draft_to_playoff(send, play, organiser):
    path = f"/{send('', {'game': 'rpsls', 'players': THREE, 'start': False})['id']}"
    assert send(path, {"format": "Swiss", "settings": {"bestOf": 3}}, "patch")["options"] == {"rounds": 0}
    assert organiser.get(f"/api/tournaments{path}/estimate?minutes=1").json()["offers"]
    newcomer = send(f"{path}/entrants", {"players": ["new=house:random"]})["standings"][-1]["entrant"]
    assert send(f"{path}/seeding", {"entrants": [newcomer]})["standings"][0]["name"] == "new"
    steps = ["sign-up", "close-sign-up", "ready-check", "start", "pause", "resume"]
    statuses = ["sign-up", "draft", "ready-check", "running", "paused", "running"]
    assert [send(f"{path}/{step}")["status"] for step in steps] == statuses
    assert send(f"{path}/entrants/{newcomer}/withdraw")["standings"][-1]["withdrawn"]
    send(path, {"pace": 1}, "patch", status=409)
    play()
    assert send(f"{path}/replay", {"since": "2000-01-01T00:00:00Z"})["voided"] >= 2
    play()
    assert send(path, {"name": "Cup"}, "patch")["name"] == "Cup"
    playoff = send(f"{path}/playoff", {"top": 2, "options": {"series": 5}})
    assert (playoff["format"], playoff["options"], len(playoff["standings"])) == (
        "single-elimination",
        {"series": 5, "third_place": 0},
        2,
    )
    send(f"/{playoff['id']}", method="delete")
    assert [it["name"] for it in organiser.get("/api/tournaments").json()] == ["Cup"]


def test_an_owner_signs_up_with_a_token_and_can_do_nothing_else(send, connected_bot):
    path = f"/api/tournaments/{send('', {'game': 'dynamite', 'sign_up_seconds': 600})['id']}"
    owner = Client(headers={"Authorization": f"Bearer {issue_owner_token(connected_bot('ada'))}"})
    assert owner.post(f"{path}/register", {}, "application/json").json()["standings"][0]["name"] == "ada"
    for action in ("start", "cancel", "clone", "playoff", "replay", "sign-up", "entrants/1/withdraw"):
        assert owner.post(f"{path}/{action}", {}, "application/json").status_code == 403
    assert owner.post(f"{path}/unregister", {}, "application/json").json()["standings"] == []


@pytest.mark.parametrize("path", ["/api/tournaments/7", "/tournaments/7", f"/tournaments/{10**30}"])
def test_a_tournament_that_does_not_exist_is_not_found(database, client, path):
    assert client.get(path).status_code == 404


def test_a_request_that_is_repeated_with_its_key_creates_nothing_more(send, play):
    body = {"game": "rpsls", "players": THREE}
    assert [send(f"?once={key}", body)["id"] for key in "aa"] == [Tournament.objects.get().pk] * 2
    play()
    first = Tournament.objects.get().pk
    for route in ("clone", "playoff"):
        assert len({send(f"/{first}/{route}?once={key}")["id"] for key in "aab"}) == 2
    assert Tournament.objects.count() == 5
