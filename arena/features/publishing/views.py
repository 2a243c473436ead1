from django.http import HttpResponse
from django.utils.http import content_disposition_header

from arena.base import limits
from arena.base.errors import Conflict
from arena.base.web.request import Request, page_at
from arena.core.matches.records import public_match
from arena.features.publishing.pages import replay_html


def download_replay(request: Request, match_id: int) -> HttpResponse:
    """It is made to be passed on, so even an owner's copy holds nothing that their bot printed."""
    match = public_match(match_id)
    if not match.ended:
        raise Conflict(f"Match {match_id} has not ended yet.")
    limits.DOWNLOADS.spend(request.actor)
    disposition = content_disposition_header(True, f"{match.game}-{match.pk}.html") or ""
    return HttpResponse(replay_html(match), headers={"Content-Disposition": disposition})


urlpatterns = [page_at("matches/<int:match_id>/replay.html", download_replay, name="download-replay")]
