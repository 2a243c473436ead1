"""Playing matches again and withdrawing bots: what they say first, what they wait for, and undoing them."""

import pytest
from django.utils import timezone

from arena.core.bots import presence
from arena.core.bots.models import Bot
from arena.core.matches.models import Match
from arena.core.tournaments import automatic_steps
from tests.support.bots import SocketBot, plays
from tests.support.roster import enlist

FINITE = ["round-robin", "swiss", "single-elimination", "double-elimination", "tables"]
LONG_AGO = {"since": "2000-01-01T00:00:00Z"}


def results(record):
    return {key: record[key] for key in ("status", "ended_at", "standings", "matches", "note")}


def entrant(tournament, name):
    return f"/{tournament.pk}/entrants/{tournament.entrants.get(label=name).pk}"


def test_a_preview_says_how_many_would_be_void_and_changes_nothing(create, play, record, send):
    tournament = create(4, "single-elimination")
    play()
    before = record(tournament)
    preview = send(f"/{tournament.pk}/replay?preview=true", {"matches": [before["matches"][0]["id"]]})
    assert (preview["voided"], preview["undo"]) == (2, None)
    assert preview["effect"].startswith("This voids 2 matches: 1 chosen, and 1 that depended on that.")
    assert record(tournament) == before


def test_a_match_is_not_played_again_until_its_bots_answer(create, play, record, send):
    with SocketBot(plays("dynamite", "PAPER")) as server:
        ada = enlist("ada", server.url)
        tournament = create([ada.player, "house:rock"])
        play()
        # Nothing has pinged it since, so it still counts as online.
        send(f"/{tournament.pk}/replay", LONG_AGO)
        for step in ("pause", "resume"):
            send(f"/{tournament.pk}/{step}")
        automatic_steps.on_tick()
        play()
        assert (
            record(tournament)["waiting_for"] == "Waiting for ada to come online; nobody forfeits meanwhile."
        )
        assert [match["status"] for match in record(tournament)["matches"]] == ["queued"]
        presence.heard_from({ada.pk: 1})
        automatic_steps.on_tick()
        play()
    assert [(it["name"], it["score"]) for it in record(tournament)["standings"]] == [("ada", 10), ("rock", 0)]


def test_the_organiser_can_stop_waiting_and_undo_the_forfeit_that_follows(create, play, record, send):
    with SocketBot(plays("dynamite", "PAPER")) as server:
        tournament = create([enlist("ada", server.url).player, "house:rock"])
        play()
    before = record(tournament)
    step = send(f"/{tournament.pk}/replay", LONG_AGO)["undo"]
    send(f"/{tournament.pk}/carry-on")
    play()
    assert record(tournament)["standings"][0]["name"] == "rock"
    assert "It voids 1 match played since" in send(f"/{tournament.pk}/undo/{step}?preview=true")["effect"]
    send(f"/{tournament.pk}/undo/{step}")
    assert results(record(tournament)) == results(before)


@pytest.mark.parametrize("format", FINITE)
@pytest.mark.parametrize("played_again", [False, True])
def test_undoing_brings_back_the_very_same_results(create, play, record, send, client, format, played_again):
    tournament = create(5, format, "attrition")
    play()
    before, ratings = record(tournament), client.get("/api/ratings").json()
    steps = []
    for place in (0, -1):
        chosen = record(tournament)["matches"][place]["id"]
        steps.append(send(f"/{tournament.pk}/replay", {"matches": [chosen]})["undo"])
        if played_again or not place:
            play()
    send(f"/{tournament.pk}/undo/{steps[0]}", status=409)
    for step in reversed(steps):
        send(f"/{tournament.pk}/undo/{step}")
        send(f"/{tournament.pk}/undo/{step}", status=409)
    play()
    assert results(record(tournament)) == results(before)
    assert client.get("/api/ratings").json() == ratings


def test_undoing_returns_a_tournament_that_was_ended_early_to_that_point(create, play, record, send):
    tournament = create(5, "swiss")
    tournament.matches.filter(pk=tournament.matches.last().pk).update(held=True)
    play()
    before = send(f"/{tournament.pk}/finish")
    step = send(f"/{tournament.pk}/replay", LONG_AGO)["undo"]
    play()
    assert results(send(f"/{tournament.pk}/undo/{step}")) == results(before)


@pytest.mark.parametrize("format", FINITE)
@pytest.mark.parametrize("name", ["p1", "p4"])
def test_a_withdrawal_can_be_undone_after_others_have_played_on(create, play, record, send, format, name):
    tournament = create(6, format, "attrition")
    assert send(f"{entrant(tournament, name)}/withdraw?preview=true")["undo"] is None
    step = send(f"{entrant(tournament, name)}/withdraw")["undo"]
    assert send(f"{entrant(tournament, name)}/withdraw")["undo"] == step
    play()
    send(f"/{tournament.pk}/undo/{step}")
    play()
    after = record(tournament)
    assert after["status"] == "finished"
    assert all(
        not it["withdrawn"] and not it["byes"] and it["wins"] + it["draws"] + it["losses"]
        for it in after["standings"]
    )


def test_a_withdrawn_swiss_entrants_match_is_not_said_to_be_played_again(create, play, send):
    tournament = create(4, "swiss", options={"rounds": 1})
    first = tournament.matches.first().pk
    tournament.matches.exclude(pk=first).update(held=True)
    play()
    send(f"{entrant(tournament, 'p1')}/withdraw")
    assert send(f"/{tournament.pk}/replay", {"matches": [first]})["effect"] == (
        "This voids 1 match. p1 withdrew and will not play again: the others play on, and a bot left alone gets a bye."
    )


def test_a_ladder_says_that_it_only_strikes_a_result_out_and_can_take_it_back(create, play, record, send):
    ladder = create(2, "ladder")
    first = ladder.matches.get().pk
    play(lambda: ladder.matches.finished().exists())
    voided = send(f"/{ladder.pk}/replay", {"matches": [first]})
    assert "A ladder plays no match again" in voided["effect"]
    assert send(f"/{ladder.pk}/undo/{voided['undo']}")["voided"] == 0
    assert ladder.matches.get(pk=first).status == "finished"


def test_retiring_waits_for_the_match_in_play_and_leaves_the_opponent_its_result(
    create, connected_bot, record
):
    quitter = connected_bot("quitter")
    tournament = create(["house:rock", quitter.player, "house:random"])
    match = tournament.matches.played_by(quitter.pk).first()
    Match.objects.filter(pk=match.pk).update(status="running")
    Bot.objects.filter(pk=quitter.pk).update(retired=True)
    automatic_steps.on_tick()
    assert not Match.objects.filter(status="void").exists()
    assert tournament.matches.played_by(quitter.pk).get(status="queued").held
    Match.objects.filter(pk=match.pk).update(status="finished", ended_at=timezone.now())
    match.seats.filter(bot=quitter).update(rank=2, forfeited=True)
    match.seats.exclude(bot=quitter).update(score=9)
    automatic_steps.on_tick()
    standings = [(it["wins"], it["score"], it["withdrawn"]) for it in record(tournament)["standings"]]
    assert standings == [(1, 9, False), (1, 0, False), (0, 0, True)]


def test_a_bot_that_retired_and_came_back_has_its_row_in_the_ladder_again(create, connected_bot, record):
    ada = connected_bot("ada")
    ladder = create([ada.player], "ladder")
    for retired in (True, False):
        Bot.objects.filter(pk=ada.pk).update(retired=retired)
        automatic_steps.on_tick()
        assert [it["withdrawn"] for it in record(ladder)["standings"]] == [retired]
