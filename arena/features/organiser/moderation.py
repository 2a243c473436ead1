"""The organiser's say over bots and matches. None of it changes who won a match."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from arena.base import bus
from arena.base.actors import Actor
from arena.base.bus.messages import Renamed
from arena.base.database import find
from arena.base.names import read_name
from arena.core.bots import policy
from arena.core.bots.models import Bot, BotQuerySet
from arena.core.events.models import Room
from arena.core.matches.lifecycle import void_matches
from arena.core.matches.models import Match
from arena.core.tournaments.corrections import play_again
from arena.core.tournaments.models import Fixture
from arena.features.organiser.models import SharedBan
from arena.features.organiser.operations import organising


def moderate(actor: Actor, bot_id: int, *, name: str | None = None, **flags: bool) -> Bot:
    """`flags` are `approved`, `hidden` and `banned`. A new or hidden name reaches the bot's past matches too."""
    with organising(actor, "approve, rename, hide or ban a bot"):
        bot = policy.own_bot(actor, bot_id, "moderate it")
        shown_before = bot.shown_name
        if name is not None:
            bot.name = read_name(name)
            policy.check_name(actor, bot)
            bot.entries.update(label="")
        for field, value in flags.items():
            setattr(bot, field, value)
        bot.save(update_fields=["name", *flags])
        if bot.shown_name != shown_before:
            bot.seats.update(name=bot.shown_name)
            transaction.on_commit(lambda: bus.to_workers(Renamed(bot.pk, bot.shown_name)))
        if "banned" in flags:
            SharedBan.objects.filter(bot=bot).delete()
        if flags.get("banned"):
            # Its tournaments withdraw it by themselves, each by its format's rule.
            casual = Match.unfiltered.open().played_by(bot.pk).filter(rated=False)
            void_matches(casual, "A bot in it was banned.")
    return bot


def awaiting_approval() -> BotQuerySet:
    return Bot.objects.filter(policy.AWAITING_APPROVAL, event=Room.get().event)


def approve_all(actor: Actor, only: Collection[int] | None = None) -> int:
    """`only` names the bots that the organiser has seen, so that one that joins just then is not approved unseen."""
    with organising(actor, "approve bots"):
        return awaiting_approval().filter(Q() if only is None else Q(pk__in=only)).update(approved=True)


def void_match(actor: Actor, match_id: int) -> int:
    """A tournament plays its match again, with whatever depended on it. Returns how many became void."""
    with organising(actor, "void a match"):
        match = Match.unfiltered.filter(pk=match_id)
        find(match, f"There is no match {match_id}.")
        if fixture := Fixture.objects.filter(match=match_id).first():
            return play_again(actor, fixture.tournament_id, [match_id]).voided
        return len(void_matches(match, "The organiser voided it."))
