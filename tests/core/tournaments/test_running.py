"""Tournaments played by a real worker, and what the organiser can do to them meanwhile."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import ProtectedError
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.base.calls.outages import Outages
from arena.base.signals import matches_ended
from arena.base.web.room_watch import clock, roll_caller
from arena.core.bots.models import Bot
from arena.core.matches.leases import HeldLease
from arena.core.matches.lifecycle import void_matches
from arena.core.matches.models import Match, Priority
from arena.core.tournaments import automatic_steps, corrections, entries, operations, scheduling
from arena.features.joining.operations import declare_version
from games.errors import Refusal
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.roster import enlist

FINITE = ["round-robin", "swiss", "single-elimination", "double-elimination", "tables"]


def table(record):
    return [(it["name"], it["rank"], it["wins"], it["losses"], it["score"]) for it in record["standings"]]


def hold_all_but(tournament, count):
    """Lets only the first matches be played."""
    tournament.matches.filter(
        pk__in=list(tournament.matches.order_by("pk").values_list("pk", flat=True))[count:]
    ).update(held=True)


def release():
    Match.objects.update(held=False)


@pytest.mark.parametrize("format", FINITE)
def test_a_tournament_plays_to_its_end_and_repeats_exactly_on_its_seed(create, play, record, format):
    first, second, other = (create(7, format, "attrition", seed=seed) for seed in (1, 1, 2))
    play()
    assert record(first)["status"] == "finished"
    assert table(record(first)) == table(record(second)) != table(record(other))
    seats = [seat for match in record(first)["matches"] for seat in match["players"]]
    for standing in record(first)["standings"]:
        assert standing["score"] == sum(seat["score"] for seat in seats if seat["name"] == standing["name"])


def test_remote_bots_are_ranked_by_their_results_and_never_play_two_matches_at_once(create, play, record):
    with ExitStack() as stack:
        moves = ("ROCK", "PAPER", "WATERBOMB")
        bots = [stack.enter_context(SocketBot(plays("dynamite", move))) for move in moves]
        players = [f"{move.lower()}={bot.url}" for move, bot in zip(moves, bots, strict=True)]
        tournament = create([*players, f"down={unused_url()}"])
        play()
    assert table(record(tournament)) == [
        ("paper", 1, 3, 0, 30),
        ("rock", 2, 2, 1, 20),
        ("waterbomb", 3, 1, 2, 10),
        ("down", 4, 0, 3, 0),
    ]
    for bot in bots:
        lengths = [len(match.split()) // 2 for match in " ".join(bot.calls).split("POST /start")[1:]]
        assert sorted(lengths) == [0, 20, 20]


def test_a_pairs_meetings_follow_one_another_where_house_bots_remember_them(create):
    tournament = create(3, game="rpsls", options={"repeats": 3})
    meetings = tournament.fixtures.filter(key__startswith="1v2").order_by("pk").select_related("match")
    assert [it.match.after_id for it in meetings] == [None, meetings[0].match_id, meetings[1].match_id]


def test_a_long_round_robin_is_queued_in_instalments(create, play, record, monkeypatch):
    whole = create(6, game="rpsls", options={"repeats": 2})
    monkeypatch.setattr(scheduling, "SMALLEST_INSTALMENT", 4)
    in_parts = create(6, game="rpsls", options={"repeats": 2})
    assert (in_parts.matches.count(), record(in_parts)["matches_expected"]) == (4, 30)
    play()
    assert table(record(in_parts)) == table(record(whole))


def test_the_end_of_a_match_reads_no_history_while_others_are_open(create):
    tournament = create(20)
    with CaptureQueriesContext(connection) as queries:
        automatic_steps.on_matches_ended([tournament.matches.first()])
    assert len(queries) <= 3
    assert not any("matches_seat" in query["sql"] for query in queries)


def test_the_tick_goes_on_when_the_news_of_a_match_was_lost(create, play, record):
    tournament = create(4, "swiss")
    matches_ended.disconnect(automatic_steps.on_matches_ended)
    try:
        for _ in range(4):
            play()
            automatic_steps.on_tick()
            automatic_steps.on_tick()
    finally:
        matches_ended.connect(automatic_steps.on_matches_ended)
    assert (Match.objects.count(), record(tournament)["status"]) == (4, "finished")


def test_a_paused_tournament_starts_no_match_until_it_resumes(create, play, record):
    tournament = create()
    operations.pause(OPERATOR, tournament.pk)
    play()
    assert record(tournament)["matches_played"] == 0
    assert "paused" in record(tournament)["waiting_for"]
    operations.resume(OPERATOR, tournament.pk)
    play()
    assert record(tournament)["status"] == "finished"


def test_cancelling_keeps_what_was_finished_and_voids_the_rest(create, play, record):
    tournament = create()
    hold_all_but(tournament, 2)
    play()
    operations.cancel(OPERATOR, tournament.pk)
    assert (record(tournament)["status"], len(record(tournament)["matches"])) == ("cancelled", 2)
    assert Match.objects.filter(status="void").count() == 4
    with pytest.raises(Refusal, match="Cannot resume a tournament that was cancelled"):
        operations.resume(OPERATOR, tournament.pk)


def test_a_late_entrant_plays_everyone_in_a_round_robin_and_cannot_join_a_knockout(create, play, record):
    tournament, knockout = create(3), create(4, "single-elimination")
    entries.add_entrants(OPERATOR, tournament.pk, ["late=house:rock"])
    with pytest.raises(Refusal, match="bracket is drawn"):
        entries.add_entrants(OPERATOR, knockout.pk, ["late=house:rock"])
    play()
    assert {it["wins"] + it["draws"] + it["losses"] for it in record(tournament)["standings"]} == {3}


@pytest.mark.parametrize("format", FINITE)
def test_a_withdrawn_bot_plays_no_more_and_the_others_play_on(create, play, record, format):
    tournament = create(6, format, "attrition")
    entries.withdraw(OPERATOR, tournament.pk, tournament.entrants.get(label="p3").pk)
    play()
    finished = record(tournament)
    assert finished["status"] == "finished"
    assert "p3" not in {seat["name"] for match in finished["matches"] for seat in match["players"]}
    assert [it["name"] for it in finished["standings"] if it["withdrawn"]] == ["p3"]


def test_a_banned_bot_is_withdrawn(create, connected_bot, play, record):
    cheat = connected_bot("cheat")
    tournament = create(["house:rock", "house:random", cheat.player])
    Bot.objects.filter(pk=cheat.pk).update(banned=True)
    automatic_steps.on_tick()
    play()
    assert (record(tournament)["status"], record(tournament)["matches_played"]) == ("finished", 1)


@pytest.mark.parametrize(
    ("format", "game", "options", "voided"),
    [
        ("round-robin", "dynamite", {"repeats": 2}, 1),
        ("round-robin", "rpsls", {"repeats": 2}, 2),
        ("swiss", "dynamite", {}, 3),
        ("single-elimination", "dynamite", {}, 2),
    ],
)
def test_a_play_agains_what_depended_on_the_match_and_plays_it_with_new_dice(
    create, play, record, format, game, options, voided
):
    tournament = create(4, format, game, options=options)
    play()
    before = record(tournament)
    assert corrections.play_again(OPERATOR, tournament.pk, [before["matches"][0]["id"]]).voided == voided
    assert record(tournament)["status"] == "running"
    assert Match.objects.filter(status="void").count() == voided
    play()
    after = record(tournament)
    assert (after["status"], len(after["matches"])) == ("finished", len(before["matches"]))
    assert sum(match not in before["matches"] for match in after["matches"]) == voided
    assert len(set(Match.objects.values_list("seed"))) == Match.objects.count()
    with pytest.raises(Refusal, match="was replayed already"):
        corrections.play_again(OPERATOR, tournament.pk, [before["matches"][0]["id"]])


def test_all_matches_since_a_time_are_replayed_and_the_earlier_stand(create, play, record):
    tournament = create()
    hold_all_but(tournament, 2)
    play()
    earlier, since = set(tournament.matches.finished()), timezone.now()
    release()
    play()
    assert corrections.play_again(OPERATOR, tournament.pk, since).voided == 4
    assert set(tournament.matches.finished()) == earlier
    with pytest.raises(Refusal, match="No match has been in play"):
        corrections.play_again(OPERATOR, tournament.pk, since + timedelta(days=1))


def test_it_waits_for_the_organiser_to_replay_a_match_that_the_arena_gave_up_on(create, play, record):
    tournament = create()
    [lost] = void_matches(Match.objects.filter(pk=tournament.matches.first().pk), "The arena lost a worker.")
    play()
    assert record(tournament)["waiting_for"] == f"Waiting for the organiser to replay void match {lost.pk}."
    corrections.play_again(OPERATOR, tournament.pk)
    play()
    assert (record(tournament)["status"], record(tournament)["matches_played"]) == ("finished", 6)


def test_it_says_who_an_outage_took_away_and_can_go_on_without_them(
    create, connected_bot, record, worker, monkeypatch
):
    monkeypatch.setattr(roll_caller, "outages", Outages())
    ada = connected_bot("ada")
    tournament = create([ada.player, "house:rock"])
    tournament.matches.update(status="running")
    roll_caller.outages.add_witnesses(clock() - 10, ["ada", "a phone"])
    assert "Waiting for ada to come back" in record(tournament)["waiting_for"]
    operations.carry_on(OPERATOR, tournament.pk)
    assert not record(tournament)["waiting_for"]


def test_a_ladder_goes_on_among_ready_bots_until_it_is_finished(create, connected_bot, play, record):
    busy = connected_bot("busy", working=True)
    ladder = create(
        ["house:rock", "house:random", "house:random", busy.player], "ladder", options={"rate": 600}
    )
    for _ in range(6):
        play()
        automatic_steps.on_tick()
    operations.finish(OPERATOR, ladder.pk)
    games = {it["name"]: it["wins"] + it["draws"] + it["losses"] for it in record(ladder)["standings"]}
    assert games.pop("busy") == 0
    assert min(games.values()) >= 4
    assert set(Match.objects.values_list("priority", flat=True)) == {Priority.LADDER}
    assert not Match.objects.open().exists()


def test_a_ladder_keeps_to_its_rate(create, play):
    def matches_after_some_ticks():
        for _ in range(8):
            play()
            automatic_steps.on_tick()
        return Match.objects.count()

    create(4, "ladder")
    assert matches_after_some_ticks() == 4
    Match.objects.update(created_at=timezone.now() - timedelta(seconds=61))
    assert matches_after_some_ticks() == 8


def test_a_ladder_forgets_a_match_that_gave_way_or_whose_bot_left(create, connected_bot, record):
    ada = connected_bot("ada")
    ladder = create([ada.player, "house:rock"], "ladder")
    void_matches(Match.objects.all(), "A bot was needed for a tournament.")
    automatic_steps.on_tick()
    assert [match["status"] for match in record(ladder)["matches"]] == ["queued"]
    Bot.objects.filter(pk=ada.pk).update(online=False)
    automatic_steps.on_tick()
    assert record(ladder)["matches"] == []
    assert record(ladder)["waiting_for"] == "Waiting for two bots to be online and ready."


def test_a_knockout_is_seeded_by_the_top_places_of_a_finished_tournament(create, play, record):
    swiss = create(8, "swiss")
    with pytest.raises(Refusal, match="that is running"):
        operations.create_from_top(OPERATOR, swiss.pk, 4, operations.playoff_plan(swiss))
    play()
    knockout = operations.create_from_top(OPERATOR, swiss.pk, 4, operations.playoff_plan(swiss))
    assert [it.name for it in knockout.entrants.all()] == [row[0] for row in table(record(swiss))[:4]]
    assert (knockout.format, knockout.status, knockout.settings) == (
        "single-elimination",
        "draft",
        swiss.settings,
    )


def test_a_clone_has_the_plan_and_the_entrants_but_its_own_dice(create):
    original = create(3, "swiss", options={"rounds": 4}, name="Cup")
    copy = operations.clone(OPERATOR, original.pk)
    assert (copy.name, copy.status, copy.options) == ("Cup (copy)", "draft", {"rounds": 4})
    assert [it.name for it in copy.entrants.all()] == ["p1", "p2", "p3"]
    assert copy.seed != original.seed


def test_a_tournament_whose_command_died_is_cancelled(database, record):
    held_lease = HeldLease("command")
    tournament = operations.create_tournament(
        OPERATOR,
        "rpsls",
        ["house:random"] * 3,
        operations.Plan(),
        reserved_for=held_lease.lease,
        at_once=True,
    )
    held_lease.end()
    automatic_steps.on_tick()
    assert record(tournament)["status"] == "cancelled"


def test_nothing_that_a_result_rests_on_can_be_edited_or_deleted(create):
    tournament = create()
    with pytest.raises(Refusal, match="Cannot edit a tournament that is running"):
        operations.edit(OPERATOR, tournament.pk, operations.Plan("swiss"))
    with pytest.raises(Refusal, match="Cannot change the seeding"):
        entries.reseed(OPERATOR, tournament.pk, [])
    with pytest.raises(Refusal, match="cannot be deleted"):
        operations.delete(OPERATOR, tournament.pk)
    with pytest.raises(ProtectedError):
        tournament.matches.first().delete()


def test_time_counts_while_workers_tick_and_not_while_the_arena_is_down(create, record, monkeypatch):
    tournament = create()
    now = tournament.running_since
    monkeypatch.setattr(timezone, "now", lambda: now)
    for _ in range(100):
        now += timedelta(seconds=3)
        automatic_steps.on_tick()
    assert record(tournament)["seconds"] == pytest.approx(300)
    now += timedelta(hours=1)
    automatic_steps.on_tick()
    assert record(tournament)["seconds"] == pytest.approx(300, abs=20)


def test_a_bot_renamed_like_a_rival_is_told_apart_from_it(create, record, connected_bot):
    ada, bob = connected_bot("ada"), connected_bot("bob")
    tournament = create([ada.player, bob.player])
    Bot.objects.filter(pk=bob.pk).update(name="ada")
    assert [standing["name"] for standing in record(tournament)["standings"]] == ["ada", "ada 2"]


def test_a_new_version_is_credited_with_the_matches_that_had_not_begun(create, play):
    with SocketBot(plays("dynamite", "PAPER")) as server:
        ada = enlist("ada", server.url)
        tournament = create([ada.player, "house:rock"], options={"repeats": 3})
        hold_all_but(tournament, 1)
        play()
    declare_version(OPERATOR, ada.pk)
    assert list(ada.seats.order_by("match").values_list("bot_version", flat=True)) == [1, 2, 2]
