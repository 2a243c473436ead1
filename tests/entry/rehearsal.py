"""A short event from start to stop, to run on a system, a Python or library versions that the suite does not run on.

    python tests/entry/rehearsal.py PATH_OF_THE_ARENA_COMMAND

It needs only the standard library, and stays on 127.0.0.1.
"""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import struct
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from contextlib import ExitStack, closing
from pathlib import Path

WINDOWS = sys.platform == "win32"
SETTINGS = {"points_to_win": 20, "deadline": 60}
PAGES = ["/", "/join", "/matches", "/tournaments/1", "/projector", "/docs/first-bot", "/static/js/dom.js"]


def wait_for(condition, seconds=400):
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, f"Still not so after {seconds} s"
        time.sleep(0.1)
    return value


class Program:
    """Its streams are pipes, as Wine needs."""

    def __init__(self, *command, **environment):
        self.output = ""
        self.process = subprocess.Popen(
            command,
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.output += line

    def says(self, pattern):
        wait_for(lambda: re.search(pattern, self.output) or not self._reader.is_alive())
        found = re.search(pattern, self.output)
        assert found, self.output
        return found[1]

    def finish(self):
        """The pipe closes only when its workers have ended too."""
        self._reader.join(400)
        assert not self._reader.is_alive() and self.process.wait(60) == 0
        assert "Traceback" not in self.output
        return self.output

    def __enter__(self):
        return self

    def __exit__(self, kind, *error):
        self.process.kill()
        self.process.wait()
        if kind:
            print(f"--- {self.process.args} said:\n{self.output}")


class Site:
    def __init__(self, port, token):
        self.port, self.url, self._token = port, f"http://127.0.0.1:{port}", token
        self._opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def read(self, path, body=None):
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, body and json.dumps(body).encode(), headers)
        with self._opener.open(request, timeout=120) as response:
            return response.read()

    def ask(self, path, body=None):
        return json.loads(self.read(path, body))

    def hang_up_during(self, request):
        """As a browser does when its user taps a second link."""
        for delay in (0, 0.005, 0.02, 0.1):
            with socket.create_connection(("127.0.0.1", self.port)) as browser:
                browser.sendall(f"{request}Host: localhost\r\n\r\n".encode())
                time.sleep(delay)
                browser.setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("hh" if WINDOWS else "ii", 1, 0)
                )


def assert_clean(matches):
    assert matches and all(match["status"] == "finished" and match["rounds_played"] for match in matches), (
        matches
    )
    assert not any(
        player["faults"] or player["forfeited"] for match in matches for player in match["players"]
    )


def rehearse(command):
    def arena(*words, **environment):
        with Program(command, *words, **environment) as program:
            return program.finish()

    def step(done):
        print(f"ok: {done}", flush=True)

    with ExitStack() as running:
        serve = ["serve", "--no-browser", "--host", "127.0.0.1", "--port", "0", "--workers", "2"]
        server = running.enter_context(Program(command, *serve))
        site = Site(int(server.says(r":(\d+)/login/")), arena("token").strip())

        arena("new", "dynamite", "--name", "listens", "--output", "listens.py")
        arena("new", "dynamite", "--name", "connects", "--output", "connects.py", "--connect", site.url)
        listens = running.enter_context(Program(sys.executable, "listens.py", BIND="127.0.0.1", PORT="0"))
        connects = running.enter_context(Program(sys.executable, "connects.py"))
        url = "http://127.0.0.1:" + listens.says(r"port (\d+)")
        connects.says("(Connected)")
        [bot] = wait_for(
            lambda: [it for it in site.ask("/api/bots") if it["name"] == "connects" and it["online"]]
        )
        step("one kit listens, and one has connected")

        players = [url, bot["player"], "house:random", "house:champion"]
        site.ask("/api/tournaments", {"game": "dynamite", "players": players, "settings": SETTINGS})
        wait_for(lambda: site.ask("/api/tournaments/1")["status"] == "finished")
        played = site.ask("/api/tournaments/1")["matches"]
        assert_clean(played)
        assert len(played) == 6
        wait_for(lambda: site.ask("/api/health")["workers"] == 2)
        step("two workers have played a tournament")

        assert all(site.read(page) for page in PAGES)
        site.hang_up_during("GET /matches HTTP/1.1\r\n")
        site.hang_up_during("GET /static/fonts/arena.woff2 HTTP/1.1\r\n")
        site.hang_up_during(
            f"GET /ws/matches/{played[0]['id']} HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
        )
        step("pages are served, and browsers have hung up")

        Path("paper.py").write_text("def choose_move(mine, theirs, briefing):\n    return 'PAPER'\n")
        options = [f"--set={key}={value}" for key, value in SETTINGS.items()]
        assert_clean([json.loads(arena("match", "dynamite", url, "paper.py", *options, "--json"))])
        step("a command has played a bot that is a file")

        arena("export", "export.gz")
        assert "matches: 7" in arena("import", "export.gz", ARENA_HOME="elsewhere")
        step("the export imports")

        if WINDOWS:
            # As the key does, this reaches every program on the console.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            os.kill(0, signal.CTRL_C_EVENT)
        else:
            server.process.send_signal(signal.SIGINT)
        assert "ERROR" not in server.finish()
    with closing(sqlite3.connect(shutil.copy("home/arena.sqlite3", "alone.sqlite3"))) as alone:
        assert alone.execute("SELECT count(*) FROM matches_match WHERE status = 'finished'").fetchone() == (
            7,
        )
    step("it has stopped, and the database's main file holds every match")


def main(command):
    command = os.path.abspath(command)
    # A shell starts a background job with Ctrl-C ignored, and the server would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        os.environ |= {
            "ARENA_HOME": str(Path("home").resolve()),
            "ARENA_SCAN": "off",
            "PYTHONUNBUFFERED": "1",
        }
        rehearse(command)
        os.chdir("..")


if __name__ == "__main__":
    main(*sys.argv[1:])
