"""Who is in a tournament: entering, seeding and withdrawing."""

from collections.abc import Sequence

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import exclusive, find, update_rows
from arena.base.errors import Conflict, Forbidden, NotFound
from arena.base.names import tell_apart
from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.bots.players import Player, read_players
from arena.core.tournaments.changes import changing
from arena.core.tournaments.history import entrants_of, find_tournament, format_of, read_schedule
from arena.core.tournaments.models import BEFORE_START, UNDER_WAY, Entrant, Stage, Tournament
from arena.core.tournaments.playing_again import reschedule
from arena.core.tournaments.scheduling import advance, save
from games.contract import Game
from games.errors import Refusal
from games.registry import get_game


def add_entrants(actor: Actor, tournament_id: int, typed_players: Sequence[str]) -> Tournament:
    """This also works after the start, if the format admits late entrants."""
    actor.require_organiser("add entrants to a tournament")
    if not typed_players:
        raise Refusal("Choose a bot to add, or give its URL.")
    players = read_entrants(get_game(find_tournament(tournament_id).game), typed_players, actor)
    with changing(actor, tournament_id, "add entrants to", BEFORE_START + UNDER_WAY) as tournament:
        if tournament.status in UNDER_WAY and not tournament.format_class.admits_latecomers:
            raise Conflict("The bracket is drawn, so nobody can join this knockout any more.")
        enter(tournament, players)
        advance(tournament)
    return tournament


def withdraw(actor: Actor, tournament_id: int, entrant_id: int) -> Tournament:
    with changing(actor, tournament_id, "withdraw a bot from", BEFORE_START + UNDER_WAY) as tournament:
        entrant = find(
            tournament.entrants.filter(pk=entrant_id),
            f"There is no entrant {entrant_id} in {tournament.name}.",
        )
        leave(tournament, [entrant])
    return tournament


def reseed(actor: Actor, tournament_id: int, entrant_ids: Sequence[int]) -> Tournament:
    """These entrants become the top seeds, in this order."""
    with changing(actor, tournament_id, "change the seeding of", BEFORE_START) as tournament:
        entered = list(tournament.entrants.values_list("pk", flat=True))
        if strangers := set(entrant_ids) - set(entered):
            raise NotFound(f"There is no entrant {min(strangers)} in {tournament.name}.")
        _renumber(list(dict.fromkeys([*entrant_ids, *entered])))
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
        if entered.exists():
            raise Forbidden(f"The organiser withdrew this bot from {tournament.name}.")
        if not takes_sign_ups(tournament):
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


def takes_sign_ups(tournament: Tournament) -> bool:
    """A ladder takes sign-ups for as long as it runs."""
    open_ended = tournament.format_class.is_practice and tournament.status in UNDER_WAY
    return tournament.status == Stage.SIGN_UP or open_ended


def open_for_sign_up() -> list[Tournament]:
    live = Tournament.objects.filter(status__in=[Stage.SIGN_UP, *UNDER_WAY]).order_by("pk")
    return [tournament for tournament in live if takes_sign_ups(tournament)]


def others_online(tournament: Tournament) -> list[Bot]:
    """The online bots of players that could be added to the tournament, as many as there is room for."""
    entrants = entrants_of(tournament)
    taken = {entrant.bot.key for entrant in entrants}
    online = policy.roster(tournament.event).filter(game=tournament.game, online=True).exclude(key="")
    by_key = {bot.key: bot for bot in online.order_by("pk") if _kind_is_admitted(tournament, bot)}
    return [bot for key, bot in by_key.items() if key not in taken][: limits.ENTRANTS - len(entrants)]


def read_entrants(game: Game, typed_players: Sequence[str], actor: Actor) -> list[Player]:
    """May resolve host names, so call it outside a transaction."""
    _check_count(len(typed_players))
    return read_players(game, typed_players, actor)


def enter(tournament: Tournament, players: Sequence[Player]) -> None:
    entrants = entrants_of(tournament)
    _check_count(len(entrants) + len(players))
    present = {it.bot.key: it.name for it in entrants if it.bot.key and not it.withdrawal}
    names = tell_apart([it.name for it in entrants] + [player.name for player in players])[len(entrants) :]
    added = []
    for number, (player, name) in enumerate(zip(players, names, strict=True), len(entrants) + 1):
        bot = admitted_bot(tournament, player.bot)
        if bot.key in present:
            raise Conflict(f"{bot.name} is already in {tournament.name}, as {present[bot.key]}.")
        label = "" if name == bot.shown_name else name
        added.append(
            Entrant(tournament=tournament, bot=bot, number=number, label=label, dialect=player.dialect)
        )
    check_size(tournament, entrants + added)
    Entrant.objects.bulk_create(added)
    save(tournament)


def leave(tournament: Tournament, leaving: Sequence[Entrant]) -> None:
    """Before the start entrants are deleted. After it they are marked as withdrawn, and play no more."""
    if tournament.status in BEFORE_START:
        tournament.entrants.filter(pk__in=[entrant.pk for entrant in leaving]).delete()
        _renumber(list(tournament.entrants.values_list("pk", flat=True)))
        save(tournament)
        return
    leaving = [entrant for entrant in leaving if not entrant.withdrawal]
    for order, entrant in enumerate(leaving, tournament.entrants.filter(withdrawal__gt=0).count() + 1):
        tournament.entrants.filter(pk=entrant.pk).update(withdrawal=order)
    numbers = {entrant.number for entrant in leaving}
    schedule = read_schedule(tournament.fixtures.all())
    unplayed = {
        it.fixture.key for it in schedule if it.fixture.is_open and numbers.intersection(it.fixture.entrants)
    }
    reschedule(tournament, schedule, unplayed, set(), "One of its bots was withdrawn from the tournament.")


def admitted_bot(tournament: Tournament, bot: Bot | None) -> Bot:
    if bot is None:
        raise Refusal("A tournament is for bots. A person can take a seat in a single match.")
    if bot.game != tournament.game:
        raise Refusal(f"{bot.name} plays {bot.game}, not {tournament.game}.")
    if not _kind_is_admitted(tournament, bot):
        raise Forbidden(
            f"{tournament.name} admits only bots that connect out, and {bot.name} listens. "
            "`arena connect` relays it unchanged."
        )
    return bot


def check_size(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    matches = format_of(tournament, entrants).size().matches
    if matches > limits.TOURNAMENT_MATCHES:
        raise Refusal(
            f"That makes {matches:,} matches, and a tournament has at most {limits.TOURNAMENT_MATCHES:,}."
        )


def _kind_is_admitted(tournament: Tournament, bot: Bot) -> bool:
    """Anyone on the network can call a bot that listens there, and so wipe its state."""
    return not (tournament.connect_out_only and bot.kind == Kind.HTTP)


def _check_count(count: int) -> None:
    if count > limits.ENTRANTS:
        raise Refusal(f"A tournament has at most {limits.ENTRANTS} entrants, not {count}.")


def _renumber(entrant_ids: Sequence[int]) -> None:
    update_rows(Entrant, ["number"], enumerate(entrant_ids, 1))
