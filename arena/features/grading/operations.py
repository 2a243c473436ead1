"""Grades a download from start to end."""

from collections.abc import Sequence
from dataclasses import replace

from arena.base.names import printable
from arena.core.bots.players import Player
from arena.features.files.players import enrol
from arena.features.files.programs import Programs
from arena.features.files.trial import try_out
from arena.features.grading.marks import Mark, mark_all
from arena.features.grading.people import Person
from arena.features.grading.playing import ANONYMOUS, Exam, Progress
from arena.features.submissions.submission import Submission
from games.contract import Game
from games.referee import FAULTED_MOVES_TO_FORFEIT


def usual_baselines(game: Game) -> list[str]:
    """An easy, a middling and a hard house bot. The champion thinks too long to meet a whole class by default."""
    names = [rung.name for rung in game.ladder[:-1]] or ["random"]
    return [f"house:{name}" for name in dict.fromkeys([names[0], names[len(names) // 2], names[-1]])]


def grade(
    exam: Exam, programs: Programs, people: Sequence[Person], download: Sequence[Submission], show: Progress
) -> list[Mark]:
    submissions = {it.submission: download[it.submission] for it in people if it.submission is not None}
    show(0, None, f"trying {len(submissions)} submissions")
    anonymous = [replace(it, name=ANONYMOUS) for it in submissions.values()]
    tried = try_out(programs, anonymous, exam.sparring.settings, FAULTED_MOVES_TO_FORFEIT)
    trials = dict(zip(submissions, tried, strict=True))
    bots = {number: enrol(trial.program) for number, trial in trials.items() if not trial.problem}
    exam.play({number: Player(ANONYMOUS, bot) for number, bot in bots.items()}, show)
    problems = {number: trial.problem for number, trial in trials.items()} | exam.stopped
    judged = {number: replace(it, problem=printable(problems[number])) for number, it in submissions.items()}
    return mark_all(programs.game, people, judged, exam.results)
