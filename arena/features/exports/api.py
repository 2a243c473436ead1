from django.http import HttpResponse
from ninja import Router

from arena.base.web.bodies import Body
from arena.base.web.request import Request
from arena.features.exports import operations, outbox
from arena.features.exports.models import Webhook
from games.contract import Message

router = Router(tags=["webhooks"])


class NewWebhook(Body):
    url: str
    rated_only: bool = False


def webhook_record(webhook: Webhook) -> Message:
    return {
        "id": webhook.pk,
        "url": webhook.url,
        "rated_only": webhook.rated_only,
        "delivered": webhook.delivered,
        "waiting": outbox.waiting(webhook),
        "last_error": webhook.last_error,
    }


@router.get("/webhooks")
def list_webhooks(request: Request) -> list[Message]:
    """For the organiser."""
    request.actor.require_organiser("see the webhooks")
    return [webhook_record(webhook) for webhook in Webhook.objects.order_by("pk")]


@router.post("/webhooks")
def add_webhook(request: Request, body: NewWebhook) -> Message:
    """The URL gets a POST for each match and tournament that finishes. Only this reply has the signing `secret`."""
    webhook = operations.add_webhook(request.actor, body.url, rated_only=body.rated_only)
    return webhook_record(webhook) | {"secret": webhook.secret}


@router.post("/webhooks/{int:webhook_id}/test")
def try_webhook(request: Request, webhook_id: int) -> Message:
    """Sends a `ping`, and says why if it does not arrive."""
    return webhook_record(operations.try_webhook(request.actor, webhook_id))


@router.delete("/webhooks/{int:webhook_id}")
def remove_webhook(request: Request, webhook_id: int) -> HttpResponse:
    operations.remove_webhook(request.actor, webhook_id)
    return HttpResponse(status=204)
