"""The tables in docs/security.md say what arena/base/limits.py holds: all of it, and nothing else."""

import re
from pathlib import Path

from arena.base import limits
from arena.base.rates import Rate

ROOT = Path(__file__).parents[2]
DOC = (ROOT / "docs" / "security.md").read_text(encoding="utf-8")
KIB, MIB = 2**10, 2**20

# By name: the unit in which the doc gives the limit, and the words round it.
WORDING = {
    "NAME_LENGTH": (1, "| the name of a bot or player | {} characters |"),
    "TITLE_LENGTH": (1, "| the name of an event or tournament | {} characters |"),
    "ANNOUNCEMENT_LENGTH": (1, "| an announcement | {} characters |"),
    "CLASS_SIZE": (1, "| a class list | {} people"),
    "CLASS_CELL_LENGTH": (1, "people, and {} characters in a cell |"),
    "REQUEST_BYTES": (MIB, "| a request's body | {} MiB |"),
    "SOCKET_MESSAGE_BYTES": (KIB, "| a websocket message | {} KiB |"),
    "HAND_IN_BYTES": (1, "or the editor's draft | {} bytes"),
    "KEPT_BYTES_PER_BOT": (1, "and {} kept for one bot |"),
    "BOTS_PER_OWNER": (1, "| bots of one owner | {}, unless"),
    "ENTRANTS": (1, "| a tournament | {} entrants"),
    "TOURNAMENT_MATCHES": (1, "entrants and {} matches |"),
    "WEBHOOKS": (1, "| webhooks | {} |"),
    "QUEUED_MATCHES": (1, "| queued matches | {};"),
    "QUEUED_CASUAL_MATCHES": (1, "past {}, only those of tournaments"),
    "OPEN_MATCHES_PER_ADDRESS": (1, "| matches going from one address | {} |"),
    "OPEN_GAUNTLET_MATCHES_PER_ADDRESS": (1, "| gauntlet matches waiting from one address | {} |"),
    "SLOWEST_PACE": (1, "| pace | {} to"),
    "FASTEST_PACE": (1, "to {} rounds a second"),
    "BORROWED_BOT_SECONDS": (60, "| a match on other people's bots | {} minutes"),
    "SLOW_READ_SECONDS": (1, "takes beyond {} s"),
    "REQUESTS_AT_ONCE": (1, "| requests being answered | {},"),
    "REQUESTS_AT_ONCE_PER_ADDRESS": (1, "and {} from one address | the others wait"),
    "OPEN_REQUESTS_PER_ADDRESS": (1, "the others wait, up to {} from one address"),
    "CONNECTIONS_PER_ADDRESS": (1, "| open, from one address | {} |"),
    "BYTES_HELD_PER_ADDRESS": (MIB, "besides its largest | {} MiB |"),
    "SOCKETS": (1, "| websockets | {},"),
    "SOCKETS_PER_ADDRESS": (1, "and {} from one address | the handshake is refused"),
    "STRAY_SOCKET_BYTES_A_MINUTE": (KIB, "fragments on a websocket | {} KiB a minute"),
    "BOT_CAPACITY": (1, "| matches at once | {} |"),
    "BOT_MESSAGE_BYTES": (KIB, "| one message | {} KiB |"),
    "BOT_MESSAGE_NESTING": (1, "| nesting | {} levels |"),
    "UNASKED_MESSAGES_A_SECOND": (1, "answer no request | {} a second"),
    "UNASKED_MESSAGES_IN_A_BURST": (1, "in bursts of {},"),
    "UNREAD_MESSAGES": (1, "| messages left unread | {},"),
    "UNREAD_MESSAGES_PER_MATCH": (1, "and {} more for each further match |"),
    "SECONDS_TO_SAY_HELLO": (1, "`hello` | {} seconds"),
}


def named(kind):
    return {name: value for name, value in vars(limits).items() if name.isupper() and isinstance(value, kind)}


def test_the_table_of_rates_lists_every_rate():
    table = DOC.partition("| Rate | A minute |")[2].partition("\n\n")[0]
    listed = re.findall(r"^\| ([^|]+) \| ([\d,]+) \|", table, re.MULTILINE)
    assert dict(listed) == {rate.what: f"{rate.per_minute:,}" for rate in named(Rate).values()}


def test_every_other_limit_is_given_with_its_value():
    numbers = named(int | float)
    assert numbers.keys() == WORDING.keys()
    wanted = [words.format(f"{numbers[name] / unit:,.10g}") for name, (unit, words) in WORDING.items()]
    assert [words for words in wanted if words not in DOC] == []


def test_no_rate_is_made_anywhere_else():
    makers = [
        path.name for path in (ROOT / "arena").rglob("*.py") if re.search(r"\bRate\(", path.read_text())
    ]
    assert makers == ["limits.py"]
