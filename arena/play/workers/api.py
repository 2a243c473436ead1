from django.db.models.functions import Now
from ninja import Router

from arena.base.errors import Unavailable
from arena.base.web.request import Request
from arena.core.matches.leases import WORKER
from arena.core.matches.models import Lease, Match, Status
from games.contract import Message

router = Router(tags=["arena"])


@router.get("/health")
def health(request: Request) -> Message:
    """200 while the database answers and a worker is alive, and otherwise 503."""
    workers = Lease.objects.filter(holder__startswith=WORKER, expires_at__gt=Now()).count()
    if not workers:
        raise Unavailable("No worker is running.")
    return {"workers": workers, "queued": Match.objects.filter(status=Status.QUEUED).count()}
