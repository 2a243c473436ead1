"""Signed stand-ins for a token, for a page that plays. They are good for `hello` and nothing else."""

from django.core.signing import Signer

from arena.core.bots.models import Bot
from games.errors import Refusal


def seat_ticket(match_id: int, seat: int) -> str:
    """Lets a person play that seat."""
    return Signer(salt=__name__).sign(f"seat.{match_id}.{seat}")


def bot_ticket(bot: Bot) -> str:
    """Plays as the bot until its newest token is revoked."""
    token = bot.tokens.order_by("pk").last()
    if token is None:
        raise Refusal(f"{bot.name} has no token. The organiser can issue one.")
    return Signer(salt=__name__).sign(f"token.{token.pk}")


def read_ticket(ticket: str) -> list[str]:
    """Raises `BadSignature`."""
    return Signer(salt=__name__).unsign(ticket).split(".")
