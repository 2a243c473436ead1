"""Holds matches back: all in a pause, those that wait for the wall, and those of a bot that may be switched off.

Matches that are played again often find the laptops shut, and would be forfeited. So they wait until each of their
bots has been heard from once. From then on a bot answers for its own silence, as in any match.
"""

from collections.abc import Collection

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from arena.core.bots import policy
from arena.core.bots.models import Bot, Kind
from arena.core.matches.lifecycle import announce
from arena.core.matches.models import Seat, Status
from arena.core.tournaments.models import Entrant, Stage, Tournament
from games.competition.formats.elimination import tie_key


def wait_for(tournament: Tournament, numbers: Collection[int]) -> None:
    # Nothing pings the bots of a tournament that a command plays.
    if not tournament.command_lease:
        remote = tournament.entrants.filter(number__in=numbers, withdrawal=0).exclude(bot__kind=Kind.HOUSE)
        remote.update(awaited_since=timezone.now())
        update_holds(tournament)


def heard_from_again(tournament: Tournament) -> QuerySet[Entrant]:
    # A bot that listens counts as online for some seconds after it has gone, so it must answer a newer ping.
    heard = Q(bot__kind=Kind.SOCKET) | Q(bot__last_seen__gte=F("awaited_since"))
    awaited = tournament.entrants.filter(heard, awaited_since__isnull=False, bot__online=True)
    return awaited.exclude(bot__in=Bot.objects.filter(policy.BARRED))


def stop_waiting_for(tournament: Tournament, entrants: QuerySet[Entrant]) -> None:
    entrants.update(awaited_since=None)
    update_holds(tournament)


def waiting_for_the_wall(tournament: Tournament) -> dict[int, str]:
    """The key of the tie of each such match, by the match's id."""
    if not (held := set(tournament.held_ties)):
        return {}
    queued = tournament.fixtures.filter(released=False, match__status=Status.QUEUED)
    return {pk: tie_key(key) for pk, key in queued.values_list("match", "key") if tie_key(key) in held}


def update_holds(tournament: Tournament) -> None:
    matches = tournament.all_matches.open()
    matches.update(held=tournament.status == Stage.PAUSED)
    awaited = tournament.entrants.filter(awaited_since__isnull=False, withdrawal=0).values("bot")
    matches.filter(pk__in=Seat.unfiltered.filter(bot__in=awaited).values("match")).update(held=True)
    matches.filter(pk__in=waiting_for_the_wall(tournament)).update(held=True)
    announce([])
