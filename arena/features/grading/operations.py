"""Grades a download from start to end."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from arena.base.actors import OPERATOR
from arena.base.names import printable
from arena.core.bots.players import Player, read_players
from arena.features.files.players import MATCHES_AT_ONCE, enrol
from arena.features.files.programs import Programs
from arena.features.files.trial import try_out
from arena.features.grading.marks import Mark, mark_all
from arena.features.grading.people import Person
from arena.features.grading.playing import ANONYMOUS, Exam
from arena.features.submissions.submission import Submission
from arena.features.training.sparring.drafts import Sparring
from arena.play.workers.worker import Worker
from games.contract import Game
from games.referee import FAULTED_MOVES_TO_FORFEIT
from games.settings import Settings


@dataclass(frozen=True)
class Plan:
    game: Game
    settings: Settings
    seed: str
    matches: int
    """Against each baseline."""
    repeats: int | None
    """Meetings of each pair in the round robin, or `None` for as many as the size of the class needs."""
    run_with: str


def usual_baselines(game: Game) -> list[str]:
    """An easy, a middling and a hard house bot. The champion thinks too long to meet a whole class by default."""
    names = [rung.name for rung in game.ladder[:-1]] or ["random"]
    return [f"house:{name}" for name in dict.fromkeys([names[0], names[len(names) // 2], names[-1]])]


def grade(
    worker: Worker,
    plan: Plan,
    baselines: Mapping[str, Player],
    people: Sequence[Person],
    download: Sequence[Submission],
    show: Callable[[float, float | None, str], object],
) -> tuple[list[Mark], Exam]:
    """The marks, and the matches behind them."""
    numbers = sorted({person.submission for person in people if person.submission is not None})
    submissions = {number: download[number] for number in numbers}
    with closing(Programs(worker.loop, plan.game, plan.run_with, lines_shown=0)) as programs:
        show(0, None, f"trying {len(numbers)} submissions")
        anonymous = [replace(it, name=ANONYMOUS) for it in submissions.values()]
        trials = try_out(programs, anonymous, plan.settings, FAULTED_MOVES_TO_FORFEIT)
        problems = {number: trial.problem for number, trial in zip(numbers, trials, strict=True)}
        able = {
            n: enrol(trial.program).player
            for n, trial in zip(numbers, trials, strict=True)
            if not problems[n]
        }
        bots = dict(zip(able, read_players(plan.game, list(able.values()), OPERATOR), strict=True))
        exam = Exam(worker, Sparring(plan.game, plan.settings, plan.seed, worker.lease), bots, baselines)
        meetings = exam.meetings(plan.matches, plan.repeats)
        worker.limit_to(MATCHES_AT_ONCE)
        exam.play(meetings, lambda done: show(done, len(meetings), f"{done:,} of {len(meetings):,} matches"))
    problems |= exam.stopped
    judged = {number: replace(it, problem=printable(problems[number])) for number, it in submissions.items()}
    return mark_all(plan.game, people, judged, exam.results), exam
