"""Tries a bot's program before it counts: whether it loads, and then a few rounds against a house bot."""

from collections.abc import Sequence
from dataclasses import replace

from arena.base.calls.line import Line, OnAnswer
from arena.base.names import printable, tell_apart
from arena.features.files.line import FileLine
from arena.features.files.programs import MOST_IDLE_PROCESSES, Program, Programs
from arena.features.submissions.submission import Submission
from arena.play.checks.trial_match import OPPONENT, Answered, TrialMatch
from arena.play.connected.conversation import FAILED, Conversation
from games.contract import Game
from games.faults import Failure, Fault
from games.referee import FAULTED_MOVES_TO_FORFEIT, Referee
from games.settings import Settings

MOVES_OF_A_CHECK = 5


class Trial:
    """It runs on the programs' loop until its match is over. With no `moves` to ask for, it only loads the program."""

    def __init__(self, program: Program, settings: Settings, moves: int) -> None:
        self.program, self.name = program, program.submission.name
        self.answers: list[Answered] = []
        names = [self.name, OPPONENT]

        def open_line(referee: Referee, on_answer: OnAnswer) -> Line:
            return FileLine(program, Conversation(referee, 0, 0, names, settings["deadline"]), on_answer)

        self.match = TrialMatch(program.game, settings, names, 0, 0, moves, open_line, self._note)

    @property
    def problem(self) -> str:
        """Why it cannot play at all. A bot that faults only now and then can."""
        moves = [answer for answer in self.answers if answer.kind == "move"] or self.answers
        return self.first_fault if all(it.failure for it in moves[:FAULTED_MOVES_TO_FORFEIT]) else ""

    @property
    def first_fault(self) -> str:
        return next((printable(in_words(it.failure)) for it in self.answers if it.failure), "")

    def _note(self, answer: Answered) -> bool:
        self.answers.append(answer)
        return answer.kind == "move" or not answer.failure


def try_out(
    programs: Programs, game: Game, submissions: Sequence[Submission], settings: Settings, moves: int
) -> list[Trial]:
    """The finished trial of each, under distinct names."""
    trials: list[Trial] = []
    for submission, name in zip(submissions, tell_apart(it.name for it in submissions), strict=True):
        trials.append(Trial(Program(programs, game, replace(submission, name=name)), settings, moves))
        programs.loop.run_until(lambda: sum(not it.match.over for it in trials) < MOST_IDLE_PROCESSES)
    programs.loop.run_until(lambda: all(it.match.over for it in trials))
    for trial in trials:
        # What it remembers of the trial must not reach its real matches.
        if moves and trial.program.plays_one_match:
            trial.program.stop_idle_processes()
    return trials


def in_words(failure: Failure | Fault) -> str:
    """A mistake's own words, with its file and line, say more than the kind of fault."""
    if failure.reply and not failure.message.startswith(("The program", FAILED)):
        return f"{failure.message} It answered: {failure.reply}"
    return failure.reply or failure.message
