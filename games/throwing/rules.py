"""What the rules of the throwing games have in common."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Protocol, Self, TypeVar

from games.contract import Message, Move, Rules, State

BOTH = (0, 1)


class DuelState(State, Protocol):
    @property
    def forfeited(self) -> tuple[int, ...]: ...

    def _replace(self, *args: Any, **changes: Any) -> Self: ...


D = TypeVar("D", bound=DuelState)


class DuelRules(Rules[D]):
    beats: ClassVar[Mapping[str, Collection[str]]]
    """Each move, and the moves that it beats."""

    briefed: ClassVar[Mapping[str, str]]
    """Each key of the start body, and the setting that it carries."""

    @abstractmethod
    def score_by_forfeit(self, state: D, seat: int) -> int:
        """The score of a seat whose opponent forfeits: enough that it loses no tie-break by that."""

    def winner(self, first: str | None, second: str | None) -> int | None:
        """The seat that takes a throw. A missing move loses to any move."""
        if first == second:
            return None
        return 0 if first is not None and (second is None or second in self.beats[first]) else 1

    def forfeit(self, state: D, seats: Collection[int]) -> D:
        scores = tuple(
            score if seat in seats else max(score, self.score_by_forfeit(state, seat))
            for seat, score in enumerate(state.scores)
        )
        return state._replace(scores=scores, to_move=(), forfeited=tuple(seats))

    def merits(self, state: D) -> Sequence[int]:
        return [-1 if seat in state.forfeited else score for seat, score in enumerate(state.scores)]

    def briefing(self, seat: int, names: Sequence[str]) -> Message:
        settings = {key: self.settings[name] for key, name in self.briefed.items()}
        return {"opponentName": names[1 - seat], **settings}

    @classmethod
    def from_briefing(cls, briefing: Message) -> tuple[Self, int]:
        """A bot is not told its seat, and both seats are alike."""
        return cls({name: briefing[key] for key, name in cls.briefed.items()}, 2), 0

    def replay(self, state: D, own_move: Move, report: Any) -> D:
        return self.play(state, (own_move, report))

    def question(self, state: D, seat: int) -> Message | None:
        return None

    def report(self, state: D, seat: int) -> Any:
        """The opponent's move. In place of a missing one comes a move that the seat's own beats."""
        theirs: str | None = state.moves[1 - seat]
        if theirs is not None:
            return theirs
        own = state.moves[seat]
        return next(iter(self.beats[own] if own else self.beats))

    def moments(self, before: D, after: D) -> list[tuple[str, str, float]]:
        for seat in BOTH:
            if before.scores[seat] <= before.scores[1 - seat] and after.scores[seat] > after.scores[1 - seat]:
                # The later the lead changes, the more it matters.
                return [("lead", f"{{{seat}}} takes the lead", sum(after.scores))]
        return []
