"""A story is the list of scenes that can be shown so far, in order.

The list ends where play has got to, so the wall waits on its last scene. Which matches it shows never depends
on their results, so the list only grows while it is being told.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from django.db.models import Q

from arena.core.events.models import Event
from arena.core.matches.models import Match, Purpose, Status
from arena.core.tournaments.history import ScheduledMatch, history_of
from arena.core.tournaments.models import OVER
from arena.core.tournaments.waiting import waiting_for_the_wall
from arena.features.watching.tournaments.diagrams import TournamentView, round_heading
from games.competition.formats.contract import InRounds
from games.competition.formats.elimination import Elimination, Tie
from games.competition.formats.standings import Standing

Position = tuple[int, ...]

RULES: Position = (-1, 1)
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
    """A key of `slides.SLIDES`."""
    title: str
    seconds: float | None = None
    """`None` for a scene that lasts until something happens."""
    match_id: int | None = None
    ties: Sequence[Tie] = ()
    """Those that it is about, in a knockout."""
    untold: Collection[str] = ()
    """The keys of the fixtures whose results it must not give away."""
    is_final: bool = False
    """Its match is shown to the end, however long that takes."""
    releases: Collection[str] = ()
    """The keys of the ties of its round, if they need wait for the wall no longer."""


class Story(NamedTuple):
    scenes: list[Scene]
    repeats_from: int | None = None
    """The index of the scene that follows the last."""


FROZEN = Scene((), "frozen", "Frozen")


def lobby_story(event: Event | None, position: Position, takes_entries: bool) -> Story:
    """How to join, in turn with what the room is playing."""
    recent = Match.objects.filter(event=event).exclude(purpose=Purpose.DEBUG).order_by("-pk")
    found = list(recent.values_list("pk", "status", "pace")[:CASUAL_MATCHES_CONSIDERED])
    live = [pk for pk, status, pace in found if status == Status.RUNNING and pace]
    ended = [pk for pk, status, _ in found if status == Status.FINISHED]
    between = [Scene((), "join", "Bring your bot" if takes_entries else "Entries are closed", 20)]
    return _round_and_round(between, "Friendly", next(iter(live + ended), None), position)


def tournament_story(view: TournamentView, position: Position) -> Story:
    if not view.started:
        return Story([Scene((-1,), "sign-up", view.status.label)])
    if view.format.is_practice and view.status not in OVER:
        latest = next((it.match_id for it in reversed(view.schedule) if it.fixture.result), None)
        between = [_standings((), "Practice ladder", view), Scene((), "sign-up", "Practice ladder", 12)]
        return _round_and_round(between, "Practice ladder", latest, position)
    scenes = [Scene(RULES, "rules", "How it is won", 12)]
    if isinstance(view.format, Elimination):
        scenes += _knockout(view, view.format, position)
    elif isinstance(view.format, InRounds):
        scenes += _round_by_round(view, view.format.rounds, position)
    elif not view.format.is_practice:
        scenes += _race(view, position)
    if view.status not in OVER:
        return Story(scenes, repeats_from=2 if scenes[-1].position == RACE_AFTER_A_MATCH else None)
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
    live = [it for it in candidates if it.fixture.is_open]
    live.sort(key=lambda it: sum(ranks[number] for number in it.fixture.entrants))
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


def _knockout(view: TournamentView, format: Elimination, position: Position) -> Iterator[Scene]:
    by_key = {scheduled.fixture.key: scheduled.match_id for scheduled in view.schedule}
    watchable = _watchable(view)
    untold = frozenset(by_key)
    opened, goes_on = False, view.status not in OVER
    rounds = [list(own) for _, own in groupby(view.ties, lambda tie: (tie.slot.section, tie.slot.round))]
    for number, own in enumerate(sorted(rounds, key=lambda own: own[0].wave)):
        own = [tie for tie in own if tie.decided_by != "bye"]
        if not own or not (goes_on or any(tie.matches for tie in own)):
            continue
        title, is_final = format.title_of(own[0].slot), format.is_for_the_title(own[0].slot)
        keys = [] if is_final else [tie.slot.key for tie in own]
        bracket_seconds = min(6 + 1.25 * len(own), 45)
        if not opened:
            opened = True
            yield Scene((number, 0), "bracket", "The draw", bracket_seconds, None, own, untold)
        if is_final:
            yield Scene((number, 1), "versus", title, 8, None, own, untold)
        # Of a large round, a few ties from all over the bracket.
        for index, tie in list(enumerate(own))[:: ceil(len(own) / MOST_TIES_SHOWN)]:
            begun = [nth for nth, match in enumerate(tie.matches) if by_key[match.key] in watchable]
            seconds = 35 if is_final and len(begun) == 1 else 20 if len(own) <= 2 else 14
            live = [nth for nth in begun if tie.matches[nth].is_open]
            chosen = begun[-MOST_FINAL_MATCHES_SHOWN:] if is_final else live[:1] or begun[-1:]
            for nth in begun:
                place, match_id = (number, 2, index, nth), by_key[tie.matches[nth].key]
                if nth in chosen or place == position:
                    label = f"{title}, match {nth + 1}" if nth or format.series > 1 else title
                    yield Scene(place, "match", label, seconds, match_id, [tie], untold, is_final, keys)
            # The wall waits for a tie's next match, but may leave a live one of an early round.
            may_leave = not is_final and (live or position > (number, 2, index + 1))
            if tie.winner is None and goes_on and not may_leave:
                return
        untold -= {match.key for tie in own for match in tie.matches}
        is_open = goes_on and any(tie.winner is None for tie in own)
        if not is_final:
            # A round that ends while the wall waits on it is then shown afresh.
            heading, after = round_heading(format, own), (number, 4 - is_open)
            yield Scene(after, "bracket", heading, bracket_seconds, None, own, untold, releases=keys)
        if is_open:
            return


def _round_by_round(view: TournamentView, last: int, position: Position) -> Iterator[Scene]:
    watchable = _watchable(view)
    rounds: dict[int, list[ScheduledMatch]] = {}
    for scheduled in view.schedule:
        rounds.setdefault(scheduled.fixture.round, []).append(scheduled)
    untold = frozenset(scheduled.fixture.key for scheduled in view.schedule)
    yield _standings((0,), "The field", view, untold)
    for number, own in sorted(rounds.items()):
        untold -= {scheduled.fixture.key for scheduled in own}
        if (last - number) % ceil(last / MOST_ROUNDS_SHOWN):
            continue
        if top := _leaders_match(view, own):
            is_one_of_many, is_last = 2 < len(top.fixture.entrants) < len(view.rows), number == last
            # The header also counts the match's own rounds.
            title = f"{view.format.title} round" if view.game.round_name == "round" else "Round"
            title += f" {number}" + ": the leaders' table" * (number > 1 and is_one_of_many)
            if top.match_id in watchable:
                seconds = 25 if is_last else 16
                yield Scene((number, 0), "match", title, seconds, top.match_id, is_final=is_last)
            if top.fixture.is_open and (is_last or top.match_id not in watchable) and position < (number, 1):
                return
        is_open = any(scheduled.fixture.is_open for scheduled in own)
        if number < last or is_open:
            title = f"{'Round' if is_open else 'After round'} {number} of {last}"
            yield _standings((number, 2 - is_open), title, view, untold)
        if is_open:
            return


def _leaders_match(view: TournamentView, own: list[ScheduledMatch]) -> ScheduledMatch | None:
    """Of one round's matches, that of the bots who stood best before it."""
    ranks = {number: it.rank for number, it in standings_before(view, own[0].fixture.round).items()}
    played = (scheduled for scheduled in own if scheduled.match_id)
    return min(played, key=lambda it: sorted(ranks[number] for number in it.fixture.entrants), default=None)


def standings_before(view: TournamentView, round: int) -> dict[int, Standing]:
    earlier = [fixture for fixture in history_of(view.schedule) if fixture.round < round]
    return {standing.entrant: standing for standing in view.format.standings(earlier)}


def _standings(position: Position, title: str, view: TournamentView, untold: Collection[str] = ()) -> Scene:
    return Scene(position, "standings", title, min(6 + len(view.rows) / 3, 40), untold=untold)


def _afterwards(view: TournamentView, told: list[Scene]) -> Iterator[Scene]:
    if view.podium:
        yield Scene(PODIUM, "podium", "The podium", 30)
    yield _standings((*PODIUM, 1), "Final standings", view)
    if told and told[-1].slide == "match":
        yield told[-1]._replace(position=(*PODIUM, 2))
    elif best := highlights(view.schedule, view.format.by_score):
        title = "The highest score" if view.format.by_score else "The closest finish"
        yield Scene((*PODIUM, 2), "match", title, 25, best[0].match_id)


def highlights(schedule: Sequence[ScheduledMatch], by_score: bool) -> list[ScheduledMatch]:
    """The duels with the highest score first, or else those won by the smallest share of the winner's score."""
    margins = {}
    for index, scheduled in enumerate(schedule):
        result = scheduled.fixture.result or ()
        if len(result) == 2 and not (result[0].forfeited or result[1].forfeited):
            first, second = result[0].score, result[1].score
            is_drawn = result[0].rank == result[1].rank
            margin = (abs(first - second) + 1) / max(abs(first), abs(second), 1)
            margins[index] = (False, -max(first, second)) if by_score else (is_drawn, margin)
    return [schedule[index] for index in sorted(margins, key=margins.__getitem__)]


def _watchable(view: TournamentView) -> set[int | None]:
    is_slow = Q(pace__isnull=False) | Q(seconds__gte=SECONDS_UNTIL_WORTH_WATCHING_LIVE)
    is_about_to_start = Q(status=Status.QUEUED, fixture__released=True)
    running = view.tournament.matches.filter(Q(is_slow, status=Status.RUNNING) | is_about_to_start)
    finished = {scheduled.match_id for scheduled in view.schedule if scheduled.fixture.result}
    return finished.union(running.values_list("pk", flat=True), waiting_for_the_wall(view.tournament))
