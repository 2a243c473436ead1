from typing import Any

from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.training.sparring import operations
from arena.features.training.sparring.records import GauntletRecord, gauntlet_record

router = Router(tags=["sparring"])


class NewGauntlet(Body):
    game: str
    player: str
    settings: dict[str, Any] | None = None
    matches: int | None = None
    seed: int | str | None = None


@router.post("/gauntlets")
def start_gauntlet(request: Request, body: NewGauntlet) -> GauntletRecord:
    """Plays one of your bots, as `bot:ID`, in `matches` matches against each house bot."""
    gauntlet = operations.start_gauntlet(
        request.actor, body.game, body.player, body.settings, matches=body.matches, seed=body.seed
    )
    return gauntlet_record(request.actor, gauntlet)


@router.get("/gauntlets/{int:gauntlet_id}")
def get_gauntlet(request: Request, gauntlet_id: int) -> GauntletRecord:
    """Once it has ended, `opponents` is hardest first, and `habits` is filled for those who may scout the bot."""
    return gauntlet_record(request.actor, operations.find_gauntlet(gauntlet_id))


@router.post("/gauntlets/{int:gauntlet_id}/stop")
def stop_gauntlet(request: Request, gauntlet_id: int) -> GauntletRecord:
    return gauntlet_record(request.actor, operations.stop_gauntlet(request.actor, gauntlet_id))
