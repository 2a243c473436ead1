"""The baseline for many viewers: daphne, and one Channels group with every viewer in it.

daphne tests.benchmarks.plain_group:application
"""

import asyncio
import json
import time

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.urls import path

settings.configure(
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["*"],
    CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}},
)
urlpatterns = [path("", lambda request: HttpResponse("x" * 10_000))]
broadcasts = []


async def broadcast():
    """An update is due every 100 ms; lag counts from when it is sent."""
    while True:
        text = json.dumps({"sent": time.time(), "board": "x" * 800})
        await get_channel_layer().group_send("viewers", {"type": "update", "text": text})
        await asyncio.sleep(0.1)


class Viewer(AsyncWebsocketConsumer):
    groups = ["viewers"]

    async def receive(self, text_data=None, bytes_data=None):
        broadcasts.append(asyncio.create_task(broadcast()))

    async def update(self, event):
        await self.send(event["text"])


application = ProtocolTypeRouter({"http": get_asgi_application(), "websocket": Viewer.as_asgi()})
