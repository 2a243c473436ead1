from tests.access.row import ONLY_THE_OWNER, rows

API = rows(ONLY_THE_OWNER, "POST /api/parties/{party}/heartbeat")
