"""While results are sealed, what anyone can read does not depend on them."""

import re

import pytest

from arena.base.actors import OPERATOR
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match
from arena.core.tournaments import operations, overview
from arena.features.watching.tournaments import sockets
from games.errors import Refusal


@pytest.fixture
def freeze(database):
    room = Room.get()
    room.event = Event.objects.create(name="Finale", game="attrition")
    room.save()

    def freeze():
        Event.objects.update(frozen_at=room.event.created_at)
        Match.unfiltered.open().update(sealed=True)

    return freeze


def all_that_a_guest_reads(client, tournament):
    record = client.get(f"/api/tournaments/{tournament.pk}").json()
    del record["seconds"]
    # First, since pages show what the feed last read.
    frames = [sockets.load_one(tournament.pk), sockets.load_latest()]
    page = tournament.get_absolute_url()
    pages = [client.get(path).content.decode() for path in ("/tournaments", page, f"{page}?seed=1")]
    return [
        record,
        client.get("/api/tournaments").json(),
        *frames,
        *(re.sub(r"\w{64}|\w+\s\w+ ago|now", "", text) for text in pages),
    ]


@pytest.mark.parametrize("kept", [False, True])
@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("round-robin", {}),
        ("swiss", {}),
        ("single-elimination", {"series": 3}),
        ("double-elimination", {}),
        ("tables", {"table_size": 3}),
    ],
)
def test_nothing_public_changes_between_the_freeze_and_the_reveal(
    create, play, client, record, freeze, monkeypatch, format, options, kept
):
    monkeypatch.setattr(overview, "FIXTURES_WORTH_CACHING", 0 if kept else 1000)
    tournament = create(7, format, "attrition", options=options)
    tournament.matches.exclude(pk=tournament.matches.order_by("pk").first().pk).update(held=True)
    play()
    freeze()
    at_the_freeze = all_that_a_guest_reads(client, tournament)
    assert (at_the_freeze[0]["frozen"], len(at_the_freeze[0]["matches"])) == (True, 1)

    Match.unfiltered.update(held=False)
    play()
    tournament.refresh_from_db()
    assert tournament.status == "finished"
    assert all_that_a_guest_reads(client, tournament) == at_the_freeze

    Match.unfiltered.update(sealed=False)
    assert (record(tournament)["status"], record(tournament)["frozen"]) == ("finished", False)
    assert len(record(tournament)["matches"]) == tournament.matches.count()


def test_no_knockout_is_seeded_from_frozen_standings_which_only_the_control_page_shows(
    create, play, freeze, organiser
):
    freeze()
    tournament = create()
    play()
    with pytest.raises(Refusal, match="would give them away"):
        operations.create_from_top(OPERATOR, tournament.pk, 2, operations.playoff_plan(tournament))
    link = f'href="/matches/{tournament.all_matches.first().pk}"'
    assert link in organiser.get(tournament.control_url).content.decode()
    assert link not in organiser.get(tournament.get_absolute_url()).content.decode()
