"""A stand-in for the network between kits and the arena, which can block websockets or fall silent."""

import asyncio
import threading
from contextlib import closing, suppress
from urllib.parse import urlsplit


class Link:
    def __init__(self, arena, *, websockets=True):
        self.arena, self.websockets = urlsplit(arena.url), websockets
        self.polls = 0
        self._generation = 0
        self._loop = asyncio.new_event_loop()
        self._server = self._loop.run_until_complete(asyncio.start_server(self._carry, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def go_dead(self):
        """The open connections carry nothing more, and are never closed. New ones work."""
        self._generation += 1

    async def _carry(self, from_bot, to_bot):
        born = self._generation

        async def pump(reader, writer):
            while data := await reader.read(65536):
                self.polls += data.startswith(b"POST /poll")
                if not self.websockets and data.startswith(b"GET /ws/"):
                    to_bot.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                elif born == self._generation:
                    writer.write(data)
            if born == self._generation:
                writer.close()

        from_arena, to_arena = await asyncio.open_connection(self.arena.hostname, self.arena.port)
        # Python 3.11 prints a traceback for a handler that ends as cancelled.
        with closing(to_bot), closing(to_arena), suppress(asyncio.CancelledError):
            await asyncio.gather(pump(from_bot, to_arena), pump(from_arena, to_bot), return_exceptions=True)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        async def stop():
            self._server.close()
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop(), self._loop).result(30)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
