"""Who a connection speaks for: a bot by its token, or whatever a page was given a signed ticket for."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from django.core.signing import BadSignature

from arena.core.accounts.models import Token
from arena.core.accounts.tokens import find_token
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Room
from arena.core.matches.models import Seat
from arena.play.connected import tickets
from arena.play.connected.messages import Dismissal, player_key

UNKNOWN = "That is no bot's token, or it was revoked. The join page gives a bot its token."


@dataclass(frozen=True)
class Identity:
    player: str
    name: str
    game: str
    bot_id: int | None = None
    token_id: int | None = None
    event_id: int | None = None
    awaits_approval: bool = False
    is_past: bool = False
    """It would have to be brought back to be on the present event's roster. Set only for its welcome."""


def identify(secret: str) -> Identity:
    """Raises `Dismissal`."""
    try:
        match tickets.read_ticket(secret):
            case "seat", match_id, number:
                return _of_seat(int(match_id), int(number))
            case "token", token_id:
                return _on_arrival(Token.objects.select_related("bot").filter(pk=token_id).first())
    except BadSignature:
        pass
    return _on_arrival(find_token(secret))


def look_again(token_ids: Collection[int]) -> dict[int, Identity | Dismissal]:
    """What each token is good for now."""
    tokens = Token.objects.select_related("bot").in_bulk(token_ids)
    return {token_id: _of_token(tokens.get(token_id)) for token_id in token_ids}


def _on_arrival(token: Token | None) -> Identity:
    if isinstance(identity := _of_token(token), Dismissal):
        raise identity
    assert token and token.bot
    return replace(identity, is_past=policy.is_past(token.bot, Room.get().event))


def _of_token(token: Token | None) -> Identity | Dismissal:
    if token is None or (bot := token.bot) is None:
        return Dismissal("token", UNKNOWN)
    if why := policy.why_barred(bot):
        return Dismissal("barred", why)
    if bot.kind != Kind.SOCKET:
        why = f"{bot.name} is set to listen for the arena. On its page, set it to connect out."
        return Dismissal("token", why)
    return Identity(
        player_key(bot.pk), bot.name, bot.game, bot.pk, token.pk, bot.event_id, policy.awaits_approval(bot)
    )


def _of_seat(match_id: int, number: int) -> Identity:
    seat = (
        Seat.objects.filter(match_id=match_id, number=number, kind=Kind.HUMAN).select_related("match").first()
    )
    if seat is None:
        raise Dismissal("token", "That seat no longer exists.")
    return Identity(player_key(None, match_id, number), seat.name, seat.match.game)
