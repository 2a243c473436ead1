"""Which entrants belong to one person or team, who could have the others lose to the best of them."""

from collections.abc import Iterable, Mapping

from arena.base.actors import STUDENT
from arena.base.addresses import THIS_MACHINE, server_of
from arena.core.bots.models import Bot, Kind
from arena.core.events.models import sides
from arena.core.tournaments.models import Entrant


def owner_marks(bot: Bot, side_of: Mapping[str, str]) -> set[str]:
    """The browser and the address that registered it, and the machine it listens on. House bots have none."""
    if bot.owner.startswith(STUDENT):
        # Students are known by name, and a whole class may share an address.
        return {side_of.get(bot.owner, bot.owner)}
    host = server_of(bot.key).rpartition(":")[0] if bot.kind == Kind.HTTP else ""
    return {mark for mark in (bot.owner, bot.owner_ip, host) if mark and not mark.startswith(THIS_MACHINE)}


def sharing_an_owner(entrants: Iterable[Entrant]) -> list[list[Entrant]]:
    """Each group of two or more that have a mark in common, among those that take part."""
    groups: list[tuple[set[str], list[Entrant]]] = []
    side_of = sides()
    for entrant in entrants:
        if not entrant.withdrawal and (marks := owner_marks(entrant.bot, side_of)):
            joined = [group for group in groups if group[0] & marks]
            groups = [group for group in groups if not group[0] & marks]
            members = [member for _, earlier in joined for member in earlier]
            groups.append((marks.union(*(earlier for earlier, _ in joined)), [*members, entrant]))
    return [members for _, members in groups if len(members) > 1]
