from ninja import Router

from arena.base import limits
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.core.bots.records import BotRecord
from arena.play.discovery import operations

router = Router(tags=["discovery"])


class BotAtUrl(Body):
    url: str
    game: str | None = None
    name: str | None = None
    offline: bool = False


@router.get("/scan")
def get_scan(request: Request) -> operations.ScanRecord:
    """How far the latest scan has come. The websocket `/ws/scan` sends the same as it changes."""
    return operations.scan_state()


@router.post("/scan")
def start_scan(request: Request) -> operations.ScanRecord:
    """Scans the configured networks in the background. Players join the roster as they answer."""
    limits.SCANS.spend(request.actor)
    operations.start_scan()
    return operations.scan_state()


@router.post("/bots/by-url")
def add_by_url(request: Request, body: BotAtUrl) -> list[BotRecord]:
    """For the organiser. `game` and `name` are taken from the bot's `/ping` when they are left out."""
    bots = operations.add_by_url(
        request.actor, body.url, body.game or "", body.name or "", offline=body.offline
    )
    return [BotRecord(bot, request.actor) for bot in bots]
