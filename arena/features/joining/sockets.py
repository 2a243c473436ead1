from django.db.models import Count, Max, Q
from django.urls import path
from django.utils.crypto import salted_hmac

from arena.base.bus.feeds import Topic
from arena.base.web.viewers import feed
from arena.core.bots.models import Bot, HandIn
from arena.core.matches.models import Match, Status
from arena.core.tournaments.entries import open_for_sign_up
from games.contract import Message

STANDING = ("online", "working", "approved", "hidden", "banned", "retired", "failed_check")
SHOWN = ("name", "version", "url", "owner", *STANDING)
# A stopped gauntlet leaves dozens of matches that were called off before their first round.
BEGUN = ~Q(status=Status.QUEUED) & ~Q(status=Status.VOID, rounds_played=0)


def page_state(bot_id: int) -> Message:
    """A hash of what the bot's page shows, so that a room of owners does not fetch their pages after every match.

    It is keyed with the arena's secret, since anyone may listen to it.
    """
    bot = Bot.objects.filter(pk=bot_id).values_list(*SHOWN).first()
    room = Bot.objects.ready().count(), [it.pk for it in open_for_sign_up()]
    state = bot, bot and (_matches(bot_id), _newest_hand_in(bot_id)), room
    return {"changed": salted_hmac(__name__, repr(state), algorithm="sha256").hexdigest()[:16]}


def _newest_hand_in(bot_id: int) -> object:
    return (
        HandIn.objects.filter(bot=bot_id)
        .order_by("version")
        .values_list("pk", "passed", "check_message")
        .last()
    )


def _matches(bot_id: int) -> list[object]:
    """Its latest, and how many are open."""
    own = Match.objects.on_record().played_by(bot_id)
    latest = own.filter(BEGUN).order_by("-pk").values_list("pk", "status").first()
    return [latest, *own.open().order_by("status").values_list("status").annotate(Count("pk"), Max("pk"))]


urlpatterns = [path("ws/bots/<int:bot_id>", feed(Topic.BOT, page_state))]
