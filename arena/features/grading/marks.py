"""Turns results into one row for each person, as a record, a sheet or a table to read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from arena.base.names import listed
from arena.features.classes.reading import Row
from arena.features.exports.sheets import Sheet
from arena.features.grading import statistics
from arena.features.grading.playing import Exam, Result
from arena.features.grading.similarity import similar_pairs
from arena.features.grading.statistics import Estimate
from arena.features.submissions.submission import Submission
from arena.features.submissions.unpacking import fingerprint
from games.contract import Game, Message


@dataclass
class Mark:
    row: Row
    submission: Submission | None
    problem: str = ""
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
            "submission": self.submission and self.submission.handed_in_as,
            "notes": self.notes,
            "feedback": self.feedback,
        }

    def copies(self) -> str:
        return listed([f"{name} ({'identical' if it == 1 else f'{it:.0%}'})" for name, it in self.similar])

    def remarks(self) -> str:
        faults = f"{self.faults} fault{'s' * (self.faults > 1)}." * bool(self.faults)
        copies = f"Code like {self.copies()}." * bool(self.similar)
        return " ".join(filter(None, [self.problem or faults, copies, *self.notes]))


def fill_in(marks: Sequence[Mark], exam: Exam) -> None:
    """From an exam that has been played."""
    able = {it: results for it, results in exam.results.items() if it not in exam.problems}
    places, similar = _places(exam.game, able), similar_pairs(exam.game, list(exam.results))
    for mark in marks:
        if not (submission := mark.submission):
            continue
        mark.problem, mark.results = exam.problems.get(submission, ""), exam.results[submission]
        mark.place, alike = places.get(submission), similar.get(submission, {})
        for name in exam.baselines if submission in able else ():
            some = [result for result in mark.results if result.opponent == name]
            mark.against[name] = statistics.share([result.points for result in some])
            mark.scores[name] = statistics.mean([result.score for result in some])
        mark.similar = [(it.row.name, alike[it.submission]) for it in marks if it.submission in alike]
        mark.similar.sort(key=lambda pair: -pair[1])


def _places(game: Game, able: Mapping[Submission, Sequence[Result]]) -> dict[Submission, Estimate]:
    """Identical bots pool their results, and so share a place."""
    prints = {submission: fingerprint(submission) for submission in able}
    pooled: defaultdict[str, list[list[float]]] = defaultdict(list)
    for submission, results in able.items():
        by_rival = defaultdict(list)
        for it in results:
            if it.opponent in able:
                by_rival[it.opponent].append(it.score if game.ranked_by_score else it.points)
        pooled[prints[submission]] += by_rival.values()
    if not any(pooled.values()):
        return {}
    return dict(zip(able, statistics.places([pooled[prints[it]] for it in able]), strict=True))


def as_sheet(game: Game, baselines: Sequence[str], marks: Sequence[Mark]) -> Sheet:
    scored = baselines if game.ranked_by_score else ()
    estimates = [*(f"{game.score_name} against {it}" for it in scored), *baselines, "place"]
    ranges = [f"{name} {end}" for name in estimates for end in ("low", "high")]
    remarks = ("faults", "problem", "similar code", "notes", "submission")

    def cells(mark: Mark) -> Iterator[object]:
        yield from (mark.row.name, mark.row.id, mark.row.email, mark.row.team)
        found = [*map(mark.scores.get, scored), *map(mark.against.get, baselines), mark.place]
        yield from (it and it.value for it in found)
        yield from (mark.faults if mark.results else None, mark.problem, mark.copies(), " ".join(mark.notes))
        yield mark.submission and mark.submission.handed_in_as
        yield from (end for it in found for end in (it[1:] if it else (None, None)))

    columns = ["name", "id", "email", "team", *estimates, *remarks, *ranges]
    return Sheet(columns, [list(cells(mark)) for mark in marks])
