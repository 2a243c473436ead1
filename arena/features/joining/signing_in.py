"""Becoming a bot's owner on another device: by a short code, by the token, or by a token that is issued anew."""

import re
import secrets
from datetime import timedelta

from django.utils import timezone

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import exclusive
from arena.base.errors import Forbidden
from arena.core.accounts.models import Token
from arena.core.accounts.tokens import digest, find_token, issue_owner_token
from arena.core.bots import policy
from arena.core.bots.models import Bot
from arena.features.joining.models import SignInCode
from games.errors import Refusal

CODE_SECONDS = 300
CODE_LENGTH = 6
# Without I, L and O, which are read as the digits they resemble, and U, which is taken for V.
CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
LOOKALIKES = str.maketrans("ILOU", "110V")


def issue_code(actor: Actor, bot_id: int) -> str:
    """An owner's code carries all their bots, and the organiser's just this one."""
    bot = policy.own_bot(actor, bot_id, "sign in elsewhere")
    limits.SIGN_IN_CODES.spend(actor)
    bot_ids = {bot.pk} if actor.is_organiser else actor.bot_ids
    newest = {token.bot_id: token for token in Token.objects.filter(bot__in=bot_ids).order_by("pk")}
    if not newest:
        raise Refusal(f"{bot.name} has no token yet. Issue one first.")
    code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
    now = timezone.now()
    SignInCode.objects.filter(expires_at__lt=now).delete()
    SignInCode.objects.bulk_create(
        SignInCode(digest=digest(code), token=token, expires_at=now + timedelta(seconds=CODE_SECONDS))
        for token in newest.values()
    )
    return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"


def sign_in(actor: Actor, typed: str) -> list[tuple[Bot, str]]:
    """The bots that a code or a token stands for, each with a token."""
    limits.SIGN_INS.spend(actor)
    text = re.sub(r"[\W_]", "", typed)
    if len(text) == CODE_LENGTH:
        return _redeem(text.upper().translate(LOOKALIKES))
    token = find_token(text.lower())
    if token is None or token.bot is None:
        raise Forbidden(
            f"That is neither a code, which has {CODE_LENGTH} characters, nor a bot's token. "
            "The organiser can reissue a lost token."
        )
    return [(token.bot, text.lower())]


def reissue_token(actor: Actor, bot_id: int) -> str:
    """Revokes all the bot's tokens, which signs out every browser and connection that held one."""
    with exclusive():
        bot = policy.own_bot(actor, bot_id, "replace its token")
        bot.tokens.all().delete()
        # It has an owner now, so nobody else at its address may claim it.
        Bot.objects.filter(pk=bot.pk, owner="").update(owner=f"bot:{bot.pk}")
        return issue_owner_token(bot)


def _redeem(code: str) -> list[tuple[Bot, str]]:
    with exclusive():
        rows = SignInCode.objects.filter(digest=digest(code), expires_at__gte=timezone.now())
        bots = list(Bot.objects.filter(tokens__in=rows.values("token")).order_by("pk"))
        if not bots:
            raise Forbidden("That code is wrong, used or expired. Your bot's page gives a fresh one.")
        rows.delete()
        return [(bot, issue_owner_token(bot)) for bot in bots]
