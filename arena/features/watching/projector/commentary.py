"""The line under the stage. Each says only what is known by the round or scene that it belongs to."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal

from arena.base.records import Record
from arena.core.matches.models import Match, Status
from arena.core.matches.rebuilding import RulesChanged, rebuilt
from arena.features.watching.tournaments.diagrams import DECISIONS, TournamentView
from games.competition.formats.elimination import DoubleElimination, Elimination, Tie
from games.competition.formats.standings import shown
from games.registry import get_game

LONGEST_LIVE_MATCH = 10_000
"""In rounds. A live match is rebuilt for each line, which beyond this would slow the wall."""
MOST_LINES_PER_KIND = 6
COMEBACK_SHARE = 0.05
"""A deficit counts once it is this share of the leader's score, and at least 2."""
EARLY_SHARE = 0.2
"""In this first share of a match, any deficit is small beside what is still to come."""
WHISKER_SHARE = 0.02


class Line(Record):
    """`round` is that of the match from which it may be said."""

    text: str
    round: int


def match_lines(match: Match) -> list[Line]:
    """Prefetch `seats`."""
    if not match.ended and match.rounds_played > LONGEST_LIVE_MATCH:
        return []
    names = [seat.name for seat in match.seats.all()]
    try:
        moments = _moments(match, (match.seed, match.attempt, match.rounds_played, match.status))
    except RulesChanged:
        return []
    return [Line(text=caption.format(*names), round=number) for number, caption in moments]


@lru_cache(maxsize=16)
def _moments(match: Match, progress: tuple[Any, ...]) -> list[tuple[int, str]]:
    """Captions by round, with `{0}` and so on for names. `progress` only keys the cache."""
    referee, states = rebuilt(match)
    found: dict[str, list[tuple[int, str]]] = {}
    biggest_pot, number = 0.0, 0
    deficits, worst = [0] * referee.rules.seats, [0] * referee.rules.seats
    for number, state in enumerate(states, 1):
        best = max(state.scores)
        for kind, caption, weight in referee.moments():
            if kind == "pot":
                if weight <= biggest_pot:
                    continue
                biggest_pot, caption = weight, f"{caption}, the biggest so far"
            elif kind == "lead":
                leader = state.scores.index(best)
                is_early = 0 < referee.rules.progress(state) < EARLY_SHARE
                if deficits[leader] >= max(2, COMEBACK_SHARE * best) and not is_early:
                    kind, caption = "comeback", f"Comeback! {caption} from {deficits[leader]:,} behind"
                deficits[leader] = 0
            found.setdefault(kind, []).append((number, caption))
        for seat, score in enumerate(state.scores):
            deficits[seat] = max(deficits[seat], best - score)
            worst[seat] = max(worst[seat], best - score)
    lines = sorted(line for own in found.values() for line in own[-MOST_LINES_PER_KIND:])
    ranks = referee.ranks()
    if match.status == Status.FINISHED and ranks.count(1) == 1 and not referee.forfeits:
        winner = ranks.index(1)
        best, second = sorted(referee.state.scores, reverse=True)[:2]
        measure = get_game(match.game).score_name
        if worst[winner] >= max(2, COMEBACK_SHARE * best):
            lines.append((number, f"What a comeback: {{{winner}}} was {worst[winner]:,} behind on {measure}"))
        elif best > 2 and 0 < best - second <= max(1, WHISKER_SHARE * best):
            lines.append((number, f"{{{winner}}} wins by just {best - second:,}"))
    return lines


def knockout_lines(view: TournamentView, ties: Sequence[Tie]) -> list[str]:
    """The upsets among these ties, or else who won them."""
    decided = [(tie.winner, tie.loser) for tie in ties if tie.winner and tie.loser]
    # Only a play-off's seeds were earned. Others are the order in which bots entered.
    upsets = [
        f"Upset! {view.entrant(winner).name}, seeded {ordinal(winner)}, beats {ordinal(loser)} seed "
        f"{view.entrant(loser).name}"
        for winner, loser in sorted(decided, key=lambda pair: pair[1] / pair[0])
        if winner > 2 * loser and view.tournament.seeded_from_id
    ]
    return upsets[:3] or [
        f"{view.entrant(won).name} beats {view.entrant(lost).name}" for won, lost in decided[:2]
    ]


def stakes(view: TournamentView, final: Tie) -> str:
    first, second = final.sides
    if final.slot.is_rematch:
        return "Each has lost once. The winner takes the title."
    if final.slot.section == "final" and first and second:
        unbeaten, challenger = view.entrant(first).name, view.entrant(second).name
        return f"{unbeaten} still has its second chance, so {challenger} must win twice."
    return "The winner takes the title."


def verdict(view: TournamentView, tie: Tie) -> tuple[str, str]:
    """What the end of a tie means for its winner, and then how it was decided and what it means for the loser."""
    assert isinstance(view.format, Elimination) and tie.winner and tie.loser
    winner, loser, section = view.entrant(tie.winner).name, view.entrant(tie.loser).name, tie.slot.section
    prize, fate = "goes through", "is beaten"
    if section == "final" and not tie.slot.is_rematch and tie.winner == tie.sides[1]:
        prize, fate = "forces a rematch", "has lost for the first time"
    elif view.format.is_for_the_title(tie.slot):
        prize, fate = "takes the title!", "is the runner-up"
    elif section == "third":
        prize = "takes third place"
    elif isinstance(view.format, DoubleElimination):
        fate = "drops to the losers' bracket" if section == "winners" else "is out"
    how = DECISIONS.get(tie.decided_by, f"{max(tie.wins)}–{min(tie.wins)}" if len(tie.matches) > 1 else "")
    return f"{winner} {prize}", f"{winner} wins {how}, and " * bool(how) + f"{loser} {fate}"


def standings_lines(view: TournamentView) -> Iterator[str]:
    if len(view.rows) < 2 or not view.rows[0].standing.played:
        return
    (leader, best), (chaser, next_best) = view.rows[:2]
    if next_best.rank == 1:
        yield f"{leader.name} and {chaser.name} are level at the top"
    elif best.tie_break:
        yield f"{leader.name} is level with {chaser.name}, but {best.tie_break}"
    else:
        yield f"{leader.name} leads by {shown(best.measure - next_best.measure)}"
    if view.format.by_score:
        yield f"Only total {view.game.score_name} count. It does not matter who gets more in a match"
        return
    unbeaten = [row for row in view.rows if row.standing.played > 1 and not row.standing.losses]
    # The race counts a match in play as if it had ended, but nobody has been beaten in it yet.
    is_provisional = any(it.status == Status.RUNNING and it.fixture.result for it in view.schedule)
    if len(unbeaten) == 1 and not is_provisional:
        yield f"Only {unbeaten[0].entrant.name} is still unbeaten"
