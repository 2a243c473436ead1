import pytest

pytestmark = pytest.mark.usefixtures("database")


def post(client, body):
    return client.post("/api/matches", body, content_type="application/json")


def test_a_match_record_has_the_fixed_shape(organiser, client, play):
    body = {
        "game": "attrition",
        "players": ["ada=house:all-in", "house:one-soldier"],
        "settings": {},
        "pace": None,
    }
    started = post(organiser, body).json()
    assert started["status"] == "queued" and "seed" not in started
    play()
    record = client.get(f"/api/matches/{started['id']}?rounds=true").json()
    assert (record["game"], record["status"], record["settings"]["soldiers"]) == (
        "attrition",
        "finished",
        100,
    )
    assert record["rounds"][0] == {"moves": [100, 1], "scores": [100, 99]}
    assert record["rounds_played"] == len(record["rounds"]) == 100
    assert (
        record["players"][0].items()
        >= {"name": "ada", "rank": 1, "score": 100, "faults": 0, "forfeited": False}.items()
    )
    assert "rounds" not in client.get(f"/api/matches/{started['id']}").json()


def test_lists_are_paged_newest_first(organiser, client):
    ids = [post(organiser, {"game": "rpsls", "players": ["house:random"] * 2}).json()["id"] for _ in range(3)]
    first = client.get("/api/matches?per_page=2&game=RSPLS")
    second = client.get(first["Link"].partition(">")[0][1:])
    assert [match["id"] for match in first.json() + second.json()] == ids[::-1]
    assert "Link" not in second


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "parse"),
        ("[" * 100_000, "parse"),
        ('{"game": "\\ud800", "players": []}', "parse"),
        ({"game": "dynamite"}, "players"),
        ({"game": "dynamite", "players": ["house:rock"] * 2, "setings": {}}, "setings"),
        ({"game": "dynamite", "players": ["house:rock"] * 2, "pace": 0}, "pace"),
        ({"game": "dynamite", "players": ["house:rock"] * 2, "seed": "x"}, "seed"),
        ({"game": "dynamite", "players": ["bot:" + "9" * 5000, "house:rock"]}, "no bot"),
        ({"game": "dyna\0mite", "players": ["house:rock"] * 2}, "Unknown game"),
    ],
    ids=range(9),
)
def test_a_bad_body_is_refused_with_its_cause(organiser, body, cause):
    response = post(organiser, body)
    assert 400 <= response.status_code < 500
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("path", ["/api/matches/12345", f"/api/matches/{10**30}", "/api/nothing"])
def test_what_is_missing_is_a_404_in_json(client, path):
    response = client.get(path)
    assert response.status_code == 404 and response.json()["detail"]


def test_a_url_without_a_label_is_not_shown_to_guests(organiser, client):
    started = post(organiser, {"game": "rpsls", "players": ["127.0.0.7:6001", "house:random"]}).json()
    assert "127.0.0.7" not in client.get(f"/api/matches/{started['id']}").text
