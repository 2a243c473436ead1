"""Sends webhooks from a thread of the web process, so that a slow receiver holds up no match.

Deliveries are worked out from the stored matches and tournaments, not from a signal, so a crash loses none. Each is
deleted only after its receiver has accepted it, so a crash in between sends it twice, with the same id.
"""

import hmac
import logging
import time
from datetime import timedelta

import orjson
import requests
from django.db import connection
from django.db.models import F, Max, Model, Q, QuerySet
from django.utils import timezone

from arena.base import limits
from arena.base.database import exclusive
from arena.base.errors import Conflict
from arena.core.events.models import Event
from arena.core.matches.models import ENDED, Match, Status
from arena.core.matches.records import match_record
from arena.core.tournaments.models import FROZEN, OVER, Tournament
from arena.core.tournaments.records import tournament_record
from arena.features.exports.models import Delivery, Webhook
from games.contract import Message

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
SECONDS_TO_ANSWER = 5
LEASE = timedelta(seconds=20)
"""One web process at a time sends to a webhook. Each delivery renews its lease for this long."""
LONGEST_WAIT_SECONDS = 120
SENT_AT_ONCE = 100
QUEUED_AT_ONCE = 5000


def subscribe(webhook: Webhook) -> None:
    """Saves a new one. It is sent every match and tournament that finishes, or is revealed, from now on."""
    with exclusive():
        if Webhook.objects.filter(url=webhook.url).exists():
            raise Conflict("There is a webhook for that URL already.")
        if Webhook.objects.count() >= limits.WEBHOOKS:
            raise Conflict(f"An arena has at most {limits.WEBHOOKS} webhooks.")
        webhook.last_match, webhook.last_tournament = map(_last_id, _unseen(webhook))
        webhook.save()
        unfinished = Match.unfiltered.exclude(pk__in=Match.objects.filter(status__in=ENDED))
        _queue(webhook, unfinished, Tournament.objects.filter(FROZEN | ~Q(status__in=OVER)))


def keep_sending() -> None:
    while True:
        try:
            while send_due():
                pass
        except Exception:
            logger.exception("Sending webhooks failed")
            connection.close()
        time.sleep(POLL_SECONDS)


def send_due() -> bool:
    """Sends a batch to each webhook that is not waiting for a retry. Returns whether anything was delivered."""
    delivered = False
    # A try that is further off than the longest wait means that the clock was set back.
    now, longest = timezone.now(), timedelta(seconds=2 * LONGEST_WAIT_SECONDS)
    for webhook in Webhook.objects.filter(Q(next_try__lte=now) | Q(next_try__gt=now + longest)):
        if due := _due(webhook):
            delivered |= _send(webhook, due)
    return delivered


def post(webhook: Webhook, kind: str, delivery_id: str, news: Message) -> str:
    """Returns what went wrong, or nothing. It never quotes the URL, which may hold a secret."""
    body = orjson.dumps({"type": kind, "id": delivery_id, **news})
    headers = {
        "Content-Type": "application/json",
        "X-Arena-Signature": "sha256=" + hmac.new(webhook.secret.encode(), body, "sha256").hexdigest(),
    }
    try:
        # Streamed, so that the answer's body is never read.
        with requests.post(
            webhook.url, body, headers=headers, timeout=SECONDS_TO_ANSWER, allow_redirects=False, stream=True
        ) as reply:
            return "" if 200 <= reply.status_code < 300 else f"it answered with status {reply.status_code}"
    except requests.Timeout:
        return f"it did not answer within {SECONDS_TO_ANSWER} s"
    except requests.exceptions.SSLError:
        return "its certificate is not trusted, or it does not speak https"
    except (requests.RequestException, ValueError):
        return "it could not be reached"


def _queue_new(webhook: Webhook) -> None:
    """Makes deliveries for the matches and tournaments that were created since it last looked."""
    while any(rows.exists() for rows in _unseen(webhook)):
        # Matches and tournaments are created under this lock, so none with a lower id can appear later.
        with exclusive():
            if not Webhook.objects.filter(pk=webhook.pk).exists():
                return
            webhook.refresh_from_db(fields=["last_match", "last_tournament"])
            matches, tournaments = _unseen(webhook)
            webhook.last_match = _last_id(matches.order_by("pk")[:QUEUED_AT_ONCE]) or webhook.last_match
            webhook.last_tournament = _last_id(tournaments) or webhook.last_tournament
            _queue(webhook, matches.filter(pk__lte=webhook.last_match), tournaments)
            webhook.deliveries.filter(match__status=Status.VOID).delete()
            webhook.save(update_fields=["last_match", "last_tournament"])


def _queue(webhook: Webhook, matches: QuerySet[Match], tournaments: QuerySet[Tournament]) -> None:
    demos = Event.objects.filter(is_demo=True)
    matches = matches.filter(rated=True) if webhook.rated_only else matches
    for field, owed in (("match_id", matches), ("tournament_id", tournaments)):
        ids = owed.exclude(event__in=demos).order_by("pk").values_list("pk", flat=True)
        Delivery.objects.bulk_create(Delivery(webhook=webhook, **{field: pk}) for pk in ids)


def _last_id(rows: QuerySet[Model]) -> int:
    return int(rows.aggregate(last=Max("pk", default=0))["last"])


def _unseen(webhook: Webhook) -> tuple[QuerySet[Match], QuerySet[Tournament]]:
    matches = Match.unfiltered.filter(pk__gt=webhook.last_match)
    return matches, Tournament.objects.filter(pk__gt=webhook.last_tournament)


def _due(webhook: Webhook) -> list[Delivery]:
    """Matches before their tournament. One that was refused goes to the back, and so blocks no other."""
    # Read first: a tournament that has finished by now has all its matches in what follows.
    tournaments = list(webhook.due_tournaments().select_related("tournament").order_by("pk")[:SENT_AT_ONCE])
    _queue_new(webhook)
    matches = webhook.due_matches().select_related("match").prefetch_related("match__seats")
    due = [*matches.order_by("attempts", "pk")[:SENT_AT_ONCE], *tournaments]
    return sorted(due, key=lambda delivery: delivery.attempts)[:SENT_AT_ONCE]


def _send(webhook: Webhook, due: list[Delivery]) -> bool:
    ours = Webhook.objects.filter(pk=webhook.pk)
    if not ours.filter(next_try=webhook.next_try).update(next_try=timezone.now() + LEASE):
        return False
    failures = webhook.failures
    for delivery in due:
        owed = Delivery.objects.filter(pk=delivery.pk)
        if error := post(webhook, *_news(delivery)):
            wait = timedelta(seconds=min(2**failures, LONGEST_WAIT_SECONDS))
            owed.update(attempts=F("attempts") + 1)
            ours.update(next_try=timezone.now() + wait, failures=failures + 1, last_error=error)
            return False
        failures = 0
        with exclusive():
            if delivery.tournament:
                owed.update(told_ending=delivery.tournament.ended_at, attempts=0)
            else:
                owed.delete()
            done = {"delivered": F("delivered") + 1, "failures": 0, "last_error": ""}
            if not ours.update(next_try=timezone.now() + LEASE, **done):
                break
    ours.update(next_try=timezone.now())
    return True


def _news(delivery: Delivery) -> tuple[str, str, Message]:
    if match := delivery.match:
        tournament_id = Tournament.objects.filter(fixtures__match=match).values_list("pk", flat=True).first()
        record = match_record(match) | {"event": match.event_id, "tournament": tournament_id}
        return "match.finished", f"match-{match.pk}", {"match": record}
    assert delivery.tournament
    record = tournament_record(delivery.tournament, matches=False)
    return "tournament.finished", f"tournament-{record['id']}-{record['ended_at']}", {"tournament": record}
