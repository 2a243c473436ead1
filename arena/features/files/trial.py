"""Tries a bot's program before it counts: whether it loads, and then a few rounds against a house bot."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from arena.base.calls.line import Line, OnAnswer
from arena.base.calls.loop import Loop
from arena.base.names import printable, tell_apart
from arena.features.files.line import FileLine
from arena.features.files.programs import MOST_IDLE_PROCESSES, Program, Programs
from arena.features.submissions.submission import Submission
from arena.play.checks.trial_match import OPPONENT, Answered, TrialMatch
from arena.play.connected.conversation import FAILED, Conversation
from games.contract import Game, Message
from games.faults import Failure
from games.referee import FAULTED_MOVES_TO_FORFEIT, Referee
from games.settings import Settings


class Trial:
    """It runs on the programs' loop until it is `over`. With no `moves` to ask for, it only loads the program."""

    def __init__(self, programs: Programs, submission: Submission, settings: Settings, moves: int) -> None:
        self.submission, names = submission, [submission.name, OPPONENT]
        self.answers: list[Answered] = []

        def open_line(referee: Referee, on_answer: OnAnswer) -> Line:
            return FileLine(self.program, Conversation(referee, 0, 0, names, settings["deadline"]), on_answer)

        if not submission.problem:
            self.program = Program(programs, submission)
            self._match = TrialMatch(programs.game, settings, names, 0, 0, moves, open_line, self._note)

    @property
    def over(self) -> bool:
        return bool(self.submission.problem) or self._match.over

    @property
    def problem(self) -> str:
        """Why it cannot play at all. A bot that faults only now and then can."""
        moves = [answer for answer in self.answers if answer[0] == "move"] or self.answers
        opening = [failure for *_, failure in moves[:FAULTED_MOVES_TO_FORFEIT]]
        return in_words(opening[0]) if opening and opening[0] and all(opening) else self.submission.problem

    def record(self) -> Message:
        """For `arena check`, which passes no fault at all."""
        problem = next(
            (in_words(failure) for *_, failure in self.answers if failure), self.submission.problem
        )
        calls = [
            {
                "request": phase,
                "reply": "" if failure else "ready" if phase == "start" else printable(str(move)),
                "milliseconds": round(seconds * 1000, 1),
                "fault": failure and failure.kind,
            }
            for phase, seconds, move, failure in self.answers
        ]
        return {
            "name": self.submission.name,
            "passed": not problem,
            "problem": printable(problem),
            "calls": calls,
        }

    def _note(self, answer: Answered) -> bool:
        self.answers.append(answer)
        return answer.kind == "move" or not answer.failure


def try_out(
    programs: Programs, submissions: Sequence[Submission], settings: Settings, moves: int
) -> list[Trial]:
    """The finished trial of each, under distinct names."""
    trials: list[Trial] = []
    for submission, name in zip(submissions, tell_apart(it.name for it in submissions), strict=True):
        trials.append(Trial(programs, replace(submission, name=name), settings, moves))
        programs.loop.run_until(lambda: sum(not trial.over for trial in trials) < MOST_IDLE_PROCESSES)
    programs.loop.run_until(lambda: all(trial.over for trial in trials))
    for process, program in list(programs.idle.items()):
        # What it remembers of the trial must not reach its real matches.
        if moves and program.submission.plays_one_match():
            programs.stop(process)
    return trials


def check_all(
    game: Game, submissions: Sequence[Submission], run_with: str, lines_shown: int, moves: int
) -> list[Message]:
    with closing(Loop()) as loop, closing(Programs(loop, game, run_with, lines_shown)) as programs:
        trials = try_out(programs, submissions, game.read_settings({}), moves)
    return [{"game": game.slug, **trial.record()} for trial in trials]


def in_words(failure: Failure) -> str:
    """A mistake's own words, with its file and line, say more than the kind of fault."""
    if failure.reply and not failure.message.startswith(("The program", FAILED)):
        return f"{failure.message} It answered: {failure.reply}"
    return failure.reply or failure.message
