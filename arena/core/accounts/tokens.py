"""Issues, recognises and revokes tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.utils import timezone

from arena.core.accounts.models import Token
from arena.core.bots.models import Bot

LINK_LIFETIME = timedelta(hours=12)


def issue_organiser_token() -> str:
    return _issue(Token.Use.ORGANISER)


def issue_owner_token(bot: Bot) -> str:
    """One more token for the bot; the earlier ones stay good."""
    return _issue(Token.Use.OWNER, bot)


def issue_link_path() -> str:
    Token.objects.filter(use=Token.Use.LINK, created_at__lt=timezone.now() - LINK_LIFETIME).delete()
    return f"/login/{_issue(Token.Use.LINK)}"


def find_token(secret: str) -> Token | None:
    """An organiser's or an owner's token, with its bot."""
    tokens = Token.objects.exclude(use=Token.Use.LINK).select_related("bot")
    return tokens.filter(digest=digest(secret)).first()


def redeem_link(secret: str) -> bool:
    links = Token.objects.filter(use=Token.Use.LINK, created_at__gte=timezone.now() - LINK_LIFETIME)
    deleted, _ = links.filter(digest=digest(secret)).delete()
    return bool(deleted)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()


def _issue(use: Token.Use, bot: Bot | None = None) -> str:
    # Hexadecimal, so that a double click selects it all and no command takes it for an option.
    secret = secrets.token_hex(20)
    Token.objects.create(digest=digest(secret), use=use, bot=bot)
    return secret
