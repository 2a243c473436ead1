from django.db.models.functions import Now
from ninja import Router

from arena.base.errors import Unavailable
from arena.base.records import Record
from arena.base.web.request import Request
from arena.core.matches.leases import WORKER
from arena.core.matches.models import Lease, Match, Status

router = Router(tags=["arena"])


class Health(Record):
    workers: int
    queued: int


@router.get("/health")
def health(request: Request) -> Health:
    """200 while the database answers and a worker is alive, and otherwise 503."""
    workers = Lease.objects.filter(holder__startswith=WORKER, expires_at__gt=Now()).count()
    if not workers:
        raise Unavailable("No worker is running.")
    return Health(workers=workers, queued=Match.objects.filter(status=Status.QUEUED).count())
