"""A real arena: its own data folder, its commands, and `arena serve` on loopback."""

import contextlib
import functools
import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import psutil
import requests
from websockets.sync.client import connect

from tests.support import processes
from tests.support.processes import SCRIPTS
from tests.support.services import Postgres, Redis, shared
from tests.support.template import environment_for, new_postgres_database, postgres_template, sqlite_template
from tests.support.waiting import wait_for

_services_of = {}


def services():
    """The variables of a new arena on PostgreSQL and Redis."""
    return {"DATABASE_URL": shared(Postgres).url(new_postgres_database()), "REDIS_URL": shared(Redis).url}


class Arena:
    def __init__(self, home, *, fork=True, **environment):
        """Pass `DATABASE_URL=""` for SQLite even when the suite runs on PostgreSQL.

        With `fork=False` each command is a new process, as a user's is: see `processes.py`.
        """
        self.home, self.fork = Path(home), fork
        if os.environ.get("ARENA_TEST_SERVICES") and "DATABASE_URL" not in environment:
            environment |= _services_of.get(self.home) or _services_of.setdefault(self.home, services())
        if not self.home.exists():
            self.home.mkdir(0o700, parents=True)
            if environment.get("DATABASE_URL"):
                _, self.token = postgres_template()
            else:
                template, self.token = sqlite_template()
                shutil.copy(template, self.home)
        self.environment = environment_for(home, **environment)
        self.process = None
        self.port = 0
        self.http = requests.Session()
        self.http.trust_env = False
        self._log = self.home / f"server-{id(self)}.log"

    def run(self, *words, program="arena", timeout=120):
        if words[:1] == ("import",):
            # An import replaces the tokens.
            vars(self).pop("token", None)
        return processes.run([SCRIPTS / program, *words], self.environment, timeout, fork=self.fork)

    def run_json(self, *words):
        result = self.run(*words, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def python(self, script, timeout=120):
        """Runs code on this arena's data, and returns what it prints."""
        command = [sys.executable, "-c", f"from arena.entry.boot import boot; boot()\n{script}"]
        result = processes.run(command, self.environment, timeout, fork=self.fork)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def start(self, *options, host="127.0.0.1"):
        """Serves on a free port, and on the same one after a restart."""
        self._launch(["serve", "--no-browser", "--host", host, "--port", self.port, *options], "/login/")
        self.port = int(re.search(r":(\d+)/login/", self.output)[1])
        self.url = f"http://{'127.0.0.1' if host in ('', '0.0.0.0') else host}:{self.port}"
        return self

    def start_worker(self, *options):
        self._launch(["worker", *options], "Playing matches")
        return self

    def _launch(self, words, sign_of_life):
        # The same number on every machine.
        command = [SCRIPTS / "arena", *words, *([] if "--workers" in words else ["--workers", 2])]
        with self._log.open("w") as log:
            self.process = processes.start(command, self.environment, log, log, fork=self.fork)
        wait_for(lambda: sign_of_life in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
            try:
                self.process.wait(20)
            finally:
                self.process.kill()
        self.http.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def output(self):
        return self._log.read_text()

    def workers(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                found += [child] * bool(re.search("--multiprocessing-fork|fork_server", str(child.cmdline())))
        return found

    @functools.cached_property
    def token(self):
        return self.run("token").stdout.strip()

    def login_link(self):
        return self.url + re.search(r"/login/\w+", self.run("login").stdout)[0]

    def request(self, method, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.http.request(method, self.url + path, json=body, headers=headers, timeout=60)

    def get(self, path):
        """The JSON that a guest reads there."""
        return _json(self.request("GET", path))

    def post(self, path, body=None):
        """Writes as the organiser."""
        return _json(self.request("POST", path, body, self.token))

    def until_ended(self, path, seconds=120):
        """The record of a match or tournament, once it is finished or void."""
        return wait_for(
            lambda: (record := self.get(path))["status"] in ("finished", "void") and record, seconds
        )

    def play(self, game, *players, pace=None, **settings):
        match = self.post(
            "/api/matches", {"game": game, "players": players, "settings": settings, "pace": pace}
        )
        return self.until_ended(f"/api/matches/{match['id']}")

    def socket(self, path, **options):
        return connect(self.url.replace("http", "ws", 1) + path, proxy=None, open_timeout=30, **options)


def _json(response):
    assert response.ok, f"{response.status_code} {response.text[:500]}"
    return response.json()
