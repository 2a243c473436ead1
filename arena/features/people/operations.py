"""Gathering people for a match. A seat belongs to the browser that took it, so a reload finds it again."""

import secrets
from collections import deque
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone

from arena.base import limits
from arena.base.actors import Actor
from arena.base.bus import feeds
from arena.base.bus.feeds import Topic
from arena.base.database import exclusive, find
from arena.base.errors import Conflict, Forbidden
from arena.base.names import listed, printable, read_name
from arena.core.bots import policy
from arena.core.bots.players import read_players
from arena.core.matches.lifecycle import void_matches
from arena.core.matches.models import Match
from arena.core.matches.operations import read_settings, start_match
from arena.features.people.models import Party, Person
from games.errors import Refusal
from games.registry import get_game

PARTY_LIFETIME = timedelta(days=7)


def open_party(
    actor: Actor, name: str, game_name: str, bots: Sequence[str], friends: int, settings: Mapping[str, object]
) -> Party:
    """With no friends to wait for, the match starts at once."""
    game = get_game(game_name)
    if friends < 0:
        raise Refusal("The number of friends cannot be negative.")
    game.check_seats(1 + friends + len(bots))
    opponents = [player.bot for player in read_players(game, bots, actor) if player.bot]
    if len(opponents) < len(bots):
        raise Refusal("Count other people as `friends`, and give only bots in `bots`.")
    party = Party(
        host=actor.visitor,
        game=game.slug,
        settings=read_settings(actor, game, settings or game.short_settings),
        seats_for_people=1 + friends,
        bots=[bot.player for bot in opponents],
    )
    limits.INVITATIONS.spend(actor)
    with exclusive():
        policy.check_match(actor, opponents)
        Party.objects.filter(created_at__lt=timezone.now() - PARTY_LIFETIME).delete()
        party.save()
        party = join(actor, party.code, name)
        return party if friends else start(actor, party.code)


def find_party(code: str) -> Party:
    found = Party.objects.select_related("match").filter(code=printable(code).lower())
    return find(found, "There is no such invitation. Ask for the link again, or start a match of your own.")


def person_in(party: Party, actor: Actor) -> Person | None:
    return party.people.filter(visitor=actor.visitor).first()


def join(actor: Actor, code: str, name: str) -> Party:
    """Doing so twice takes one seat."""
    name = read_name(name)
    if not set(name).isdisjoint("=/?"):
        raise Refusal("A player's name cannot hold =, / or ?.")
    with exclusive():
        party = find_party(code)
        if not person_in(party, actor):
            if party.people.count() >= party.seats_for_people:
                raise Conflict("Every seat is taken. You can still watch.")
            party.people.create(visitor=actor.visitor, name=name, seen_at=timezone.now())
            _tell(party)
    return party


def heartbeat(actor: Actor, code: str) -> None:
    party = find_party(code)
    if not party.people.filter(visitor=actor.visitor).update(seen_at=timezone.now()):
        raise Forbidden("You have no seat here.")
    _tell(party)


def leave(actor: Actor, code: str) -> Party:
    """Frees the seat for somebody else. A match in play is void."""
    with exclusive():
        party = stop(actor, code)
        if actor.visitor == party.host:
            raise Conflict("The host keeps their seat. Start a new match instead.")
        party.people.filter(visitor=actor.visitor).delete()
    return party


def start(actor: Actor, code: str) -> Party:
    """The first match, or the next. Asked for while one is in play, it changes nothing."""
    with exclusive():
        party = find_party(code)
        if actor.visitor != party.host:
            raise Forbidden("Only the host may start the match.")
        if party.playing:
            return party
        people = list(party.people.all())
        players = deque([f"{person.name}=human" for person in people] + party.bots)
        first, host = 0, people[0]
        if get_game(party.game).seat_matters:
            # Lots are drawn for the first match. For each later one, all move on by a seat.
            first = secrets.randbelow(len(players)) if host.seat is None else host.seat + 1
        players.rotate(first)
        party.match = start_match(actor, party.game, players, party.settings)
        party.save(update_fields=["match"])
        for seat, person in enumerate(people, first):
            person.seat, person.seen_at = seat % len(players), None
        Person.objects.bulk_update(people, ["seat", "seen_at"])
        _tell(party)
    return party


def go_on_without(actor: Actor, code: str, seats: Sequence[int]) -> Party:
    """For the host, when people have not come to a new match. It frees their seats, and starts with the rest."""
    with exclusive():
        party = find_party(code)
        if actor.visitor != party.host:
            raise Forbidden("Only the host may start without somebody.")
        missing = party.people.filter(seat__in=seats).exclude(visitor=party.host)
        if not (party.match and party.playing and missing.exists()):
            return party
        if party.match.rounds_played:
            raise Conflict("The match has begun. End it, or wait until they forfeit.")
        names = listed([person.name for person in missing])
        void_matches(Match.objects.filter(pk=party.match_id), f"{names} did not come.")
        missing.delete()
        party.match = None
        party.save(update_fields=["match"])
        party.people.update(seat=None)
        _tell(party)
        return start(actor, code) if party.people.count() + len(party.bots) >= 2 else party


def stop(actor: Actor, code: str) -> Party:
    with exclusive():
        party = find_party(code)
        person = person_in(party, actor)
        if person is None:
            raise Forbidden("Only those who play in this match may end it.")
        if party.match_id and person.seat is not None:
            void_matches(Match.objects.open().filter(pk=party.match_id), f"{person.name} ended it.")
        _tell(party)
    return find_party(code)


def _tell(party: Party) -> None:
    feeds.changed(Topic.PARTY.of(party.code))
