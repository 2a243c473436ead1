from contextlib import suppress
from urllib.parse import urlsplit

from django.utils import timezone
from ninja import Router

from arena.base.database import find
from arena.base.errors import Conflict
from arena.base.records import OPTIONAL, Record
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.core.bots.models import KEY_LENGTH
from arena.features.exports import outbox
from arena.features.exports.models import Webhook
from games.errors import Refusal

router = Router(tags=["webhooks"])


class NewWebhook(Body):
    url: str
    rated_only: bool = False


class WebhookRecord(Record):
    id: int
    url: str
    rated_only: bool
    delivered: int
    waiting: int
    last_error: str
    secret: str = OPTIONAL


@router.get("/webhooks")
def list_webhooks(request: Request) -> list[WebhookRecord]:
    """For the organiser."""
    request.actor.require_organiser("see the webhooks")
    return [WebhookRecord(webhook) for webhook in Webhook.objects.order_by("pk")]


@router.post("/webhooks")
def add_webhook(request: Request, body: NewWebhook) -> WebhookRecord:
    """The URL gets a POST for each match and tournament that finishes. Only this reply has the signing `secret`."""
    request.actor.require_organiser("add a webhook")
    webhook = Webhook(url=_read_url(body.url), rated_only=body.rated_only)
    outbox.subscribe(webhook)
    return WebhookRecord(webhook, secret=webhook.secret)


@router.post("/webhooks/{int:webhook_id}/test")
def try_webhook(request: Request, webhook_id: int) -> WebhookRecord:
    """Sends a `ping`, and says why if it does not arrive. If it does, what is waiting goes out at once."""
    if error := outbox.post(_find(request, webhook_id), "ping", "ping", {}):
        raise Conflict(f"The test did not arrive: {error}.")
    failing = Webhook.objects.filter(pk=webhook_id, failures__gt=0)
    failing.update(next_try=timezone.now(), failures=0, last_error="")
    return WebhookRecord(_find(request, webhook_id))


@router.delete("/webhooks/{int:webhook_id}", response={204: None})
def remove_webhook(request: Request, webhook_id: int) -> None:
    _find(request, webhook_id).delete()


def _find(request: Request, webhook_id: int) -> Webhook:
    request.actor.require_organiser("manage webhooks")
    return find(Webhook.objects.filter(pk=webhook_id), f"There is no webhook {webhook_id}.")


def _read_url(typed: str) -> str:
    """Unlike a bot's address, it keeps its path, query and password exactly, and has no usual port."""
    url = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isprintable() and " " not in url and len(url) <= KEY_LENGTH
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.geturl()
    raise Refusal(f"{typed[:60]!r} is no http or https URL of at most {KEY_LENGTH} characters.")
