from arena.base.actors import OPERATOR
from arena.features.classes import marks
from arena.features.exports.sheets import Sheet
from tests.access.row import ORGANISER, Row, rows

ADMIN = rows(ORGANISER, "GET /admin/class/?graded={graded}", "GET /admin/class/?tournament={finished}")
PAGES = rows(ORGANISER, "GET /results/class/results.csv?graded={graded}")
API = [
    Row("POST /api/class/columns", ORGANISER, {"text": "name,id\nAda,1"}),
    Row("DELETE /api/class/marks/{graded}", ORGANISER),
]


def prepare(values, people):
    return {"graded": marks.keep(OPERATOR, "Week 1", Sheet(["name", "mark"], [["Ada", 1.0]])).pk}
