import pytest

from arena.base.actors import OPERATOR
from arena.core.tournaments import operations

SHORT = {"attrition": {"soldiers": 10}, "dynamite": {"points_to_win": 10}, "rpsls": {}}


@pytest.fixture
def create(database):
    """Makes a tournament, by default a running one. A number of players means that many random house bots."""

    def create(players=4, format="round-robin", game="dynamite", *, start=True, seed=1, **plan):
        if isinstance(players, int):
            players = [f"p{number}=house:random" for number in range(1, players + 1)]
        plan = operations.Plan(format, **{"settings": SHORT.get(game, {})} | plan)
        return operations.create_tournament(OPERATOR, game, players, plan, seed=seed, at_once=start)

    return create


@pytest.fixture
def record(client):
    """A tournament as a guest reads it from the API."""
    return lambda tournament: client.get(f"/api/tournaments/{tournament.pk}").json()


@pytest.fixture
def send(organiser):
    """Calls a route below /api/tournaments as the organiser."""

    def send(path, body=None, method="post", status=200):
        response = getattr(organiser, method)(f"/api/tournaments{path}", body or {}, "application/json")
        assert response.status_code == status, response.content
        return response.json()

    return send


@pytest.fixture
def connected_bot(database):
    from arena.core.bots.models import Bot, Kind

    return lambda name, **fields: Bot.objects.create(
        **{"name": name, "game": "dynamite", "kind": Kind.SOCKET} | fields
    )
