"""The formats, by name."""

import re

from games.competition.formats.contract import Format
from games.competition.formats.elimination import DoubleElimination, SingleElimination
from games.competition.formats.ladder import Ladder
from games.competition.formats.round_robin import RoundRobin
from games.competition.formats.swiss import Swiss
from games.competition.formats.tables import Tables
from games.errors import unknown

_ALL: tuple[type[Format], ...] = (RoundRobin, Swiss, SingleElimination, DoubleElimination, Tables, Ladder)
FORMATS = {format.slug: format for format in _ALL}


def get_format(name: str) -> type[Format]:
    """`round-robin`, `Round Robin` and `round_robin` are one format."""
    typed = re.sub(r"[\s_-]", "", name).lower()
    for slug, format in FORMATS.items():
        if typed == slug.replace("-", ""):
            return format
    raise unknown("format", name, FORMATS)
