from arena.base.actors import OPERATOR
from arena.features.joining.code.operations import hand_in
from tests.access.row import ANYONE, ORGANISER, OWNER, Row, rows

PAGES = rows(ANYONE, "GET /bots/mine", "GET /join/brython.js")
API = [
    Row("POST /api/bots/{connecting}/hand-ins?filename=bot.py", OWNER, {"any": "text"}),
    *rows(OWNER, "GET /api/bots/{connecting}/hand-ins", "GET /api/bots/{connecting}/hand-ins/{hand_in}"),
    Row("POST /api/bots/{connecting}/hand-ins/{hand_in}/check", ORGANISER, {"passed": True}),
    Row("GET /api/hand-ins", ORGANISER),
    Row("POST /api/bots/running-code", frozenset({"owner", "other owner"}), {"sha256": "0" * 64}),
    Row("GET /api/bots/{connecting}/draft", OWNER),
    Row("PUT /api/bots/{connecting}/draft", OWNER, {"language": "python", "text": "pass"}),
]


def prepare(values, people):
    return {"hand_in": hand_in(OPERATOR, values["connecting"], "bot.py", b"pass").version}
