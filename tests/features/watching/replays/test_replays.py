import gzip
import json

import pytest

from arena.base.actors import OPERATOR
from arena.core.accounts.tokens import issue_owner_token
from arena.core.matches.models import Seat
from arena.core.matches.operations import start_match
from arena.features.watching.replays import frames as replay_frames
from games.registry import all_games
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.roster import enlist


@pytest.fixture
def played(play):
    def played(game, *players, **settings):
        match = start_match(OPERATOR, game, players, settings, seed=1)
        play()
        return f"/api/matches/{match.pk}"

    return played


@pytest.mark.parametrize("game", all_games())
def test_the_stretches_hold_every_round_of_the_record(client, played, monkeypatch, game):
    monkeypatch.setattr(replay_frames, "MOVES_PER_STRETCH", 100)
    match = played(game, "house:random", "house:random")
    rounds = client.get(match, {"rounds": True}).json()["rounds"]
    overview = client.get(f"{match}/replay").json()
    last = len(rounds) // overview["stretch_length"]

    for index in range(last + 1):
        frames = client.get(f"{match}/replay/{index}").json()
        wanted = range(max(0, 50 * index - 11), min(50 * index + 50, len(rounds) + 1))
        assert [frame["round"] for frame in frames] == list(wanted)
        for frame in frames[not index :]:
            assert {"moves": frame["moves"], "scores": frame["scores"]} == rounds[frame["round"] - 1]
    assert client.get(f"{match}/replay/{last + 1}").status_code == 404
    assert [overview["samples"][end]["round"] for end in (0, -1)] == [0, len(rounds)]


def test_the_moments_are_those_that_mattered(client, played):
    with SocketBot(plays("dynamite", ["ROCK", "ROCK", "DYNAMITE", "nonsense", "PAPER"])) as bot:
        match = played("dynamite", f"{{0}}={bot.url}", "house:rock", points_to_win=4, dynamite_count=1)

    moments = client.get(f"{match}/replay").json()["moments"]

    assert [(moment["round"], moment["caption"]) for moment in moments] == [
        (3, "{0} throws its last dynamite"),
        (3, "{0} takes the lead"),
        (3, "{0} takes a pot of 3"),
        (4, "{0} faults: no-move"),
    ]


def test_a_name_that_was_taken_back_leaves_the_moments(client, played):
    match = played("rpsls", "rude=house:random", "rude too=house:random")
    assert "rude" in client.get(f"{match}/replay").text

    Seat.objects.update(name="Hidden bot")

    assert "rude" not in client.get(f"{match}/replay").text


def test_a_match_forfeited_at_the_start_has_a_replay_that_says_so(client, played):
    match = played("dynamite", f"down={unused_url()}", "house:rock")

    overview = client.get(f"{match}/replay").json()

    assert overview["rounds"] == 0
    assert [moment["caption"] for moment in overview["moments"]] == [
        "down faults: no-connection",
        "down forfeits",
    ]


def test_thinning_the_response_times_hides_no_spike():
    milliseconds = [(1, 2)] * 7 + [(900, 2)] + [(1, 2)] * 2

    assert replay_frames._slowest(milliseconds, [0, 5, 10]) == [
        {"round": 5, "slowest": [1, 2]},
        {"round": 10, "slowest": [900, 2]},
    ]


def test_a_replay_is_sent_compressed_to_those_who_ask(client, played):
    match = played("rpsls", "house:random", "house:random")

    packed = client.get(f"{match}/replay", headers={"Accept-Encoding": "gzip, br"})

    assert json.loads(gzip.decompress(packed.content)) == client.get(f"{match}/replay").json()


def test_what_a_bot_answered_is_for_its_owner_and_the_organiser_alone(client, organiser, played):
    with (
        SocketBot(plays("rpsls", "<ada-secret>")) as first,
        SocketBot(plays("rpsls", "bob-secret")) as second,
    ):
        ada, bob = enlist("ada", first.url, "rpsls"), enlist("bob", second.url, "rpsls")
        match = played("rpsls", ada.player, bob.player)
    as_ada = {"Authorization": f"Bearer {issue_owner_token(ada)}"}

    def secrets(response):
        assert "no-move" in response.text
        assert "<ada" not in response.text or "json" in response["Content-Type"]
        return [name for name in ("ada", "bob") if f"{name}-secret" in response.text]

    for path in (f"{match}/faults", f"{match.removeprefix('/api')}/faults"):
        assert secrets(client.get(path)) == []
        assert secrets(client.get(path, headers=as_ada)) == ["ada"]
        assert secrets(organiser.get(path)) == ["ada", "bob"]
    assert secrets(organiser.get(f"{match}/replay")) == []
