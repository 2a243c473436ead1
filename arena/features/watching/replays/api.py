import gzip

from django.http import HttpResponse
from django.middleware.gzip import re_accepts_gzip
from ninja import Query, Router

from arena.base.errors import NotFound
from arena.base.web.paging import Paging, one_page
from arena.base.web.request import Request
from arena.core.matches.records import public_match
from arena.features.watching.replays.asking import AnswerRecord, ask_again
from arena.features.watching.replays.faults import FaultRecord, fault_records, faults_of
from arena.features.watching.replays.frames import ReplayOverview, replay_of
from arena.features.watching.replays.turns import PrintedRecord, TurnRecord, before_turn, printed_for
from games.contract import Message

router = Router(tags=["replays"])


@router.get("/matches/{int:match_id}/replay", response=ReplayOverview)
def get_replay(request: Request, match_id: int) -> HttpResponse:
    """The moments that mattered, evenly spaced frames and response times for charts, faults and forfeits."""
    return _packed_json(request, replay_of(public_match(match_id)).overview)


@router.get("/matches/{int:match_id}/replay/{int:stretch}", response=list[Message])
def get_frames(request: Request, match_id: int, stretch: int) -> HttpResponse:
    """The frames from round `stretch * stretch_length` on, after the few that lead up to it."""
    stretches = replay_of(public_match(match_id)).stretches
    if stretch >= len(stretches):
        raise NotFound(f"The stretches of this replay go from 0 to {len(stretches) - 1}.")
    return _packed_json(request, stretches[stretch])


@router.get("/matches/{int:match_id}/faults")
def list_faults(
    request: Request, response: HttpResponse, match_id: int, paging: Query[Paging]
) -> list[FaultRecord]:
    """By round. A bot's owner and the organiser also get what was `sent` and the start of the `reply`."""
    match = public_match(match_id)
    return fault_records(match, one_page(request, response, faults_of(match), paging), request.actor)


@router.get("/matches/{int:match_id}/printed")
def list_printed(request: Request, match_id: int) -> list[PrintedRecord]:
    """What your own bots printed or raised, by round. It is empty for anyone else."""
    return printed_for(request.actor, public_match(match_id))


@router.get("/matches/{int:match_id}/seats/{int:seat}/turns/{int:number}")
def get_turn(request: Request, match_id: int, seat: int, number: int) -> TurnRecord:
    """What your bot was asked in its last turn up to round `number`, and its move."""
    return before_turn(request.actor, public_match(match_id), seat, number)[1]


@router.post("/matches/{int:match_id}/seats/{int:seat}/turns/{int:number}/ask")
def ask_turn_again(request: Request, match_id: int, seat: int, number: int) -> AnswerRecord:
    """Asks your bot, as it runs now, the question of that turn. Nothing is stored."""
    return ask_again(request.actor, match_id, seat, number)


def _packed_json(request: Request, packed: bytes) -> HttpResponse:
    headers = {"Content-Type": "application/json", "Vary": "Accept-Encoding"}
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        return HttpResponse(packed, headers=headers | {"Content-Encoding": "gzip"})
    return HttpResponse(gzip.decompress(packed), headers=headers)
