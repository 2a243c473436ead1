"""Handing code in and reading it back. Only a bot's owner and the organiser may do either."""

import hashlib
from io import BytesIO
from itertools import groupby
from pathlib import PureWindowsPath
from zipfile import BadZipFile, ZipFile

from django.db.models import Min, QuerySet, Sum

from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import find
from arena.base.errors import Conflict
from arena.base.limits import HAND_IN_BYTES, HAND_INS, KEPT_BYTES_PER_BOT
from arena.base.names import listed, printable
from arena.core.bots import policy, versions
from arena.core.bots.models import FILENAME_LENGTH, Bot, Draft, HandIn
from arena.core.events.models import Room
from arena.core.tournaments.models import UNDER_WAY, Entrant
from arena.features.joining.operations import changing
from arena.features.submissions.submission import LANGUAGES
from games.competition.formats.ladder import Ladder
from games.errors import Refusal

CODE_ENDINGS = (*LANGUAGES, ".ipynb")
CHECK_MESSAGE_LENGTH = 4_000


def hand_in(actor: Actor, bot_id: int, filename: str, content: bytes) -> HandIn:
    """Changed code is a new version. The same code again changes nothing."""
    policy.own_bot(actor, bot_id, "hand in its code")
    HAND_INS.spend(actor)
    filename, sha256 = _read_filename(filename), hashlib.sha256(content).hexdigest()
    _check_content(filename, content)
    with changing(actor, bot_id, "hand in its code") as bot:
        Draft.objects.filter(bot=bot, content=content).delete()
        newest = hand_ins_of(bot).first()
        if newest and newest.filename == filename and newest.sha256 == sha256 == bot.code_sha256:
            return newest
        if bot.hand_ins.aggregate(kept=Sum("size", default=0))["kept"] + len(content) > KEPT_BYTES_PER_BOT:
            raise Conflict(f"The arena keeps at most {KEPT_BYTES_PER_BOT // 10**6} MB of code for one bot.")
        versions.take_code(bot, sha256)
        # The same code under another name may be in another language.
        if newest and newest.version == bot.version:
            versions.advance(bot)
        return bot.hand_ins.create(
            version=bot.version, filename=filename, content=content, size=len(content), sha256=sha256
        )


def hand_ins_of(bot: Bot) -> QuerySet[HandIn]:
    """The newest first. The caller has checked who asks."""
    return bot.hand_ins.defer("content").order_by("-version")


def get_hand_in(actor: Actor, bot_id: int, version: int) -> HandIn:
    bot = policy.own_bot(actor, bot_id, "read its code")
    return find(hand_ins_of(bot).filter(version=version), f"{bot.name} has no code for version {version}.")


def hand_ins_to_host(actor: Actor) -> list[tuple[HandIn, HandIn | None]]:
    """For each bot of the present event that may play: its newest hand-in, and the one that should be playing.

    That is the newest that has not failed its check. In a tournament, it is the one with which the bot started.
    """
    actor.require_organiser("list everybody's code")
    bots = policy.active(Room.get().event)
    entrants = Entrant.objects.filter(withdrawal=0, tournament__status__in=UNDER_WAY)
    starts = entrants.exclude(tournament__format=Ladder.slug).order_by().values_list("bot")
    started = dict(starts.annotate(Min("tournament__started_at")))
    hand_ins = HandIn.objects.filter(bot__in=bots).defer("content").prefetch_related("bot__tokens")
    pairs = []
    for bot_id, group in groupby(hand_ins.order_by("bot", "-version"), lambda each: each.bot_id):
        versions = list(group)
        usable = [each for each in versions if each.passed is not False]
        if start := started.get(bot_id):
            usable = [each for each in usable if each.created_at <= start] or usable[-1:]
        pairs.append((versions[0], usable[0] if usable else None))
    return pairs


def note_check(actor: Actor, bot_id: int, version: int, passed: bool, message: str) -> HandIn:
    actor.require_organiser("report on a hand-in")
    checked = get_hand_in(actor, bot_id, version)
    checked.passed, checked.check_message = passed, message.replace("\0", "")[:CHECK_MESSAGE_LENGTH]
    checked.save(update_fields=["passed", "check_message"])
    feeds.changed(Topic.BOT.of(bot_id))
    return checked


def _read_filename(typed: str) -> str:
    # Windows' rules take both kinds of slash for a folder.
    name = printable(PureWindowsPath(typed).name)
    if not name.lower().endswith((*CODE_ENDINGS, ".zip")):
        raise Refusal(f"Hand in a .zip, or a file that ends in one of {listed(CODE_ENDINGS, 20)}.")
    if len(name) > FILENAME_LENGTH:
        raise Refusal(f"A file's name has at most {FILENAME_LENGTH} characters; this one has {len(name)}.")
    return name


def _check_content(filename: str, content: bytes) -> None:
    if len(content) > HAND_IN_BYTES:
        raise Refusal(f"A hand-in has at most {HAND_IN_BYTES // 10**6} MB; this has {len(content):,} bytes.")
    if not content.strip():
        raise Refusal(f"{filename} is empty.")
    if filename.lower().endswith(".zip"):
        try:
            names = ZipFile(BytesIO(content)).namelist()
        except (BadZipFile, NotImplementedError, ValueError):
            raise Refusal(f"{filename} is damaged, or is not a zip. Zip the folder again.") from None
        if not any(name.lower().endswith(CODE_ENDINGS) for name in names):
            raise Refusal(f"{filename} holds no file that ends in one of {listed(CODE_ENDINGS, 20)}.")
