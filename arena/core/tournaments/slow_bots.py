"""The rule that keeps one slow bot from holding up a round robin, in which it would use a whole clock on everyone."""

from collections import Counter

from arena.core.matches.lifecycle import forfeit
from arena.core.matches.models import Seat, Status
from arena.core.tournaments.models import Tournament
from games.competition.formats.round_robin import RoundRobin

MOST_CLOCKS = 2
RULE = "A bot whose clock has run out in two matches forfeits the rest."
FORFEIT_REASON = "its clock had run out in two matches"


def applies_to(tournament: Tournament) -> bool:
    return tournament.format == RoundRobin.slug


def explain(tournament: Tournament, *, over: bool) -> list[str]:
    """Afterwards the rule is stated only if it came into play."""
    return [RULE] if applies_to(tournament) and (not over or times_out_of_time(tournament.pk)) else []


def times_out_of_time(tournament_id: int) -> Counter[int]:
    """By bot id. A match that was voided to be played again no longer counts."""
    seats = Seat.unfiltered.filter(out_of_time=True, match__fixture__tournament=tournament_id)
    # Asked for by status, SQLite would begin by reading every finished match.
    return Counter(
        bot for bot, status in seats.values_list("bot", "match__status") if status == Status.FINISHED
    )


def forfeit_the_rest(tournament: Tournament) -> None:
    if applies_to(tournament) and Seat.unfiltered.filter(out_of_time=True).exists():
        for bot_id, times in times_out_of_time(tournament.pk).items():
            if times >= MOST_CLOCKS:
                forfeit(tournament.all_matches, bot_id, FORFEIT_REASON, unplayed_too=True)
