"""Who is in a tournament: entering, seeding and withdrawing."""

from collections.abc import Iterable, Sequence

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import exclusive, find, update_rows
from arena.base.errors import Conflict, Forbidden, NotFound
from arena.base.names import listed, tell_apart
from arena.base.signals import late_entry
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.bots.players import Player, read_players
from arena.core.events.models import sides
from arena.core.tournaments.changes import Effect, changing, counted
from arena.core.tournaments.corrections import remember
from arena.core.tournaments.history import entrants_of, find_tournament, format_of, history_of, schedule_of
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Entrant, Stage, Tournament
from arena.core.tournaments.owners import owner_marks, sharing_an_owner
from arena.core.tournaments.scheduling import advance, reschedule, save, unplayed_by, unschedule
from games.errors import Refusal
from games.registry import get_game


def add_entrants(actor: Actor, tournament_id: int, typed_players: Sequence[str]) -> Tournament:
    """This also works after the start, if the format admits late entrants."""
    actor.require_organiser("add entrants to a tournament")
    if not typed_players:
        raise Refusal("Choose a bot to add, or give its URL.")
    players = read_entrants(find_tournament(tournament_id).game, typed_players, actor)
    with changing(actor, tournament_id, "add entrants to", BEFORE_START + UNDER_WAY) as tournament:
        enter(tournament, players)
        # Asked with the newcomers counted in, since they may give a Swiss tournament one more round.
        why = format_of(tournament).why_no_late_entry(history_of(schedule_of(tournament)))
        if why and tournament.status in UNDER_WAY:
            raise Conflict(why)
        advance(tournament)
    return tournament


def withdraw(actor: Actor, tournament_id: int, entrant_id: int, preview: bool = False) -> Effect:
    """With `preview` it only says what it would do."""
    with changing(actor, tournament_id, "withdraw a bot from", BEFORE_START + UNDER_WAY) as tournament:
        missing = f"There is no entrant {entrant_id} in {tournament.name}."
        entrant = find(tournament.entrants.filter(pk=entrant_id), missing)
        if entrant.withdrawal:
            return Effect(0, f"{entrant.name} is withdrawn already.")
        unplayed = unplayed_by(tournament, {entrant.number})
        if not preview:
            if tournament.status in UNDER_WAY:
                remember(tournament, unplayed, entrant)
            leave(tournament, [entrant])
    words = f"{entrant.name} plays no more, which voids {counted(len(unplayed))} not yet finished"
    return Effect(len(unplayed), f"{words}: {tournament.format_class.without_an_opponent}.")


def reseed(actor: Actor, tournament_id: int, entrant_ids: Sequence[int]) -> Tournament:
    """These entrants become the top seeds, in this order."""
    with changing(actor, tournament_id, "change the seeding of", BEFORE_START) as tournament:
        entered = list(tournament.entrants.values_list("pk", flat=True))
        if strangers := set(entrant_ids) - set(entered):
            raise NotFound(f"There is no entrant {min(strangers)} in {tournament.name}.")
        update_rows(Entrant, ["number"], enumerate(dict.fromkeys([*entrant_ids, *entered]), 1))
        save(tournament)
    return tournament


def register(actor: Actor, tournament_id: int, bot_id: int) -> Tournament:
    """An owner signs a bot up. Doing so twice changes nothing."""
    actor.require_owner(bot_id, "sign it up")
    with exclusive():
        tournament = find_tournament(tournament_id)
        entered = tournament.entrants.filter(bot__in=Bot.objects.filter(pk=bot_id))
        if entered.filter(withdrawal=0).exists():
            return tournament
        if entered.filter(retired=False).exists():
            raise Forbidden(f"The organiser withdrew this bot from {tournament.name}.")
        if not tournament.takes_sign_ups:
            raise Conflict(f"Sign-up for {tournament.name} is not open.")
        bot = policy.visible_bot(actor, bot_id)
        policy.check_sign_up(bot, tournament.event)
        enter(tournament, [Player(bot.shown_name, bot)])
    return tournament


def unregister(actor: Actor, tournament_id: int, bot_id: int) -> Tournament:
    """An owner takes a bot out again, before the start. Doing so twice changes nothing."""
    actor.require_owner(bot_id, "take it out")
    with exclusive():
        tournament = find_tournament(tournament_id)
        if tournament.status not in BEFORE_START:
            raise Conflict(f"{tournament.name} has started, so only the organiser can withdraw a bot.")
        if entered := list(tournament.entrants.filter(bot__in=Bot.objects.filter(pk=bot_id))):
            leave(tournament, entered)
    return tournament


def open_for_sign_up() -> list[Tournament]:
    live = Tournament.objects.filter(status__in=[Stage.SIGN_UP, *UNDER_WAY]).order_by("pk")
    return [tournament for tournament in live if tournament.takes_sign_ups]


def others_online(tournament: Tournament) -> list[Bot]:
    """The online bots of players that could be added to the tournament, as many as there is room for."""
    entrants = entrants_of(tournament)
    taken = {entrant.bot.key for entrant in entrants if not entrant.retired}
    online = policy.eligible(tournament.event).filter(game=tournament.game, online=True).exclude(key="")
    newcomers = [bot for bot in online.order_by("pk") if bot.key not in taken]
    return admissible(tournament, entrants, newcomers, together=True)[: limits.ENTRANTS - len(entrants)]


def admissible(
    tournament: Tournament, entrants: Sequence[Entrant], bots: Iterable[Bot], *, together: bool = False
) -> list[Bot]:
    """Those of `bots` that are not in yet, and that its rules would let in: each alone, or all `together`."""
    side_of = sides() if tournament.one_per_owner else {}

    def marks(bot: Bot) -> set[str]:
        return {bot.key or bot.player, *(owner_marks(bot, side_of) if tournament.one_per_owner else ())}

    taken = {mark for entrant in entrants if not entrant.withdrawal for mark in marks(entrant.bot)}
    found = []
    for bot in bots:
        if kind_is_admitted(tournament, bot) and not taken & marks(bot):
            found.append(bot)
            taken |= marks(bot) if together else set()
    return found


def read_entrants(game: str, typed_players: Sequence[str], actor: Actor) -> list[Player]:
    """May resolve host names, so call it outside a transaction."""
    _check_count(len(typed_players))
    return read_players(get_game(game), typed_players, actor)


def enter(tournament: Tournament, players: Sequence[Player]) -> None:
    """A bot that was withdrawn gets its own row back."""
    entrants = entrants_of(tournament)
    players = [player for player in players if not _reinstate(entrants, player)]
    _check_count(len(entrants) + len(players))
    present = {it.bot.key: it.name for it in entrants if it.bot.key and not it.withdrawal}
    names = tell_apart([it.name for it in entrants] + [player.name for player in players])[len(entrants) :]
    added = []
    for number, (player, name) in enumerate(zip(players, names, strict=True), len(entrants) + 1):
        bot = admitted_bot(tournament, player.bot)
        if bot.key in present:
            raise Conflict(f"{bot.name} is already in {tournament.name}, as {present[bot.key]}.")
        label = "" if name == bot.shown_name else name
        entrant = Entrant(tournament=tournament, bot=bot, number=number, label=label, dialect=player.dialect)
        added.append(entrant)
    check_field(tournament, entrants + added)
    Entrant.objects.bulk_create(added)
    if tournament.started_at:
        late_entry.send(Tournament, tournament=tournament, entrants=added)
    save(tournament)


def leave(tournament: Tournament, leaving: Sequence[Entrant]) -> None:
    """Before the start entrants are deleted. After it they are marked as withdrawn, and play no more."""
    if tournament.status in BEFORE_START:
        tournament.entrants.filter(pk__in=[entrant.pk for entrant in leaving]).delete()
        update_rows(Entrant, ["number"], enumerate(tournament.entrants.values_list("pk", flat=True), 1))
        save(tournament)
        return
    leaving = [entrant for entrant in leaving if not entrant.withdrawal]
    last = max(tournament.entrants.values_list("withdrawal", flat=True))
    for order, entrant in enumerate(leaving, last + 1):
        entrant.withdrawal, entrant.awaited_since = order, None
        entrant.save(update_fields=["withdrawal", "retired", "awaited_since"])
    unplayed = unplayed_by(tournament, {entrant.number for entrant in leaving})
    unschedule(tournament, unplayed, "One of its bots was withdrawn from the tournament.")
    reschedule(tournament, history_of(unplayed))


def admitted_bot(tournament: Tournament, bot: Bot | None) -> Bot:
    if bot is None:
        raise Refusal("A tournament is for bots. A person can take a seat in a single match.")
    if bot.game != tournament.game:
        raise Refusal(f"{bot.name} plays {bot.game}, not {tournament.game}.")
    if not kind_is_admitted(tournament, bot):
        raise Forbidden(
            f"{tournament.name} admits only bots that connect out, and {bot.name} listens. "
            "`arena connect` relays it unchanged."
        )
    return bot


def check_field(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    if tournament.one_per_owner and (shared := sharing_an_owner(entrants)):
        names = listed([entrant.name for entrant in shared[0]])
        raise Conflict(
            f"{tournament.name} takes one bot from each owner, and {names} share an owner or an address."
        )
    matches = format_of(tournament, entrants).size().matches
    if matches > limits.TOURNAMENT_MATCHES:
        raise Refusal(f"That makes {matches:,} matches, and the limit is {limits.TOURNAMENT_MATCHES:,}.")


def _reinstate(entrants: Sequence[Entrant], player: Player) -> bool:
    """Takes back the withdrawn entrant that is this player, if any. One house bot can enter under many names."""
    bot = player.bot
    for it in entrants:
        is_the_same = it.bot.key == bot.key if bot and bot.key else (it.bot, it.name) == (bot, player.name)
        if it.withdrawal and is_the_same:
            it.bot, it.withdrawal, it.retired = admitted_bot(it.tournament, bot), 0, False
            it.save(update_fields=["bot", "withdrawal", "retired"])
            it.undo_steps.all().delete()
            return True
    return False


def kind_is_admitted(tournament: Tournament, bot: Bot) -> bool:
    """Anyone on the network can call a bot that listens there, and so wipe its state."""
    return not (tournament.connect_out_only and bot.kind == Kind.HTTP)


def _check_count(count: int) -> None:
    if count > limits.ENTRANTS:
        raise Refusal(f"A tournament has at most {limits.ENTRANTS} entrants, not {count}.")
