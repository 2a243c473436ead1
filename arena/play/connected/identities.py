"""Who a connection speaks for: a bot by its token, or whatever a page was given a signed ticket for."""

from collections.abc import Collection
from dataclasses import dataclass

from django.core.signing import BadSignature

from arena.core.accounts.models import Token
from arena.core.accounts.tokens import find_token
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.events.models import Event, Room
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
    """It would have to be brought back to be on the present event's roster."""


def identify(secret: str) -> Identity:
    """Raises `Dismissal`."""
    event = Room.get().event
    try:
        match tickets.read_ticket(secret):
            case "seat", match_id, number:
                return _of_seat(int(match_id), int(number))
            case "token", token_id:
                return _of_token(Token.objects.select_related("bot").filter(pk=token_id).first(), event)
    except BadSignature:
        pass
    return _of_token(find_token(secret), event)


def look_again(token_ids: Collection[int]) -> dict[int, Identity | Dismissal]:
    """What each token is good for now."""
    tokens, event = Token.objects.select_related("bot__event").in_bulk(token_ids), Room.get().event
    found: dict[int, Identity | Dismissal] = {}
    for token_id in token_ids:
        try:
            found[token_id] = _of_token(tokens.get(token_id), event)
        except Dismissal as dismissal:
            found[token_id] = dismissal
    return found


def _of_token(token: Token | None, event: Event | None) -> Identity:
    if token is None or (bot := token.bot) is None:
        raise Dismissal("token", UNKNOWN)
    if why := policy.why_barred(bot):
        raise Dismissal("token", why)
    if bot.kind != Kind.SOCKET:
        raise Dismissal(
            "token", f"{bot.name} is set to listen for the arena. On its page, set it to connect out."
        )
    standing = not bot.approved, policy.is_past(bot, event)
    return Identity(player_key(bot.pk), bot.name, bot.game, bot.pk, token.pk, bot.event_id, *standing)


def _of_seat(match_id: int, number: int) -> Identity:
    seat = (
        Seat.objects.filter(match_id=match_id, number=number, kind=Kind.HUMAN).select_related("match").first()
    )
    if seat is None:
        raise Dismissal("token", "That seat no longer exists.")
    return Identity(player_key(None, match_id, number), seat.name, seat.match.game)
