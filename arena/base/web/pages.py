"""Django's ASGI handler, changed to answer a request in one trip to a thread.

As it comes, it passes a request between the event loop and a new thread several times, and each pass waits behind the
bots' moves. These threads last, so they also keep their connection to SQLite, which reads the schema when it opens.
"""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import close_old_connections, connection, reset_queries
from django.http import HttpRequest, HttpResponseBase
from servestatic.middleware import ServeStaticMiddleware

from arena.base import limits
from arena.base.web.gate import Receive, Send


class Pages(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(limits.REQUESTS_AT_ONCE, "page")
        self._page_in_a_thread = sync_to_async(self._page, thread_sensitive=False, executor=threads)
        self._static_files = ServeStaticMiddleware(self._page_in_a_thread).files
        # Django would start a thread for these two, where they have nothing to do.
        request_started.disconnect(reset_queries)
        request_started.disconnect(close_old_connections)

    async def __call__(self, scope: Any, receive: Receive, send: Send) -> None:
        """A page has two dozen static files, and Django and a thread for each would cost more than the page."""
        if not (static_file := self._static_files.get(scope["path"])):
            return await super().__call__(scope, receive, send)
        found = static_file.get_response(scope["method"], self.request_class(scope, BytesIO()).META)
        headers = [(name.encode(), value.encode()) for name, value in found.headers if value is not None]
        with found.file or BytesIO() as file:
            await send({"type": "http.response.start", "status": found.status, "headers": headers})
            return await send({"type": "http.response.body", "body": file.read()})

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await self._page_in_a_thread(request)

    def _page(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self.get_response(request)
        finally:
            # PostgreSQL has few connections to give, and may restart.
            if connection.vendor != "sqlite":
                connection.close()
