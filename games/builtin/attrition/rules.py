"""The rules of Attrition."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from games.contract import Message, Rules
from games.rules import shared_ranks
from games.settings import Setting

SETTINGS = (Setting("soldiers", "Soldiers each", 100, 1, 10_000, sets_length=True),)


class War(NamedTuple):
    moves: tuple[int | None, ...]
    scores: tuple[int, ...]
    to_move: tuple[int, ...]
    survived: tuple[int, ...]
    winner: int | None = None
    survivors: int = 0
    claimed: int = 0
    forfeited: frozenset[int] = frozenset()
    absent: frozenset[int] = frozenset()
    """Those that forfeited before the first battle."""


class Attrition(Rules[War]):
    seats_drop_out = True

    def opening(self) -> War:
        armies = (self.settings["soldiers"],) * self.seats
        return War((None,) * self.seats, armies, _to_move(armies), (0,) * self.seats)

    def play(self, state: War, moves: Sequence[int | None]) -> War:
        wagers = [
            max(1, min(move or 1, army)) if army else 0
            for move, army in zip(moves, state.scores, strict=True)
        ]
        armies, winner, survivors, claimed = fight(state.scores, wagers)
        survived = tuple(battles + bool(army) for battles, army in zip(state.survived, armies, strict=True))
        sent = tuple(wager or None for wager in wagers)
        battle = winner, survivors, claimed
        return War(sent, tuple(armies), _to_move(armies), survived, *battle, state.forfeited, state.absent)

    def forfeit(self, state: War, seats: Collection[int]) -> War:
        armies, survived = list(state.scores), list(state.survived)
        for seat in seats:
            if armies[seat] and survived[seat]:
                survived[seat] -= 1
            armies[seat] = 0
        return state._replace(
            scores=tuple(armies),
            to_move=_to_move(armies),
            survived=tuple(survived),
            forfeited=state.forfeited.union(seats),
            absent=state.absent if any(state.moves) else state.absent.union(seats),
        )

    def merits(self, state: War) -> list[tuple[int, int, bool, bool]]:
        return [
            (army, state.survived[seat], seat not in state.forfeited, seat not in state.absent)
            for seat, army in enumerate(state.scores)
        ]

    def possible_moves(self) -> range:
        return range(1, self.settings["soldiers"] * self.seats + 1)

    def briefing(self, seat: int, names: Sequence[str]) -> Message:
        return {}

    def report(self, state: War, seat: int) -> None:
        return None

    def question(self, state: War, seat: int) -> Message:
        """`seats` is every army in seat order, which the `classic` dialect sends in place of `armies`."""
        others = [army for other, army in enumerate(state.scores) if army and other != seat]
        return {"armies": others, "soldiers": state.scores[seat], "seats": state.scores}

    @classmethod
    def recover(cls, briefing: Message, question: Message) -> tuple["Imagined", War, int]:
        """The bot's army is seat 0, and the other living armies follow."""
        armies = (question["soldiers"], *question["armies"])
        rules = Imagined({"soldiers": max(armies)}, len(armies))
        return rules, rules.opening()._replace(scores=armies), 0

    def progress(self, state: War) -> float:
        return 1 - (sum(state.scores) - max(state.scores)) / int(self.settings["soldiers"] * (self.seats - 1))

    def details(self, state: War) -> Message:
        return {
            "winner": state.winner,
            "survivors": state.survivors,
            "claimed": state.claimed,
            "survived": state.survived,
            "ranks": shared_ranks(self.merits(state)),
        }

    def moments(self, before: War, after: War) -> list[tuple[str, str, float]]:
        found: list[tuple[str, str, float]] = [
            ("elimination", f"{{{seat}}} falls", after.survived[seat])
            for seat in before.to_move
            if not after.scores[seat]
        ]
        if after.claimed:
            found.append(("pot", f"{{{after.winner}}} claims {after.claimed}", after.claimed))
        leader = _leader(after.scores)
        if leader is not None and leader != _leader(before.scores):
            found.append(("lead", f"{{{leader}}} takes the lead", after.survived[leader]))
        return found


class Imagined(Attrition):
    """For a bot that looks ahead. In a real war, a wager that is out of range is clamped and not refused."""

    def legal_moves(self, state: War, seat: int) -> range:
        return range(1, state.scores[seat] + 1)


def fight(armies: Sequence[int], wagers: Sequence[int]) -> tuple[list[int], int | None, int, int]:
    """The armies afterwards, the winning seat, its survivors and the soldiers that it claimed."""
    left = [army - wager for army, wager in zip(armies, wagers, strict=True)]
    *losing, largest = sorted(wagers)
    survivors = largest - losing[-1]
    if not survivors:
        return left, None, 0, 0
    winner = wagers.index(largest)
    claimed = sum([wager if wager < survivors else survivors for wager in losing])
    left[winner] += survivors + claimed
    return left, winner, survivors, claimed


def _to_move(armies: Sequence[int]) -> tuple[int, ...]:
    living = tuple(seat for seat, army in enumerate(armies) if army)
    return living if len(living) > 1 else ()


def _leader(armies: Sequence[int]) -> int | None:
    largest = max(armies)
    return armies.index(largest) if armies.count(largest) == 1 else None
