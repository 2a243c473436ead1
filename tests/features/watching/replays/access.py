from arena.core.matches.models import Seat
from tests.access.row import ANYONE, OWNER, Row, rows

PAGES = rows(ANYONE, "GET /matches/{played}/replay.html")
API = [
    *rows(ANYONE, "GET /api/matches/{played}/printed"),
    *rows(OWNER, "GET /api/matches/{played}/seats/{played_seat}/turns/1"),
    Row("POST /api/matches/{played}/seats/{played_seat}/turns/1/ask", OWNER),
]


def prepare(values, people):
    seat = Seat.objects.filter(bot=values["bot"], match__rounds_played__gt=0).first()
    return {"played": seat.match_id, "played_seat": seat.number}
