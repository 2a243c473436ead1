"""Each `Arena` here stands for a machine: it has its own data folder, and shares only PostgreSQL and Redis."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests
from websockets.exceptions import ConnectionClosed

from tests.support.connected import SocketClient, enrol
from tests.support.server import Arena, services
from tests.support.services import Postgres, Redis, missing_services, shared
from tests.support.tournaments import ScriptedBot, results, round_robin
from tests.support.waiting import wait_for

pytestmark = pytest.mark.skipif(bool(missing_services()), reason=f"{missing_services()} is not installed")

WORKERS_LEASES = (
    "from arena.core.matches.models import Lease; leases = Lease.objects.filter(holder__startswith='worker')"
)


@pytest.fixture
def redis():
    redis = Redis()
    yield redis
    redis.remove()


@pytest.fixture
def machine(tmp_path, redis):
    variables = services() | {"REDIS_URL": redis.url}
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(Arena(tmp_path / name, **variables))


def keep_playing(client, move):
    """Returns the moments at which it was in two matches."""
    current, overlaps = None, []
    with suppress(ConnectionClosed):
        while True:
            message = client.until("start", "turn", "end")
            if message["type"] == "start":
                current = message["match"]
            elif message["type"] == "turn" and message["match"] != current:
                overlaps.append(message)
            if message["type"] != "end":
                client.answer(message, move)
    return overlaps


def final_frame(viewer):
    while (frame := json.loads(viewer.recv(60)))["status"] != "finished":
        pass
    return frame


def test_a_tournament_outlives_a_killed_worker_and_a_restart_of_redis(machine, redis):
    webs = [machine(name).start("--workers", "0") for name in ("web 1", "web 2")]
    workers = [machine("worker 1").start_worker("--workers", "1")]
    doomed = wait_for(lambda: webs[0].python(f"{WORKERS_LEASES}; print(*(it.pk for it in leases))"))
    workers.append(machine("worker 2").start_worker("--workers", "1"))
    wait_for(lambda: webs[0].request("GET", "/api/health").json().get("workers") == 2)
    with ThreadPoolExecutor() as threads, ExitStack() as stack:
        listening = [stack.enter_context(ScriptedBot(number, delay=0.01)) for number in range(4)]
        connected = enrol(webs[0], "dynamite", "on web 1", "on web 2")
        clients = [
            stack.enter_context(SocketClient(web, bot.token))
            for web, bot in zip(webs, connected, strict=True)
        ]
        overlaps = list(map(threads.submit, [keep_playing] * 2, clients, ["PAPER", "SCISSORS"]))
        wait_for(lambda: all(bot.listing()["online"] for bot in connected))
        players = [bot.player for bot in (*listening, *connected)]
        expected = results(webs[0].until_ended(round_robin(webs[0], players)))

        path = round_robin(webs[1], players)
        last_match = webs[0].get(path)["matches"][-1]["id"]
        viewers = [
            stack.enter_context(web.socket(f"/ws/matches/{last_match}", max_queue=None)) for web in webs
        ]
        wait_for(lambda: sum(match["status"] == "finished" for match in webs[0].get(path)["matches"]) >= 3)
        for process in (*workers[0].workers(), psutil.Process(workers[0].process.pid)):
            process.kill()
        # In place of waiting for it to run out.
        webs[0].python(f"{WORKERS_LEASES}; leases.filter(pk={doomed}).update(expires_at='2000-01-01T00:00Z')")
        redis.stop()
        wait_for(lambda: all("Redis is out of reach" in web.output for web in webs))
        redis.start()

        tournament = webs[0].until_ended(path)
        frames = [final_frame(viewer) for viewer in viewers]
    assert results(tournament) == expected and len(tournament["matches"]) == 15
    assert not any(bot.breaches or bot.most_calls_at_once > 1 for bot in listening)
    assert [future.result() for future in overlaps] == [[], []]
    stored = next(match for match in tournament["matches"] if match["id"] == last_match)
    assert [frame["recent"][-1]["scores"] for frame in frames] == [
        [p["score"] for p in stored["players"]]
    ] * 2


def test_a_sign_in_on_one_web_process_holds_on_another(machine):
    first, second = (machine(name).start("--workers", "0") for name in ("web 1", "web 2"))
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(first.login_link())
        assert browser.get(f"{second.url}/admin/", allow_redirects=False).status_code == 200
    assert first.request("GET", "/api/health").status_code == 503


def test_the_arena_goes_on_after_postgresql_drops_its_connections(machine):
    arena = machine("web").start()
    arena.play("rpsls", "house:random", "house:random")
    name = arena.environment["DATABASE_URL"].partition("?")[0].rpartition("/")[2]
    shared(Postgres).execute(
        f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    assert arena.play("rpsls", "house:random", "house:random")["status"] == "finished"


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"DATABASE_URL": "mysql://localhost/arena"}, "postgres://"),
        ({"DATABASE_URL": "postgres://arena:hunter2@/arena?host=/nowhere"}, "database cannot be used"),
        ({"DATABASE_URL": "", "REDIS_URL": "unix://:hunter2@/nowhere"}, "REDIS_URL"),
        ({"DATABASE_URL": "", "REDIS_URL": "localhost"}, "REDIS_URL"),
    ],
)
def test_a_wrong_service_url_is_named_without_its_password(tmp_path, variables, cause):
    (tmp_path / "home").mkdir()
    result = Arena(tmp_path / "home", **variables).run(
        "serve", "--no-browser", "--host", "127.0.0.1", "--port", 0
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1), result.stderr
    assert cause in result.stderr and "hunter2" not in result.stderr
