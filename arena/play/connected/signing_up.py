"""Registers a bot with an arena on another machine, once, and remembers its token."""

import hashlib

import requests

from arena.base.home import private_file
from games.errors import Refusal

SECONDS_TO_WAIT = 10


def remembered_token(arena: str, game: str, name: str, organiser_token: str = "") -> str:
    """The token from an earlier registration of this bot there, or from a new one."""
    path = private_file(_file_name(arena, game, name))
    if not path.read_text():
        path.write_text(register(arena, game, name, organiser_token))
    return path.read_text()


def forget_token(arena: str, game: str, name: str) -> None:
    private_file(_file_name(arena, game, name)).unlink()


def register(arena: str, game: str, name: str, organiser_token: str = "") -> str:
    with requests.Session() as session:
        session.trust_env = False
        if organiser_token:
            session.headers["Authorization"] = f"Bearer {organiser_token}"
        try:
            body = {"name": name, "game": game, "kind": "socket"}
            response = session.post(
                f"{arena}/api/bots", json=body, timeout=SECONDS_TO_WAIT, allow_redirects=False
            )
            record = response.json()
            if not response.ok:
                raise Refusal(f"The arena would not register {name}: {record['detail']}")
            return str(record["token"])
        except (requests.JSONDecodeError, KeyError, TypeError):
            raise Refusal(f"What answers at {arena} is not an arena. Check the port.") from None
        except requests.RequestException:
            raise Refusal(f"No arena answers at {arena}. Its address is on its front page.") from None


def _file_name(*parts: str) -> str:
    return f"token-{hashlib.sha256(repr(parts).encode()).hexdigest()[:16]}"
