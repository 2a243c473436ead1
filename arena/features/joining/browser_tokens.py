"""The tokens that a request holds. A `Token` row has only the hash, so a browser's own stay in its session."""

from arena.base.web.request import Request
from arena.core.accounts.middleware import keep_token
from arena.core.accounts.tokens import find_token
from arena.core.bots.models import Bot


def is_from_a_page(request: Request) -> bool:
    """Browsers name the origin of every write, and only they are given a session."""
    in_a_browser = "Origin" in request.headers or bool(request.session.session_key)
    return in_a_browser and "Authorization" not in request.headers


def remember(request: Request, bot: Bot, secret: str) -> None:
    if is_from_a_page(request):
        keep_token(request, secret)
        request.session[_slot(bot)] = secret


def forget(request: Request) -> None:
    for key in [key for key in request.session.keys() if key.startswith("token")]:  # noqa: SIM118
        del request.session[key]


def held_token(request: Request, bot: Bot) -> str:
    """Nothing if it holds none that is still good, as when the organiser looks at somebody's bot."""
    bearer = request.headers.get("Authorization", "").strip().partition(" ")[2].strip()
    secret: str = bearer or request.session.get(_slot(bot), "")
    token = find_token(secret)
    return secret if token and token.bot_id == bot.pk else ""


def _slot(bot: Bot) -> str:
    return f"token of {bot.pk}"
