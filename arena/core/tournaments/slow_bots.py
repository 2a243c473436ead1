"""The rule that keeps one slow bot from holding up a round robin, in which it would use a whole clock on everyone."""

from collections import Counter
from collections.abc import Mapping, Sequence

from arena.core.matches.models import Match, Priority, Seat, Status
from arena.core.tournaments.models import Fixture, Tournament
from games.competition.formats.round_robin import RoundRobin
from games.referee import Referee

CLOCK_SHARES = (1, 0.5)
"""The share of the clock that a bot gets in a match, by how often its clock has run out. After these it gets none."""
RULE = (
    "Once a bot’s clock has run out, it gets half a clock in its other matches. "
    "If that runs out too, it forfeits the rest without playing."
)
FORFEIT_REASON = "its clock had run out in two matches"


def applies_to(tournament: Tournament) -> bool:
    return tournament.format == RoundRobin.slug


def explain(tournament: Tournament, *, over: bool) -> list[str]:
    """Afterwards the rule is stated only if it came into play."""
    return [RULE] if applies_to(tournament) and (not over or times_out_of_time(tournament.pk)) else []


def times_out_of_time(tournament_id: int) -> Counter[int]:
    """By bot id. A match that was voided to be played again no longer counts."""
    seats = Seat.with_sealed.filter(out_of_time=True, match__fixture__tournament=tournament_id)
    # Asked for by status, SQLite would begin by reading every finished match.
    return Counter(
        bot for bot, status in seats.values_list("bot", "match__status") if status == Status.FINISHED
    )


def cut_clocks(referee: Referee, match: Match, seats: Sequence[Seat], shares: Mapping[int, float]) -> None:
    """Call it before a match's first call, with that match's `clock_shares`."""
    cut = {seat.number: shares[seat.bot_id] for seat in seats if seat.bot_id and seat.bot_id in shares}
    for number, share in cut.items():
        referee.clocks[number] -= (1 - share) * match.settings["clock"]
        if not share:
            referee.doom(number, FORFEIT_REASON)
    if cut:
        referee.settle()


def clock_shares(matches: Sequence[Match]) -> dict[int, dict[int, float]]:
    """By match and bot, for the bots that get less than a whole clock."""
    scored = [it.pk for it in matches if it.priority == Priority.TOURNAMENT and not it.computed]
    if not scored or not Seat.with_sealed.filter(out_of_time=True).exists():
        return {}
    fixtures = Fixture.objects.filter(match__in=scored, tournament__format=RoundRobin.slug)
    tournament_of = dict(fixtures.values_list("match", "tournament"))
    shares = {
        pk: {
            bot: (*CLOCK_SHARES, 0)[min(times, len(CLOCK_SHARES))]
            for bot, times in times_out_of_time(pk).items()
        }
        for pk in set(tournament_of.values())
    }
    return {match_id: shares[pk] for match_id, pk in tournament_of.items()}
