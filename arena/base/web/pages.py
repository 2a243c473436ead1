"""Django's ASGI handler, changed to answer a request in one trip to a thread.

As it comes, it passes a request between the event loop and a new thread several times, and each pass waits behind the
bots' moves. These threads last, so they also keep their connection to SQLite, which reads the schema when it opens.
"""

from concurrent.futures import ThreadPoolExecutor

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import close_old_connections, connection, reset_queries
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from arena.base import limits


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(limits.REQUESTS_AT_ONCE, "page")
        self._file_or_page = ServeStaticMiddleware(
            sync_to_async(self._page, thread_sensitive=False, executor=threads)
        )
        # Django would start a thread for these two, where they have nothing to do.
        request_started.disconnect(reset_queries)
        request_started.disconnect(close_old_connections)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._file_or_page(request)
        return response

    def _page(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # PostgreSQL has few connections to give, and may restart.
            if connection.vendor != "sqlite":
                connection.close()
