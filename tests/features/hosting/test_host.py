import pytest

from tests.features.files.samples import PAPER, before_paper, moves_of
from tests.support.connected import Program, enrol, last_fault, start_match
from tests.support.server import SCRIPTS, Arena, wait_for


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    """A running arena with a host."""
    folder = tmp_path_factory.mktemp("hosted")
    with (
        Arena(folder / "home").start() as arena,
        Program([SCRIPTS / "arena", "host", arena.url], folder, **arena.environment) as host,
    ):
        host.says("Playing the hand-ins")
        yield arena


@pytest.fixture
def ada(arena, request):
    return enrol(arena, "rps", request.node.name[:40])[0]


def hand_in(arena, bot, code):
    """Gives the result of its check."""
    url, headers = f"{arena.url}/api/bots/{bot.id}/hand-ins", {"Authorization": f"Bearer {bot.token}"}
    assert arena.http.post(f"{url}?filename=bot.py", code.encode(), headers=headers).ok

    def newest():
        return arena.http.get(url, headers=headers).json()[0]

    wait_for(lambda: newest()["passed"] is not None)
    return newest()["passed"], newest()["check_message"]


def move_of(arena, bot):
    wait_for(lambda: bot.listing()["online"])
    [move] = moves_of(arena.until_ended(start_match(arena, "rps", bot.player, "house:rock", throws=1)))
    return move


def test_the_newest_hand_in_that_passes_plays_in_the_sandbox_and_its_owner_hears_why_not(arena, ada):
    assert hand_in(arena, ada, PAPER) == (True, "It plays.")
    assert move_of(arena, ada) == "PAPER"
    passed, message = hand_in(arena, ada, f"import os\nos.listdir('{arena.home}')\n{PAPER}")
    assert not passed and "bot.py, line 2: PermissionError" in message
    assert move_of(arena, ada) == "PAPER"
    hand_in(arena, ada, PAPER.replace("PAPER", "ROCK"))
    assert move_of(arena, ada) == "ROCK"


def test_a_tournament_keeps_the_version_with_which_it_started(arena, ada):
    hand_in(arena, ada, PAPER)
    wait_for(lambda: ada.listing()["online"])
    body = {"game": "rps", "players": [ada.player, "house:rock"], "settings": {"throws": 2}, "pace": 1}
    path = f"/api/tournaments/{arena.post('/api/tournaments', body | {'options': {'repeats': 50}})['id']}"
    arena.post(f"{path}/pause")
    hand_in(arena, ada, PAPER.replace("PAPER", "ROCK"))
    assert move_of(arena, ada) == "PAPER"
    arena.post(f"{path}/cancel")
    wait_for(lambda: move_of(arena, ada) == "ROCK")


def test_an_owners_own_connection_comes_first_and_the_hand_in_returns_after_it(arena, ada):
    hand_in(arena, ada, PAPER)
    wait_for(lambda: ada.listing()["online"])
    with arena.socket("/ws/bot") as own:
        own.send(f'{{"type":"hello","version":1,"token":"{ada.token}"}}')
        assert '"welcome"' in own.recv()
        hand_in(arena, ada, PAPER.replace("PAPER", "ROCK"))
        own.send('{"type":"ping","id":"a"}')
        assert '"pong"' in own.recv()
    wait_for(lambda: move_of(arena, ada) == "ROCK")


def test_a_cap_that_a_hand_in_passes_is_its_named_fault(arena, ada):
    hand_in(
        arena, ada, before_paper("if len(mine) == 6: open('log', 'wb').truncate(550_000_000); time.sleep(30)")
    )
    wait_for(lambda: ada.listing()["online"])
    path = start_match(arena, "rps", ada.player, "house:rock", throws=7, deadline=40)
    assert last_fault(arena, path)["kind"] == "disk"


def test_a_wrong_token_is_refused(arena):
    result = arena.run("host", arena.url, "--organiser-token", "wrong")
    assert result.returncode == 2 and "`arena token`" in result.stderr
