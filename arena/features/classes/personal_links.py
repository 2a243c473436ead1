"""What a personal link opens: its student's bots, and their team's bots in the current event."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db.models import Q

from arena.base import limits
from arena.base.actors import STUDENT, Actor
from arena.base.database import exclusive
from arena.base.errors import Forbidden
from arena.base.web.request import Request
from arena.core.accounts.models import Token
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot, BotQuerySet
from arena.core.events.models import Event, Student
from arena.features.joining import browser_tokens
from arena.features.organiser.operations import organising


def follow_link(actor: Actor, secret: str) -> Student:
    limits.WRONG_CODES.spend(actor, 0)
    student = Student.objects.filter(secret=secret.lower()).first()
    if student is None:
        limits.WRONG_CODES.charge(actor, 1)
        raise Forbidden("This personal link is mistyped or was replaced. Ask the organiser for yours.")
    if student.banned:
        raise Forbidden("The organiser has banned you from this arena.")
    return student


def bots_open_to(student: Student, event: Event | None) -> BotQuerySet:
    teams = Q(owner__in=[it.visitor for it in student.teammates()], event=event)
    return Bot.objects.filter(Q(owner=student.visitor) | teams).order_by("pk")


def sign_in_to_bots(request: Request, event: Event | None) -> None:
    """Gives a student's browser a token for each bot that it lacks, such as one that a teammate has just entered."""
    actor = request.actor
    if not (actor.is_student and browser_tokens.is_from_a_page(request)):
        return
    for student in Student.objects.filter(pk=actor.visitor.removeprefix(STUDENT), banned=False):
        lacking = bots_open_to(student, event).exclude(pk__in=actor.bot_ids)
        if lacking.exists():
            # Read again under the lock, so that no token is issued on a link that is being replaced.
            with exclusive():
                unchanged = Student.objects.filter(secret=student.secret, team=student.team, banned=False)
                for bot in lacking if unchanged.exists() else ():
                    browser_tokens.remember(request, bot, issue_owner_token(bot))
                    request.actor = replace(request.actor, bot_ids=request.actor.bot_ids | {bot.pk})


@contextmanager
def changing_access(actor: Actor, action: str) -> Iterator[None]:
    """Revokes the tokens of every bot that some link opens no longer, since its holder may have kept one."""
    with organising(actor, action):
        before = _links_by_bot()
        yield
        after = _links_by_bot()
        Token.objects.filter(bot__in=[pk for pk, links in before.items() if links - after[pk]]).delete()


def _links_by_bot() -> defaultdict[int, set[str]]:
    students, of_side = {it.visitor: it for it in Student.objects.all()}, defaultdict(set)
    for student in students.values():
        if not student.banned:
            of_side[student.side].add(student.secret)
    links = defaultdict(set)
    for pk, owner in Bot.objects.filter(owner__startswith=STUDENT).values_list("pk", "owner"):
        if owner in students:
            links[pk] = of_side[students[owner].side] | {students[owner].secret}
    return links
