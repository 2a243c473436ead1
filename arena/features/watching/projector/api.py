from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.watching.projector import operations
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import WallRecord, wall_record

router = Router(tags=["wall"])


class WallSwitches(Body):
    paused: bool | None = None
    hold_before_final: bool | None = None


class NextScene(Body):
    after: str


@router.get("/wall")
def get_wall(request: Request) -> WallRecord:
    """What the projector shows. The websocket `/ws/wall` sends the same as it changes."""
    return wall_record(Wall())


@router.patch("/wall")
def set_wall(request: Request, body: WallSwitches) -> WallRecord:
    """Both switches act on the wall alone. Play goes on."""
    operations.set_switches(request.actor, paused=body.paused, hold_before_final=body.hold_before_final)
    return get_wall(request)


@router.post("/wall/next")
def show_next_scene(request: Request, body: NextScene) -> WallRecord:
    """`after` is the `scene` to leave. It does nothing if another is on, so it is safe to repeat."""
    operations.show_next(request.actor, body.after)
    return get_wall(request)


@router.post("/wall/restart")
def restart_wall(request: Request) -> WallRecord:
    """Tells the tournament on show again from its first scene."""
    operations.start_again(request.actor)
    return get_wall(request)
