from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.play.checks import operations
from arena.play.checks.report import CheckRecord

router = Router(tags=["checks"])


class NewCheck(Body):
    game: str
    url: str
    dialect: str = ""


@router.post("/bots/{int:bot_id}/check")
def check_bot(request: Request, bot_id: int) -> CheckRecord:
    """For its owner: plays a few rounds, and gives each call, and the cause and cure of any failure."""
    return operations.check_bot(request.actor, bot_id)


@router.post("/checks")
def check_url(request: Request, body: NewCheck) -> CheckRecord:
    """For the organiser: the same for any URL."""
    return operations.check_url(request.actor, body.game, body.url, body.dialect)
