"""A story is the list of scenes that can be shown so far, in order.

The list ends where play has got to, so the wall waits on its last scene. Which matches it shows never depends
on their results, so the list only grows while it is being told.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from arena.core.events.models import Event
from arena.core.matches.models import Match, Status
from arena.core.tournaments.history import ScheduledMatch, history_of
from arena.core.tournaments.models import OVER
from arena.features.watching.tournaments.diagrams import TournamentView
from games.competition.formats.contract import InRounds
from games.competition.formats.elimination import Elimination, Tie

Position = tuple[int, ...]

OPENING_RACE: Position = (0,)
RACE_AFTER_A_MATCH: Position = (2,)
PODIUM: Position = (10**12,)
SECONDS_UNTIL_WORTH_WATCHING_LIVE = 5
"""A flat-out match that is over sooner is shown from its replay instead."""
MOST_TIES_SHOWN = 4
MOST_FINAL_MATCHES_SHOWN = 5
MOST_ROUNDS_SHOWN = 7
CASUAL_MATCHES_CONSIDERED = 40


class Scene(NamedTuple):
    position: Position
    """Scenes sort by it, so the wall keeps its place when one is added or dropped."""
    slide: str
    """`join`, `sign-up`, `bracket`, `versus`, `match`, `race`, `standings`, `podium` or `frozen`."""
    title: str
    seconds: float | None = None
    """`None` for a scene that lasts until something happens."""
    match_id: int | None = None
    ties: Sequence[Tie] = ()
    """Those that it is about, in a knockout."""
    untold: frozenset[str] = frozenset()
    """The keys of the fixtures whose results it must not give away."""


class Story(NamedTuple):
    scenes: list[Scene]
    repeats_from: int | None = None
    """The index of the scene that follows the last."""


FROZEN = Scene((), "frozen", "Frozen")


def lobby_story(event: Event | None, position: Position) -> Story:
    """How to join, in turn with what the room is playing."""
    recent = Match.objects.filter(event=event, debug=False).order_by("-pk")
    found = list(recent.values_list("pk", "status", "pace")[:CASUAL_MATCHES_CONSIDERED])
    live = [pk for pk, status, pace in found if status == Status.RUNNING and pace]
    ended = [pk for pk, status, _ in found if status == Status.FINISHED]
    between = [Scene((), "join", "Bring your bot", 20)]
    return _round_and_round(between, "Friendly", next(iter(live + ended), None), position)


def tournament_story(view: TournamentView, position: Position) -> Story:
    if not view.started:
        return Story([Scene((-1,), "sign-up", view.status.label)])
    if view.format.is_practice and view.status not in OVER:
        latest = next((it.match_id for it in reversed(view.schedule) if it.fixture.result), None)
        between = [_standings((), "Practice ladder", view), Scene((), "sign-up", "Practice ladder", 12)]
        return _round_and_round(between, "Practice ladder", latest, position)
    if isinstance(view.format, Elimination):
        scenes = list(_knockout(view, view.format))
    elif isinstance(view.format, InRounds):
        scenes = list(_round_by_round(view, view.format.rounds))
    else:
        scenes = [] if view.format.is_practice else list(_race(view, position))
    if view.status not in OVER:
        return Story(scenes, repeats_from=1 if scenes[-1].position == RACE_AFTER_A_MATCH else None)
    return Story([*scenes, *_afterwards(view, scenes)], repeats_from=len(scenes))


def race_seconds(view: TournamentView) -> float:
    """The least time over which a round robin's results come in, however fast it was played."""
    return min(4 + 2 * len(view.schedule), 24)


def _race(view: TournamentView, position: Position) -> Iterator[Scene]:
    """When the matches cannot all run at once it may take long, so the race takes turns with one of them."""
    yield Scene(OPENING_RACE, "race", "The race", race_seconds(view) + 4)
    has_a_queue = view.status not in OVER and any(it.status == Status.QUEUED for it in view.schedule)
    if not has_a_queue and not OPENING_RACE < position < PODIUM:
        return
    ranks = {row.entrant.number: row.standing.rank for row in view.rows}
    watchable = _watchable(view)
    candidates = [it for it in view.schedule if it.match_id in watchable]
    on_show = [it for it in candidates if position == (1, it.match_id)]
    live = sorted(
        (it for it in candidates if it.fixture.is_open),
        key=lambda it: sum(map(ranks.__getitem__, it.fixture.entrants)),
    )
    if chosen := (on_show or live or candidates[-1:]):
        match_id = chosen[0].match_id or 0
        yield Scene((1, match_id), "match", "The race", 14, match_id)
        yield Scene(RACE_AFTER_A_MATCH, "race", "The race", 20)


def _round_and_round(between: list[Scene], title: str, latest: int | None, position: Position) -> Story:
    """The match on show stays in the list when newer ones come, so that it is not cut short."""
    scenes = [scene._replace(position=(0, step)) for step, scene in enumerate(between)]
    on_show = position[1] if position[:1] == (1,) else None
    if on_show and not Match.objects.filter(pk=on_show).exists():
        on_show = None
    if match_id := on_show or latest:
        scenes.append(Scene((1, match_id), "match", title, 22, match_id))
    return Story(scenes, repeats_from=0)


def _knockout(view: TournamentView, format: Elimination) -> Iterator[Scene]:
    ties = format.ties(history_of(view.schedule))
    by_key = {scheduled.fixture.key: scheduled for scheduled in view.schedule}
    watchable = _watchable(view)
    untold = frozenset(by_key)
    opened = False
    for number, (is_final, own) in enumerate(_knockout_rounds(ties)):
        own = [tie for tie in own if tie.decided_by != "bye"]
        if not own or (view.status in OVER and not any(tie.matches for tie in own)):
            continue
        title = format.title_of(own[0].slot)
        heading = round_heading(format, own)
        if not opened:
            opened = True
            yield Scene((number, 0), "bracket", "The draw", _bracket_seconds(own), None, own, untold)
        if is_final:
            yield Scene((number, 1), "versus", title, 7, None, own, untold)
        for index, tie in _ties_to_show(own):
            matches = [by_key[match.key] for match in tie.matches if by_key[match.key].match_id in watchable]
            seconds = 35 if is_final and len(matches) == 1 else 20 if len(own) <= 2 else 13
            for scheduled in matches[-MOST_FINAL_MATCHES_SHOWN if is_final else -1 :]:
                nth = tie.matches.index(scheduled.fixture)
                label = f"{title}, match {nth + 1}" if nth or format.series > 1 else title
                yield Scene(
                    (number, 2, index, nth * is_final), "match", label, seconds, scheduled.match_id, [tie]
                )
            if tie.winner is None and view.status not in OVER:
                return
        untold -= {match.key for tie in own for match in tie.matches}
        if not is_final:
            yield Scene((number, 3), "bracket", heading, _bracket_seconds(own), None, own, untold)
        if any(tie.winner is None for tie in own) and view.status not in OVER:
            return


def round_heading(format: Elimination, ties: Sequence[Tie]) -> str:
    title = format.title_of(ties[0].slot)
    return f"{title}s" if len(ties) > 1 and title.endswith("-final") else title


def _knockout_rounds(ties: list[Tie]) -> list[tuple[bool, list[Tie]]]:
    """In the order of play, each with whether it is for the title."""
    rounds = [list(own) for _, own in groupby(ties, lambda tie: (tie.slot.section, tie.slot.round))]
    rounds.sort(key=lambda own: own[0].wave)
    return [(own[0] is ties[-1] or own[0].slot.section == "final", own) for own in rounds]


def _ties_to_show(ties: list[Tie]) -> list[tuple[int, Tie]]:
    """Of a large round, a few from all over the bracket."""
    return list(enumerate(ties))[:: -(-len(ties) // MOST_TIES_SHOWN)]


def _bracket_seconds(ties: Sequence[Tie]) -> float:
    return min(6 + 1.25 * len(ties), 45)


def _round_by_round(view: TournamentView, last: int) -> Iterator[Scene]:
    watchable = _watchable(view)
    rounds: dict[int, list[ScheduledMatch]] = {}
    for scheduled in view.schedule:
        rounds.setdefault(scheduled.fixture.round, []).append(scheduled)
    untold = frozenset(scheduled.fixture.key for scheduled in view.schedule)
    yield _standings((0,), "The field", view, untold)
    for number, own in sorted(rounds.items()):
        untold -= {scheduled.fixture.key for scheduled in own}
        if (last - number) % -(-last // MOST_ROUNDS_SHOWN):
            continue
        # Rounds are paired from the top down, so the first match is that of the leaders.
        if top := next((it for it in own if it.match_id), None):
            if top.match_id in watchable:
                yield Scene(
                    (number, 0), "match", f"Round {number}", 25 if number == last else 14, top.match_id
                )
            if top.fixture.is_open:
                return
        is_open = any(scheduled.fixture.is_open for scheduled in own)
        if number < last or is_open:
            yield _standings((number, 1), f"Round {number} of {last}", view, untold)
        if is_open:
            return


def _standings(
    position: Position, title: str, view: TournamentView, untold: frozenset[str] = frozenset()
) -> Scene:
    return Scene(position, "standings", title, min(6 + len(view.rows) / 3, 40), untold=untold)


def _afterwards(view: TournamentView, told: list[Scene]) -> Iterator[Scene]:
    if view.podium:
        yield Scene(PODIUM, "podium", "The podium", 30)
    yield _standings((*PODIUM, 1), "Final standings", view)
    if told and told[-1].slide == "match":
        yield told[-1]._replace(position=(*PODIUM, 2))
    elif closest := closest_finishes(view.schedule):
        yield Scene((*PODIUM, 2), "match", "The closest finish", 25, closest[0].match_id)


def closest_finishes(schedule: Sequence[ScheduledMatch]) -> list[ScheduledMatch]:
    """Those won by the smallest share of the winner's score first."""
    margins = {}
    for index, scheduled in enumerate(schedule):
        result = scheduled.fixture.result or ()
        if len(result) == 2 and not (result[0].forfeited or result[1].forfeited):
            first, second = result[0].score, result[1].score
            is_drawn = result[0].rank == result[1].rank
            margins[index] = is_drawn, (abs(first - second) + 1) / max(abs(first), abs(second), 1)
    return [schedule[index] for index in sorted(margins, key=margins.__getitem__)]


def _watchable(view: TournamentView) -> set[int | None]:
    running = view.tournament.matches.filter(status=Status.RUNNING)
    if not view.tournament.pace:
        running = running.filter(seconds__gte=SECONDS_UNTIL_WORTH_WATCHING_LIVE)
    finished = {scheduled.match_id for scheduled in view.schedule if scheduled.fixture.result}
    return finished.union(running.values_list("pk", flat=True))
