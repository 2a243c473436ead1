"""When a bot gets a new version. Changed code is one by itself, whether it is handed in or only run."""

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.core.bots.models import Bot


def advance(bot: Bot) -> None:
    """Without saving. Matches that have not begun will be played by the new version."""
    bot.version += 1
    bot.seats.filter(match__status="queued", match__rounds_played=0).update(bot_version=bot.version)


def take_code(bot: Bot, sha256: str) -> None:
    """Without saving. Changed code keeps the present version only if that has neither matches nor a hand-in."""
    used = bot.seats.filter(bot_version=bot.version), bot.hand_ins.filter(version=bot.version)
    if sha256 != bot.code_sha256 and any(rows.exists() for rows in used):
        advance(bot)
    bot.code_sha256 = sha256


def note_running_code(bot_id: int, sha256: str) -> None:
    """A kit has given the hash of its file. The first one is no change, since matches may begin before it comes."""
    with exclusive():
        bot = Bot.objects.get(pk=bot_id)
        bot.code_sha256, bot.in_editor = bot.code_sha256 or sha256, False
        take_code(bot, sha256)
        bot.save()
        feeds.changed(Topic.BOTS, Topic.BOT.of(bot_id))
