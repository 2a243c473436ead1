"""Turns results into one row for each person, as a record, a sheet or a table to read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.features.classes.reading import Row
from arena.features.exports.sheets import Sheet
from arena.features.grading import statistics
from arena.features.grading.people import Person, source_of
from arena.features.grading.playing import Result
from arena.features.grading.similarity import similar_pairs
from arena.features.grading.statistics import Estimate
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import fingerprint
from games.contract import Game, Message

COPIES_NAMED = 5


@dataclass
class Mark:
    row: Row
    problem: str
    submission: Submission | None = None
    results: Sequence[Result] = ()
    against: dict[str, Estimate] = field(default_factory=dict)
    """The share of the points, by baseline."""
    scores: dict[str, Estimate] = field(default_factory=dict)
    place: Estimate | None = None
    similar: list[tuple[str, float]] = field(default_factory=list)
    feedback: str | None = None

    @property
    def faults(self) -> int:
        return sum(result.faults for result in self.results)

    @property
    def notes(self) -> Sequence[str]:
        return self.submission.notes if self.submission else ()

    def record(self) -> Message:
        return {
            "name": self.row.name,
            "id": self.row.id or None,
            "email": self.row.email or None,
            "team": self.row.team or None,
            "against": {name: it.value for name, it in self.against.items()} or None,
            "intervals": {name: it[1:] for name, it in self.against.items()} or None,
            "scores": {name: it.value for name, it in self.scores.items()} or None,
            "score_intervals": {name: it[1:] for name, it in self.scores.items()} or None,
            "place": self.place and self.place.value,
            "place_interval": self.place and self.place[1:],
            "matches": len(self.results),
            "faults": self.faults,
            "problem": self.problem or None,
            "identical_to": [name for name, share in self.similar if share == 1],
            "similar_to": [{"name": name, "share": share} for name, share in self.similar if share < 1],
            "submission": self.submission and source_of(self.submission),
            "notes": self.notes,
            "feedback": self.feedback,
        }

    def copies(self) -> str:
        named = [f"{name} ({'identical' if it == 1 else f'{it:.0%}'})" for name, it in self.similar]
        more = len(named) - COPIES_NAMED
        return ", ".join(named[:COPIES_NAMED]) + (f" and {more} more" if more > 0 else "")


def mark_all(
    game: Game,
    people: Sequence[Person],
    submissions: Mapping[int, Submission],
    results: Mapping[int, Sequence[Result]],
) -> list[Mark]:
    """Each submission has either a `problem` or results."""
    able = {number: it for number, it in submissions.items() if not it.problem}
    places, similar = _places(game, able, results), similar_pairs(game, submissions)
    marks = []
    for row, number, problem in people:
        if number is None:
            marks.append(Mark(row, problem))
            continue
        submission = submissions[number]
        mark = Mark(row, submission.problem, submission, results.get(number, ()), place=places.get(number))
        for opponent, some in _by_opponent(() if mark.problem else mark.results).items():
            if isinstance(opponent, str):
                mark.against[opponent] = statistics.share([result.points for result in some])
                mark.scores[opponent] = statistics.mean([result.score for result in some])
        alike = similar.get(number, {})
        mark.similar = [(it.row.name, alike[it.submission]) for it in people if it.submission in alike]
        mark.similar.sort(key=lambda pair: -pair[1])
        marks.append(mark)
    return marks


def _places(
    game: Game, able: Mapping[int, Submission], results: Mapping[int, Sequence[Result]]
) -> dict[int, Estimate]:
    """Identical bots pool their results, and so share a place."""
    prints = {number: fingerprint(submission) for number, submission in able.items()}
    pooled: defaultdict[str, list[list[float]]] = defaultdict(list)
    for number in able:
        for opponent, some in _by_opponent(results[number]).items():
            if opponent in able:
                pooled[prints[number]].append(
                    [it.score if game.ranked_by_score else it.points for it in some]
                )
    return statistics.places({number: pooled[prints[number]] for number in able}) if pooled else {}


def _by_opponent(results: Sequence[Result]) -> dict[int | str, list[Result]]:
    grouped = defaultdict(list)
    for result in results:
        grouped[result.opponent].append(result)
    return grouped


def as_sheet(game: Game, baselines: Sequence[str], marks: Sequence[Mark]) -> Sheet:
    scored = baselines if game.ranked_by_score else ()
    estimates = [*(f"{game.score_name} against {it}" for it in scored), *baselines, "place"]
    ranges = [f"{name}{end}" for name in estimates for end in ("", " low", " high")]
    columns = [
        "name",
        "id",
        "email",
        "team",
        *ranges,
        "faults",
        "problem",
        "similar code",
        "notes",
        "submission",
    ]

    def cells(mark: Mark) -> list[object]:
        found = [*map(mark.scores.get, scored), *map(mark.against.get, baselines), mark.place]
        row, source = mark.row, mark.submission and source_of(mark.submission)
        return [
            *(row.name, row.id, row.email, row.team),
            *(number for estimate in found for number in estimate or [None] * 3),
            *(
                mark.faults if mark.results else None,
                mark.problem,
                mark.copies(),
                " ".join(mark.notes),
                source,
            ),
        ]

    return Sheet(columns, list(map(cells, marks)))


def in_words(estimate: Estimate | None, form: str) -> str:
    """The value, and its range in brackets."""
    if estimate is None:
        return ""
    value, low, high = (format(it, form) for it in estimate)
    return value if low == high else f"{value} ({low.rstrip('%')}–{high})"
