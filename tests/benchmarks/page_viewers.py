"""People who watch a tournament. Each follows a page's feeds and fetches it again as static/js/live.js does."""

import asyncio
import json
import random
import re
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import chain, cycle

import requests
from websockets.asyncio.client import connect

PAGES = ["/tournaments/ID", "/matches/ID"] * 3 + ["/tournaments/ID", "/tournaments/ID", "/", "/matches"]


@contextmanager
def page_viewers(arena, count):
    """Gives the seconds that each fetch took, by page and under `all`. They begin once a match is in play."""
    seconds, stop = defaultdict(list), threading.Event()
    pages = chain(["/projector"], cycle(PAGES))
    viewers = [
        Viewer(arena, page, number, seconds) for number, page in zip(range(count), pages, strict=False)
    ]
    failures = []

    async def watch():
        while viewers and not stop.is_set() and not running_matches(arena):
            await asyncio.sleep(0.2)
        tasks = [asyncio.create_task(viewer.watch()) for viewer in viewers]
        while not stop.is_set():
            await asyncio.sleep(0.2)
        failures.extend(task.exception() for task in tasks if task.done())

    thread = threading.Thread(target=asyncio.run, args=(watch(),))
    thread.start()
    try:
        yield seconds
    finally:
        stop.set()
        thread.join()
    assert not failures, failures


def running_matches(arena):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(f"{arena.url}/api/matches?status=running", timeout=60).json()


class Viewer:
    def __init__(self, arena, page, number, seconds):
        self._port, self._page, self._seconds = arena.port, page, seconds
        self._address = f"127.0.2.{number + 1}", 0
        self._dice = random.Random(number)

    async def watch(self):
        await asyncio.sleep(self._dice.uniform(0, 5))
        if self._page == "/matches/ID":
            await self._watch_matches()
        (tournament, *_) = json.loads(await self._get("/api/tournaments"))
        path = self._page.replace("ID", str(tournament["id"]))
        feeds = set(" ".join(re.findall('data-live="([^"]*)"', await self._load(path))).split())
        stale = asyncio.Event()
        async with asyncio.TaskGroup() as group:
            for feed in feeds:
                group.create_task(self._follow(feed, stale))
            while await stale.wait():
                stale.clear()
                began = time.perf_counter()
                await self._load(path)
                await asyncio.sleep(min(0.4 + 10 * (time.perf_counter() - began), 4))

    async def _watch_matches(self):
        while True:
            running = json.loads(await self._get("/api/matches?status=running"))
            if not running:
                await asyncio.sleep(1)
                continue
            path = f"/matches/{self._dice.choice(running)['id']}"
            await self._load(path)
            async with self._socket(f"/ws{path}") as socket:
                while json.loads(await socket.recv())["status"] == "running":
                    pass

    async def _follow(self, feed, stale):
        async with self._socket(feed) as socket:
            async for frame in socket:
                if '"html":' not in frame:
                    stale.set()

    def _socket(self, path):
        url = f"ws://127.0.0.1:{self._port}{path}"
        return connect(url, proxy=None, local_addr=self._address, max_size=None, open_timeout=60)

    async def _load(self, path):
        began = time.perf_counter()
        page = await self._get(path)
        for name in (self._page, "all"):
            self._seconds[name].append(time.perf_counter() - began)
        return page

    async def _get(self, path):
        reader, writer = await asyncio.open_connection("127.0.0.1", self._port, local_addr=self._address)
        try:
            writer.write(f"GET {path} HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n".encode())
            heading, _, body = (await reader.read()).decode().partition("\r\n\r\n")
        finally:
            writer.close()
        assert heading.split()[1] == "200", f"{path}: {heading}"
        return body
