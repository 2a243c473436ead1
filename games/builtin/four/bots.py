"""The house bots of four in a row."""

from abc import abstractmethod

from games.builtin.four.grid import IN_COLUMN, ROWS, cell, column_of, playable, threats
from games.builtin.four.rules import MARKS
from games.builtin.four.search import Search, safe_cells
from games.contract import HouseBot, Message
from games.general.bots import AnyLegalMove


class GridReader(HouseBot):
    """Reads the grid from each question, and takes any win that it sees."""

    @abstractmethod
    def choose(self, own: int, theirs: int) -> int:
        """The cells that it likes, as bits. Of several, or of none, it picks by dice."""

    def move(self, question: Message) -> int:
        discs = [0, 0]
        for row, marks in enumerate(question["position"]["grid"]):
            for column, mark in enumerate(marks):
                if mark in MARKS:
                    discs[MARKS.index(mark)] |= cell(column, ROWS - 1 - row)
        own, theirs = discs[question["seat"]], discs[1 - question["seat"]]
        free = playable(own | theirs)
        liked = free & threats(own, own | theirs) or free & self.choose(own, theirs) or free
        return column_of(self.dice.choice(_each(liked)))


class Stacker(GridReader):
    """Piles its discs on top of its own, and never looks at yours."""

    def choose(self, own: int, theirs: int) -> int:
        return own << 1


class Copycat(GridReader):
    """Drops its disc on top of the one that you just played."""

    column = 3

    def observe(self, report: Message) -> None:
        self.column = next((move for move in report["moves"] if move is not None), self.column)

    def choose(self, own: int, theirs: int) -> int:
        return IN_COLUMN[self.column]


class Blocker(GridReader):
    """Has no plan of its own, but never gives away a win in one move."""

    def choose(self, own: int, theirs: int) -> int:
        return safe_cells(own, theirs) or threats(theirs, own | theirs)


class Trapper(GridReader):
    """Makes as many threats as it can, near the centre, and hopes that you miss one."""

    def choose(self, own: int, theirs: int) -> int:
        def promise(each: int) -> float:
            made = threats(own | each, own | theirs | each).bit_count()
            return 4 * made - abs(column_of(each) - 3) + 2 * self.dice.random()

        return max(_each(safe_cells(own, theirs)), key=promise, default=threats(theirs, own | theirs))


class Planner(GridReader):
    """Looks about three moves ahead: a fair match for a careful person."""

    positions = 150

    def choose(self, own: int, theirs: int) -> int:
        cells = _each(safe_cells(own, theirs))
        if len(cells) < 2:
            return sum(cells) or threats(theirs, own | theirs)
        # Dice decide between mirror images, so that two matches against one opponent differ.
        cells.sort(key=lambda each: abs(column_of(each) - 3) + self.dice.random())
        return Search(self.positions).best(own, theirs, cells)


class Champion(Planner):
    """Looks about seven moves ahead, and knows which rows will be its own when the grid fills up."""

    positions = 5000


def _each(cells: int) -> list[int]:
    return [cells & column for column in IN_COLUMN if cells & column]


BOTS = (AnyLegalMove, Stacker, Copycat, Blocker, Trapper, Planner, Champion)
