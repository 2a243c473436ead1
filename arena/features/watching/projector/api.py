from ninja import Router

from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.core.events.models import Event
from arena.core.tournaments.models import UNDER_WAY, Stage, Tournament
from arena.features.watching.projector import holding
from arena.features.watching.projector.models import Remote
from arena.features.watching.projector.progress import Wall
from arena.features.watching.projector.slides import WallRecord, wall_record
from arena.features.watching.projector.story import PODIUM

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
    if not demo:
        return []
    wall, records = Wall(demo.pk), []
    for scene in wall.story.scenes:
        if scene.position <= PODIUM:
            wall.begin(scene)
            records.append(wall_record(wall))
    return records


@router.patch("/wall")
def set_wall(request: Request, body: WallSwitches) -> WallRecord:
    """`paused` stops only the wall. The other two keep a knockout's matches unplayed until the wall shows them."""
    request.actor.require_organiser("control the wall")
    with exclusive():
        Remote.objects.update_or_create(pk=1, defaults=body.model_dump(exclude_none=True))
        for tournament in Tournament.objects.filter(status__in=UNDER_WAY):
            holding.hold(tournament)
    return _changed()


@router.post("/wall/next")
def show_next_scene(request: Request, body: NextScene) -> WallRecord:
    """`after` is the `scene` to leave. It does nothing if another is on, so it is safe to repeat."""
    request.actor.require_organiser("control the wall")
    wall = Wall()
    if wall.key == body.after and wall.following:
        wall.go_to(wall.following)
    return _changed()


@router.post("/wall/restart")
def restart_wall(request: Request) -> WallRecord:
    """Tells the tournament on show again from its first scene."""
    request.actor.require_organiser("control the wall")
    wall = Wall()
    wall.go_to(wall.story.scenes[0])
    return _changed()


def _changed() -> WallRecord:
    feeds.changed(Topic.WALL)
    return wall_record(Wall())
