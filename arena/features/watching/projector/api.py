from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.core.events.models import Event
from arena.core.tournaments.models import Stage
from arena.features.watching.projector import operations
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import WallRecord, demo_records, wall_record

router = Router(tags=["wall"])


class WallSwitches(Body):
    paused: bool | None = None
    hold_before_final: bool | None = None
    round_by_round: bool | None = None


class NextScene(Body):
    after: str


@router.get("/wall")
def get_wall(request: Request) -> WallRecord:
    """What the projector shows. The websocket `/ws/wall` sends the same as it changes."""
    return wall_record(Wall())


@router.get("/wall/demo")
def get_demo(request: Request) -> list[WallRecord]:
    """All the scenes of the demo, for a browser to show at its own time. It is empty until the demo has been played."""
    demo = Event.objects.filter(is_demo=True, tournaments__status=Stage.FINISHED).last()
    return demo_records(demo) if demo else []


@router.patch("/wall")
def set_wall(request: Request, body: WallSwitches) -> WallRecord:
    """`paused` stops only the wall. The other two keep a knockout's matches unplayed until the wall shows them."""
    operations.set_switches(request.actor, **body.model_dump(exclude_none=True))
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
