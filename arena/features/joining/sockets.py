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
    if not (bot := Bot.objects.filter(pk=bot_id).values_list(*SHOWN).first()):
        return {"changed": ""}
    hand_ins = (
        HandIn.objects.filter(bot=bot_id).order_by("version").values_list("pk", "passed", "check_message")
    )
    matches = Match.objects.on_record().played_by(bot_id)
    latest = matches.filter(BEGUN).order_by("-pk").values_list("pk", "status").first()
    still_open = matches.open().order_by("status").values_list("status").annotate(Count("pk"), Max("pk"))
    room = Bot.objects.ready().count(), [it.pk for it in open_for_sign_up()]
    state = bot, hand_ins.last(), latest, list(still_open), room
    return {"changed": salted_hmac(__name__, repr(state), algorithm="sha256").hexdigest()[:16]}


urlpatterns = [path("ws/bots/<int:bot_id>", feed(Topic.BOT, page_state))]
