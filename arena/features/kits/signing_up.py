"""Registers a bot with an arena on another machine, once, and remembers its token."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs

import requests

from arena.base.home import private_file
from arena.play.connected.addresses import arena_url
from games.errors import Refusal

SECONDS_TO_WAIT = 10

T = TypeVar("T")


@dataclass(frozen=True)
class DistantArena:
    url: str
    door_code: str
    token: str
    """The organiser's or a bot's, or none."""
    other_ways: str
    """What its command can do about a registration that is not allowed."""

    @classmethod
    def at(cls, typed: str, door_code: str | None, token: str | None, other_ways: str) -> "DistantArena":
        """The address in a QR code carries the door code."""
        carried = parse_qs(typed.partition("?")[2]).get("door", [""])[0]
        return cls(arena_url(typed), door_code or carried, (token or "").strip(), other_ways)

    def register(self, game: str, name: str) -> tuple[str, int]:
        """The new bot's token and id."""
        body = {"name": name, "game": game, "kind": "socket"}
        return self.ask(f"register {name}", "/api/bots", lambda bot: (bot["token"], bot["id"]), body)

    def remembered_token(self, game: str, name: str) -> str:
        """The token from this bot's earlier registration in the same event, or from a new one."""
        path = self._token_file(game, name)
        # Release 0.1.0 kept only the token.
        token, *ids = path.read_text().split(" ")
        if not token or (ids and self._was_left_behind(*map(int, ids))):
            event_id = self._event("id") or 0
            token, bot_id = self.register(game, name)
            path.write_text(f"{token} {bot_id} {event_id}")
        return token

    def forget_token(self, game: str, name: str) -> None:
        self._token_file(game, name).unlink()

    def game(self) -> str:
        if game := self._event("game"):
            return str(game)
        raise Refusal("The arena shows no event to take the game from. Add --game.")

    def _event(self, key: str) -> Any:
        return self.ask("let you in", "/api/room", lambda room: room["event"] and room["event"][key])

    def _was_left_behind(self, bot_id: int, event_id: int) -> bool:
        """A bot of an earlier event would connect, and then be in no roster or tournament."""
        try:
            return event_id != (self._event("id") or 0) and bot_id not in self.ask(
                "show its roster", "/api/bots", lambda bots: [bot["id"] for bot in bots]
            )
        except Refusal:
            # The token may still do: it needs no door code, and its bot waits for an arena that is down.
            return False

    def ask(self, action: str, path: str, read: Callable[[Any], T], body: object = None) -> T:
        """A body of bytes is sent as it is, and any other as JSON. `read` gets JSON, or a download's bytes."""
        method = "POST" if body else "GET"
        content: dict[str, Any] = {"data" if isinstance(body, bytes) else "json": body}
        with requests.Session() as session:
            session.trust_env, session.verify = False, os.environ.get("SSL_CERT_FILE") or True
            session.params = {"door": self.door_code} if self.door_code else {}
            if self.token:
                session.headers["Authorization"] = f"Bearer {self.token}"
            try:
                response = session.request(
                    method, self.url + path, timeout=SECONDS_TO_WAIT, allow_redirects=False, **content
                )
                if response.ok:
                    is_a_file = "Content-Disposition" in response.headers
                    return read(response.content if is_a_file else response.json())
                why = str(response.json()["detail"])
            except (requests.JSONDecodeError, KeyError, TypeError):
                raise Refusal(f"What answers at {self.url} is not an arena. Check the port.") from None
            except requests.exceptions.SSLError:
                raise Refusal(f"{self.url} has no trusted certificate. SSL_CERT_FILE can name one.") from None
            except requests.RequestException:
                raise Refusal(f"No arena answers at {self.url}. Its address is on its front page.") from None
        if "?door=" in why:
            raise Refusal("This arena has a door code. Add --door CODE.")
        advised = response.status_code in (403, 429) and "door code" not in why
        raise Refusal(f"The arena would not {action}: {why} {self.other_ways if advised else ''}".strip())

    def _token_file(self, game: str, name: str) -> Path:
        return private_file(f"token-{hashlib.sha256(repr((self.url, game, name)).encode()).hexdigest()[:16]}")
