"""Real PostgreSQL and Redis servers, on loopback and in scratch folders."""

import atexit
import functools
import glob
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.waiting import wait_for

POSTGRES_PATH = os.pathsep.join(
    [*sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"]]
)


def missing_services():
    found = {"PostgreSQL": shutil.which("initdb", path=POSTGRES_PATH), "Redis": shutil.which("redis-server")}
    return " and ".join(name for name, path in found.items() if not path)


class Service:
    """Reached by a Unix socket, which also works from the network namespaces that some tests make."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="arena-service-"))

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    stop_signal = signal.SIGINT

    def __init__(self):
        super().__init__()
        self._numbers = itertools.count()
        self._bin = Path(shutil.which("initdb", path=POSTGRES_PATH)).parent
        # PostgreSQL refuses to run as root.
        self._as = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self._as:
            shutil.chown(self.folder, "nobody")
        options = ["--no-sync", "--username=arena", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        subprocess.run(
            [self._bin / "initdb", "data", *options],
            cwd=self.folder,
            check=True,
            capture_output=True,
            **self._as,
        )
        self.start()

    def start(self):
        options = ["-D", "data", "-k", self.folder, "-h", "", "-N", "300", "-c", "fsync=off"]
        self.process = subprocess.Popen(
            [self._bin / "postgres", *options], cwd=self.folder, stderr=subprocess.DEVNULL, **self._as
        )
        wait_for(self._answers)

    def url(self, name="postgres"):
        return f"postgres://arena@/{name}?host={self.folder}"

    def new_database(self, template="template1"):
        name = f"arena{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def execute(self, sql):
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(sql)

    def _answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    def __init__(self):
        super().__init__()
        self._path = str(self.folder / "redis.sock")
        self.url = f"unix://{self._path}"
        self.start()

    def start(self):
        command = ["redis-server", "--port", "0", "--unixsocket", self._path, "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self._path) == 0


@functools.cache
def shared(kind):
    """One server of a kind for the whole run."""
    service = kind()
    atexit.register(service.remove)
    return service
