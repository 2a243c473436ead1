"""What the browser draws for the scene that is on."""

from collections import defaultdict
from collections.abc import Callable

from arena.base.cache import Cache
from arena.base.records import OPTIONAL, Record
from arena.core.bots import policy
from arena.core.bots.models import Kind
from arena.core.matches.models import Match, Seat, Status
from arena.core.tournaments.history import ScheduledMatch, history_of
from arena.core.tournaments.models import OVER
from arena.core.tournaments.overview import Row
from arena.features.training.sparring.progress import climb_in_words, room_ladder
from arena.features.watching.projector import commentary, story
from arena.features.watching.projector.commentary import Line
from arena.features.watching.projector.progress import Wall
from arena.features.watching.tournaments.diagrams import Card, Cell, TournamentView
from games.competition.formats.elimination import Tie
from games.competition.formats.fixtures import Placing
from games.competition.formats.standings import Standing, shown, tally
from games.contract import Message
from games.registry import all_games, get_game

MOST_NAMES = 120
LARGEST_GRID = 40
MOST_CLOSE_FINISHES = 4
LONGEST_JOINED_HEADING = 48
SECONDS_A_CLIMB_IS_KEPT = 5
LETTERS = {"win": "W", "draw": "D", "loss": "L", "win so-far": "w", "draw so-far": "d", "loss so-far": "l"}

_climbs = Cache[str]()


class WallRecord(Record):
    """`scene` names what is on. The keys of `content` depend on `slide`.

    `next` and `next_slide` are the title and slide of the scene that follows, and null while the wall waits.
    `too_late` tells the organiser of a hold or a freeze that came after the result.
    """

    scene: str
    slide: str
    title: str
    heading: str
    next: str | None
    next_slide: str | None
    event: int | None
    tournament: int | None
    paused: bool
    hold_before_final: bool
    round_by_round: bool
    held: bool
    frozen: bool
    too_late: str
    watched: bool
    ends_in: int | None
    ends_with: str
    seconds: float | None
    elapsed: float = OPTIONAL
    lines: list[Line]
    content: Message


def wall_record(wall: Wall) -> WallRecord:
    scene, view, event, following = wall.scene, wall.view, wall.event, wall.following
    content = SLIDES[scene.slide](wall)
    lines = [Line(text=line, round=0) if isinstance(line, str) else line for line in content.pop("lines", ())]
    # Only when the story has caught up with play is the reason for a delay sure to spoil nothing.
    has_caught_up = not following and scene.seconds and scene.slide not in ("match", "versus")
    if view and has_caught_up and view.waiting_for:
        lines = [Line(text=view.waiting_for, round=0)]
    record = WallRecord(
        wall.remote,
        scene=wall.key,
        slide=scene.slide,
        title=scene.title,
        heading=_heading(wall),
        next=following and following.title,
        next_slide=following and following.slide,
        event=event and event.pk,
        tournament=view and view.tournament.pk,
        held=wall.is_held,
        too_late=_too_late(wall),
        watched=wall.is_watched,
        ends_with="Entries close in" if event and event.closes_entries else "Time left",
        frozen=wall.frozen,
        ends_in=event and event.seconds_left,
        seconds=wall.seconds,
        lines=lines,
        content=content,
    )
    if scene.seconds:
        record["elapsed"] = round(wall.elapsed, 2)
    return record


def _too_late(wall: Wall) -> str:
    if not (wall.view and wall.view.status in OVER and wall.scene.position < story.PODIUM):
        return ""
    if wall.frozen:
        return "The freeze came too late for this tournament: phones show its result. Later matches will be hidden."
    holds = wall.remote.hold_before_final or wall.remote.round_by_round
    return "The final has been played, so phones show its result." if wall.view.is_knockout and holds else ""


class AsTold(TournamentView):
    """A tournament with another schedule: one that lacks what the story has not reached."""

    def __init__(self, view: TournamentView, schedule: list[ScheduledMatch]) -> None:
        self.tournament, self.entrants = view.tournament, view.entrants
        self.format, self.game = view.format, view.game
        self.status, self.frozen, self.schedule = view.status, False, schedule
        self.rows = [Row(self.entrant(it.entrant), it) for it in self.format.standings(history_of(schedule))]


def _told(wall: Wall) -> AsTold:
    view = _view(wall)
    return AsTold(view, [it for it in view.schedule if it.fixture.key not in wall.scene.untold])


def _view(wall: Wall) -> TournamentView:
    assert wall.view
    return wall.view


def _heading(wall: Wall) -> str:
    names = [it.name for it in (wall.event, wall.view and wall.view.tournament) if it] or ["Arena"]
    joined = " · ".join(names)
    # A match's round and badge take most of the header.
    return names[-1] if wall.scene.slide == "match" or len(joined) > LONGEST_JOINED_HEADING else joined


def _join(wall: Wall) -> Message:
    joined = policy.roster(wall.event).exclude(kind=Kind.HOUSE)
    newest = joined.order_by("-pk")[:MOST_NAMES]
    period = wall.now.timestamp() // SECONDS_A_CLIMB_IS_KEPT
    climb = _climbs.get(wall.event, period, lambda: climb_in_words(room_ladder(wall.event)), exact=True)
    game = wall.event and all_games().get(wall.event.game)
    lines = [game and game.tagline, wall.event and wall.event.countdown_plan, climb]
    return {
        "game": game and game.title,
        "lines": list(filter(None, lines)),
        "open": wall.room.takes_entries,
        "count": joined.count(),
        "bots": [{"name": bot.name, "state": "" if bot.online else "offline"} for bot in newest],
    }


def _sign_up(wall: Wall) -> Message:
    view = _view(wall)
    entered = [entrant for entrant in reversed(view.entrants) if not entrant.withdrawal]
    return {
        "open": view.tournament.takes_sign_ups,
        "may_join": wall.room.takes_entries,
        "enters_by_itself": bool(view.tournament.options.get("open")),
        "closes_in": view.seconds_to_close,
        "count": len(entered),
        "bots": [{"name": entrant.name, "state": entrant.unready} for entrant in entered[:MOST_NAMES]],
        "lines": [f"{view.game.title} · {view.format.title}. {view.format.tagline}"],
    }


def _rules(wall: Wall) -> Message:
    view = _view(wall)
    game, format = view.game, view.format
    return {
        "game": game.slug,
        "cards": [[game.title, game.tagline, view.goal], [format.title, format.tagline, format.goal()]],
        "lines": [f"{len(view.entrants)} bots take part"],
    }


def _bracket(wall: Wall) -> Message:
    """The section that the scene's round is in. `focus` is the column of that round."""
    view, slot = _told(wall), wall.scene.ties[0].slot
    columns = [
        {"title": column.title, "cards": [card and _card(card) for card in column.cards]}
        for column in view.columns(slot.section)
    ]
    own = [tie for tie in view.ties if (tie.slot.section, tie.slot.round) == (slot.section, slot.round)]
    lines = commentary.knockout_lines(view, own) if view.schedule else [view.format.tagline]
    return {"columns": columns, "focus": slot.round - 1, "lines": lines}


def _versus(wall: Wall) -> Message:
    view = _told(wall)
    won = {row.entrant.number: row.standing.wins for row in view.rows}
    tie, is_seeded = wall.scene.ties[0], view.tournament.seeded_from_id
    sides = [
        {"name": view.entrant(number).name, "seed": number if is_seeded else None, "wins": won[number]}
        for number in tie.sides
        if number
    ]
    stakes = commentary.stakes(view, tie)
    return {"sides": sides, "stakes": stakes, "lines": ["The final is coming up"][: wall.is_held]}


def _match(wall: Wall) -> Message:
    if not (match := wall.match):
        return {}
    game, names = get_game(match.game), [seat.name for seat in match.seats.all()]
    by_score = wall.view.format.by_score if wall.view else game.ranked_by_score
    content = {
        "id": match.pk,
        "live": wall.progress.live,
        "from_round": 0 if wall.progress.live else wall.progress.round,
        "names": names,
        "round_name": game.round_name,
        "score_name": game.score_name,
        "by_score": by_score,
        "lines": [] if by_score else commentary.match_lines(match),
    }
    return content | _series(wall, match, wall.scene.ties[0]) if wall.scene.ties else content


def _series(wall: Wall, match: Match, tie: Tie) -> Message:
    """Each seat's wins in the tie before and after this match, and what the match settles."""
    view = _view(wall)
    fixture = next(scheduled.fixture for scheduled in view.schedule if scheduled.match_id == match.pk)
    nth, pair = tie.matches.index(fixture), [view.format.entrants[number - 1] for number in fixture.entrants]
    wins = [[it.wins for it in tally(pair, tie.matches[:end], 0).values()] for end in (nth, nth + 1)]
    is_series = nth or view.format.options["series"] > 1 or view.format.balances_seats
    verdict, reason = commentary.verdict(view, tie) if tie.winner and fixture == tie.matches[-1] else ("", "")
    return {"series": wins if is_series else None, "verdict": verdict, "reason": reason}


def _standings(wall: Wall) -> Message:
    view, number = _view(wall), wall.scene.position[0]
    if wall.scene.position > story.PODIUM:
        is_level = view.rows and view.rows[0].standing.tie_break
        return _ranking(view) | {"lines": list(commentary.standings_lines(view))[:1] if is_level else []}
    view = _told(wall) if wall.scene.untold else view
    content = _ranking(view, story.standings_before(view, number) if number > 1 else None)
    return content | {"lines": list(commentary.standings_lines(view)) or [view.format.tagline]}


def _race(wall: Wall) -> Message:
    """Counts each match in play as if it ended now."""
    view = _view(wall)
    is_opening = wall.scene.position == story.OPENING_RACE
    reached = len(view.schedule) * (wall.elapsed / story.race_seconds(view) if is_opening else 1)
    placings: defaultdict[int | None, list[Placing]] = defaultdict(list)
    in_play = view.tournament.matches.filter(status=Status.RUNNING, rounds_played__gt=0)
    seats = Seat.objects.filter(match__in=in_play)
    for match_id, rank, score, forfeited in seats.values_list("match", "rank", "score", "forfeited"):
        placings[match_id].append(Placing(rank, score, forfeited))
    schedule = []
    for number, scheduled in enumerate(view.schedule, 1):
        if scheduled.status == Status.RUNNING or (scheduled.fixture.result and number > reached):
            fixture = scheduled.fixture._replace(result=tuple(placings[scheduled.match_id]) or None)
            scheduled = scheduled._replace(fixture=fixture, status=Status.RUNNING)
        schedule.append(scheduled)
    now = AsTold(view, schedule)
    ended = [it for it in schedule if it.status == Status.FINISHED]
    by_score = view.format.by_score
    closest = story.highlights(ended, by_score)[:MOST_CLOSE_FINISHES]
    if len(closest) < MOST_CLOSE_FINISHES:
        closest += story.highlights([it for it in schedule if it.status == Status.RUNNING], by_score)
    return _ranking(now) | {
        "by_score": by_score,
        "played": len(ended),
        "expected": max(view.expected, len(ended)),
        "provisional": any(placings.values()),
        "grid": ["".join(map(_letter, cells)) for _, cells in now.results_grid(LARGEST_GRID)],
        "closest": [_card(card) for card in now.cards(closest[:MOST_CLOSE_FINISHES])],
        "lines": list(commentary.standings_lines(now)) or [view.format.goal()],
    }


def _letter(cell: Cell) -> str:
    """W, D or L once a pair's matches are over, in lower case while one is in play, and `.` before."""
    return "d" if cell.style == "running" else LETTERS.get(cell.style, ".")


def _ranking(view: TournamentView, before: dict[int, Standing] | None = None) -> Message:
    """Each row has the first figure of the standings, which is the one that ranks."""
    rows, measure = [], ""
    for entrant, it, figures in view.table[:MOST_NAMES]:
        rank, (measure, figure) = it.rank if it.played or it.byes else None, next(iter(figures.items()))
        gain = before and f"+{shown(it.measure - before[entrant.number].measure)}".replace("+-", "-")
        byes = it.byes if "Byes" in figures else 0
        if not it.withdrawn:
            rows.append({"name": entrant.name, "rank": rank, "figure": figure, "gain": gain, "byes": byes})
    return {"rows": rows, "measure": measure}


def _podium(wall: Wall) -> Message:
    places = [{"name": entrant.name, "rank": standing.rank} for entrant, standing in _view(wall).podium]
    first = [place["name"] for place in places if place["rank"] == 1]
    return {"places": places, "lines": [f"{first[0]} wins" if len(first) == 1 else "A shared first place"]}


def _card(card: Card) -> Message:
    return {"sides": [side._asdict() for side in card.sides], "status": card.status, "tag": card.tag}


SLIDES: dict[str, Callable[[Wall], Message]] = {
    "join": _join,
    "sign-up": _sign_up,
    "rules": _rules,
    "bracket": _bracket,
    "versus": _versus,
    "match": _match,
    "standings": _standings,
    "race": _race,
    "podium": _podium,
    "frozen": lambda wall: {},
}
