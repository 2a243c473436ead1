from tests.access.row import ANYONE, rows

API = rows(ANYONE, "GET /api/wall/demo")
