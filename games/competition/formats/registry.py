"""The formats, by name."""

from games.competition.formats.contract import Format
from games.competition.formats.elimination import DoubleElimination, SingleElimination
from games.competition.formats.ladder import Ladder
from games.competition.formats.round_robin import RoundRobin
from games.competition.formats.swiss import Swiss
from games.competition.formats.tables import Tables
from games.errors import look_up

_ALL: tuple[type[Format], ...] = (RoundRobin, Swiss, SingleElimination, DoubleElimination, Tables, Ladder)
FORMATS = {format.slug: format for format in _ALL}


def get_format(name: str) -> type[Format]:
    return FORMATS.get(name) or look_up("format", name, FORMATS)
