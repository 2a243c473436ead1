"""Tournaments as connected bots hear of them and enter them. All of it reads or writes the database."""

from dataclasses import dataclass

from django.db.models import Max, Q

from arena.base import limits
from arena.base.actors import Actor
from arena.core.tournaments import entries
from arena.core.tournaments.models import FROZEN, OVER, Stage, Tournament
from arena.core.tournaments.records import tournament_record
from arena.play.connected import messages
from arena.play.connected.identities import Identity
from games.contract import Message
from games.errors import Refusal

STANDING_KEYS = ("name", "rank", "wins", "draws", "losses", "score")


@dataclass(frozen=True)
class Announcement:
    """A message for the bots of one game and event."""

    tournament_id: int
    game: str
    event_id: int | None
    text: str

    def concerns(self, identity: Identity) -> bool:
        return (identity.game, identity.event_id) == (self.game, self.event_id)


def invitations() -> list[Announcement]:
    return [
        _announcement(it, "tournament", game=it.game, format=it.format, settings=it.settings)
        for it in entries.open_for_sign_up()
    ]


class Finishes:
    """Finds each tournament that ends from now on, once, as soon as its results may be shown."""

    def __init__(self) -> None:
        self._newest: int = Tournament.objects.aggregate(newest=Max("pk"))["newest"] or 0
        unreported = Tournament.objects.filter(~Q(status__in=OVER) | FROZEN)
        self._awaited = set(unreported.values_list("pk", flat=True))

    def since_last_look(self) -> list[Announcement]:
        watched = Tournament.objects.filter(
            Q(pk__in=self._awaited) | Q(pk__gt=self._newest), command_lease=None
        )
        stages = {it.pk: it.shown_status for it in watched}
        ended = [pk for pk, stage in stages.items() if stage in OVER]
        found = [_standings(it) for it in Tournament.objects.filter(pk__in=ended, status=Stage.FINISHED)]
        self._newest = max([self._newest, *stages])
        self._awaited = stages.keys() - ended
        return found


def answer_request(identity: Identity, request: Message) -> str:
    """Carries out a `register` or a `withdraw`, and returns the reply."""
    number = request.get("tournament")
    try:
        if identity.bot_id is None:
            raise Refusal("Tournaments are for bots.")
        if not str(number).isdecimal():
            raise Refusal('Give the number from the announcement as "tournament".')
        limits.SIGN_UPS.spend(Actor(ip=identity.player))
        operation = entries.register if request["type"] == "register" else entries.unregister
        tournament = operation(Actor(bot_ids=frozenset([identity.bot_id])), int(str(number)), identity.bot_id)
    except Refusal as refusal:
        return messages.refusal(request["id"], "declined", str(refusal))
    done, word = ("registered", "for") if request["type"] == "register" else ("withdrawn", "from")
    words = f"{done.capitalize()} {word} {tournament.name}."
    return messages.write(done, request=request["id"], tournament=tournament.pk, message=words)


def _standings(tournament: Tournament) -> Announcement:
    rows = tournament_record(tournament, matches=False)["standings"]
    podium = ", ".join(f"{row['rank']}. {row['name']}" for row in rows[:3])
    standings = [{key: row[key] for key in STANDING_KEYS} for row in rows]
    return _announcement(
        tournament, "standings", standings=standings, message=f"{tournament.name} is over: {podium}."
    )


def _announcement(tournament: Tournament, type_: str, **keys: object) -> Announcement:
    text = messages.write(type_, tournament=tournament.pk, title=tournament.name, **keys)
    return Announcement(tournament.pk, tournament.game, tournament.event_id, text)
