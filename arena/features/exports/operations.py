"""What the organiser does with webhooks."""

from urllib.parse import urlsplit

from django.db.models import Q
from django.utils import timezone

from arena.base import limits
from arena.base.actors import Actor
from arena.base.database import exclusive, find
from arena.base.errors import Conflict
from arena.core.bots.models import KEY_LENGTH
from arena.core.matches.models import ENDED, Match
from arena.core.tournaments.models import FROZEN, OVER, Tournament
from arena.features.exports import outbox
from arena.features.exports.models import Webhook
from games.errors import Refusal


def add_webhook(actor: Actor, typed_url: str, *, rated_only: bool = False) -> Webhook:
    """It is sent every match and tournament that finishes, or is revealed, from now on."""
    actor.require_organiser("add a webhook")
    url = _read_url(typed_url)
    with exclusive():
        if Webhook.objects.filter(url=url).exists():
            raise Conflict("There is a webhook for that URL already.")
        if Webhook.objects.count() >= limits.WEBHOOKS:
            raise Conflict(f"An arena has at most {limits.WEBHOOKS} webhooks.")
        webhook = Webhook(url=url, rated_only=rated_only)
        webhook.last_match = outbox.last_id(Match.unfiltered.all())
        webhook.last_tournament = outbox.last_id(Tournament.objects.all())
        webhook.save()
        unfinished = Match.unfiltered.exclude(pk__in=Match.objects.filter(status__in=ENDED))
        outbox.queue_deliveries(webhook, unfinished, Tournament.objects.filter(FROZEN | ~Q(status__in=OVER)))
    return webhook


def try_webhook(actor: Actor, webhook_id: int) -> Webhook:
    """Sends a `ping`. If that arrives, what is waiting goes out at once."""
    webhook = find_webhook(actor, webhook_id)
    if error := outbox.post(webhook, "ping", "ping", {}):
        raise Conflict(f"The test did not arrive: {error}.")
    failing = Webhook.objects.filter(pk=webhook.pk, failures__gt=0)
    failing.update(next_try=timezone.now(), failures=0, last_error="")
    return find_webhook(actor, webhook_id)


def find_webhook(actor: Actor, webhook_id: int) -> Webhook:
    actor.require_organiser("manage webhooks")
    return find(Webhook.objects.filter(pk=webhook_id), f"There is no webhook {webhook_id}.")


def _read_url(typed: str) -> str:
    """Unlike a bot's address, it keeps its path, query and password exactly, and has no usual port."""
    text = typed.strip()
    url = text if "://" in text else f"http://{text}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url or len(url) > KEY_LENGTH:
        raise Refusal(
            f"A webhook needs an http or https URL of at most {KEY_LENGTH} characters, not {text[:60]!r}."
        )
    return parts.geturl()
