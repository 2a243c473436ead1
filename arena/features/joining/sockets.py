from django.urls import path
from django.utils.crypto import salted_hmac

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.bots.models import Bot
from arena.core.matches.models import Match, Status
from arena.core.tournaments.entries import open_for_sign_up
from games.contract import Message

SHOWN = ("name", "version", "online", "working", "approved", "hidden", "banned", "retired", "url", "owner")


def _load(bot_id: int) -> Message:
    """Changes only when the bot's page would, so that a room of owners does not refetch theirs at every match.

    It is a keyed hash, since anyone may listen.
    """
    bot = Bot.objects.filter(pk=bot_id).values_list(*SHOWN).first()
    latest = bot and _latest_match(bot_id)
    state = bot, latest, Bot.objects.ready().count(), [tournament.pk for tournament in open_for_sign_up()]
    return {"changed": salted_hmac(__name__, repr(state), algorithm="sha256").hexdigest()[:16]}


def _latest_match(bot_id: int) -> tuple[int, str] | None:
    played = Match.objects.on_record().played_by(bot_id).exclude(status=Status.QUEUED)
    return played.order_by("-pk").values_list("pk", "status").first()


urlpatterns = [path("ws/bots/<int:bot_id>", feed(Topic.BOT, _load))]
