from ninja import Router

from arena.base.records import OPTIONAL, Record
from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.exports import operations, outbox
from arena.features.exports.models import Webhook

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


def webhook_record(webhook: Webhook, **given: str) -> WebhookRecord:
    return WebhookRecord(webhook, waiting=outbox.waiting(webhook), **given)


@router.get("/webhooks")
def list_webhooks(request: Request) -> list[WebhookRecord]:
    """For the organiser."""
    request.actor.require_organiser("see the webhooks")
    return [webhook_record(webhook) for webhook in Webhook.objects.order_by("pk")]


@router.post("/webhooks")
def add_webhook(request: Request, body: NewWebhook) -> WebhookRecord:
    """The URL gets a POST for each match and tournament that finishes. Only this reply has the signing `secret`."""
    webhook = operations.add_webhook(request.actor, body.url, rated_only=body.rated_only)
    return webhook_record(webhook, secret=webhook.secret)


@router.post("/webhooks/{int:webhook_id}/test")
def try_webhook(request: Request, webhook_id: int) -> WebhookRecord:
    """Sends a `ping`, and says why if it does not arrive."""
    return webhook_record(operations.try_webhook(request.actor, webhook_id))


@router.delete("/webhooks/{int:webhook_id}", response={204: None})
def remove_webhook(request: Request, webhook_id: int) -> None:
    operations.find_webhook(request.actor, webhook_id).delete()
