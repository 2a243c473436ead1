import pytest

from arena.base import limits
from arena.base.actors import OPERATOR
from arena.base.errors import Conflict, Forbidden, NotFound, TooMany
from arena.core.events.models import Room
from arena.core.matches.models import Claim, Match, Recording
from arena.core.matches.operations import rerun_match, set_pace, start_match, step_match, stop_match
from arena.core.matches.records import match_record, public_match, stored_snapshot
from arena.play.workers.seating import PausedTables
from games.errors import Refusal
from games.registry import get_game
from games.table import play_out
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.roster import enlist, guest, owner_of

pytestmark = pytest.mark.usefixtures("database")

HOUSE = ["house:rock", "house:random"]
DULL_WAR = ["house:one-soldier", "house:one-soldier"]


def record(match):
    return match_record(public_match(match.pk), rounds=True)


def test_a_stored_match_is_the_match_that_the_referee_plays_on_that_seed(play):
    game = get_game("dynamite")
    match = start_match(OPERATOR, "dynamite", ["house:random", "house:random"], seed=7)
    play()
    expected = play_out(game, [game.house_bot("random")] * 2, 7)
    stored = record(match)
    assert [round["moves"] for round in stored["rounds"]] == expected.transcript.moves
    assert [(p["name"], p["score"]) for p in stored["players"]] == list(
        zip(["random", "random 2"], expected.state.scores, strict=True)
    )


def test_a_full_dynamite_match_with_remote_bots_is_stored_in_one_piece_under_ten_kilobytes(play):
    with SocketBot(plays("dynamite", ["ROCK", "PAPER", "SCISSORS", "DYNAMITE"])) as bot:
        match = start_match(OPERATOR, "dynamite", [bot.url, "house:random"])
        play()
    assert record(match)["rounds_played"] > 1000
    assert len(Recording.objects.get(match=match).data) < 10_000


def test_a_bot_hears_the_start_then_a_question_and_a_report_for_every_round(play):
    with SocketBot(plays("dynamite", "PAPER")) as bot:
        start_match(OPERATOR, "dynamite", [bot.url, "house:rock"], {"points_to_win": 3})
        play()
    assert bot.calls == ["POST /start", *["GET /move", "POST /move"] * 3]


def test_a_bot_that_is_down_forfeits_with_a_named_fault(play):
    match = start_match(OPERATOR, "rpsls", [f"ada={unused_url()}", "house:random"])
    play()
    ada, house = stored_snapshot(public_match(match.pk))["players"]
    assert (ada["rank"], ada["forfeited"], ada["last_fault"]["kind"]) == (2, True, "no-connection")
    assert (house["rank"], house["score"]) == (1, 3)


def test_a_step_asked_for_twice_plays_one_battle(play):
    war = start_match(guest(), "attrition", DULL_WAR, stepped=True)
    for _ in range(2):
        step_match(guest(), war.pk, after=0)
    play()
    step_match(guest(), war.pk, after=0)
    play()
    assert (record(war)["status"], record(war)["rounds_played"]) == ("paused", 1)


def test_a_war_stepped_by_changing_workers_equals_the_war_played_straight(worker, play):
    players = [f"house:{name}" for name in get_game("attrition").house_bots if name != "all-in"]
    straight = start_match(OPERATOR, "attrition", players, seed=3)
    stepped = start_match(OPERATOR, "attrition", players, seed=3, stepped=True)
    tables = [PausedTables(), PausedTables()]
    while (so_far := record(stepped))["status"] != "finished":
        worker._tables = tables[so_far["rounds_played"] % 3 == 0]
        step_match(OPERATOR, stepped.pk, after=so_far["rounds_played"])
        play()
    assert so_far["rounds"] == record(straight)["rounds"]
    assert so_far["players"] == record(straight)["players"]


def test_a_table_left_open_holds_no_bot_and_no_connection(play):
    with SocketBot(plays("attrition", 1)) as bot:
        war = start_match(OPERATOR, "attrition", [bot.url, "house:one-soldier"], stepped=True)
        step_match(OPERATOR, war.pk, after=0)
        play()
        assert not Claim.objects.exists()
        play(lambda: not bot.open_sockets)
    assert record(war)["rounds_played"] == 1


def test_a_debug_match_waits_past_the_deadline_steps_and_reruns_on_its_seed(play):
    with SocketBot(plays("rpsls", "ROCK", delay=0.05)) as server:
        bot = enlist("ada", server.url, "rpsls", working=True)
        owner = owner_of(bot)
        match = start_match(owner, "rpsls", [bot.player, "house:random"], {"deadline": 0.01}, debug=True)
        step_match(owner, match.pk, after=0)
        play()
        assert server.calls == ["POST /start", "GET /move", "POST /move"]
        step_match(owner, match.pk, after=1, rounds=1000)
        play()
        again = rerun_match(owner, match.pk)
        step_match(owner, again.pk, after=0, rounds=1000)
        play()
    assert record(match)["status"] == "finished" and record(match)["players"][0]["faults"] == 0
    assert record(again)["rounds"] == record(match)["rounds"]


def test_a_change_of_pace_reaches_a_match_in_play(play):
    match = start_match(guest(), "dynamite", HOUSE, pace=limits.SLOWEST_PACE)
    play(lambda: record(match)["status"] == "running")
    set_pace(guest(), match.pk, None)
    play()
    assert record(match)["status"] == "finished"


def test_a_guests_new_match_waits_while_the_one_under_way_runs_to_its_end(play):
    first = start_match(guest(), "dynamite", HOUSE, pace=limits.SLOWEST_PACE)
    play(lambda: record(first)["status"] == "running")
    second = start_match(guest(), "dynamite", HOUSE)
    play()
    first, second = Match.objects.order_by("pk")
    assert (first.status, second.status) == ("finished", "finished")
    assert first.ended_at <= second.ended_at


def test_a_new_table_replaces_only_its_visitors_own():
    mine, theirs = (start_match(guest(who), "attrition", DULL_WAR, stepped=True) for who in ("me", "them"))
    start_match(guest("me"), "attrition", DULL_WAR, stepped=True)
    assert (record(mine)["status"], record(theirs)["status"]) == ("void", "paused")


@pytest.mark.parametrize(
    "act", [lambda *a: step_match(*a, 0), stop_match, rerun_match, lambda *a: set_pace(*a, 1)]
)
def test_only_its_starter_controls_a_match(act):
    war = start_match(guest("me"), "attrition", DULL_WAR, stepped=True)
    with pytest.raises(Forbidden):
        act(guest("them"), war.pk)


def test_a_guest_may_not_name_a_url_raise_a_time_limit_or_debug():
    with pytest.raises(Forbidden, match="URL"):
        start_match(guest(), "dynamite", [unused_url(), "house:rock"])
    for limit in ({"deadline": 6}, {"clock": 301}):
        with pytest.raises(Forbidden, match="raise"):
            start_match(guest(), "dynamite", HOUSE, limit)
    with pytest.raises(Forbidden, match="debug"):
        start_match(guest(), "dynamite", [enlist("ada", unused_url()).player, "house:rock"], debug=True)


@pytest.mark.parametrize(
    ("state", "refusal"),
    [
        ({"working": True}, Conflict),
        ({"online": False}, Conflict),
        ({"hidden": True}, NotFound),
        ({"unlisted": True}, NotFound),
    ],
)
def test_a_bot_that_is_not_ready_plays_only_for_its_owner(state, refusal):
    bot = enlist("ada", unused_url(), **state)
    with pytest.raises(refusal):
        start_match(guest(), "dynamite", [bot.player, "house:rock"])
    assert start_match(owner_of(bot), "dynamite", [bot.player, "house:rock"]).pk


def test_closed_guest_play_stops_guests_but_not_owners():
    Room(guest_play=False).save()
    bot = enlist("ada", unused_url())
    with pytest.raises(Forbidden, match="closed"):
        start_match(guest(), "dynamite", HOUSE)
    assert start_match(owner_of(bot), "dynamite", [bot.player, "house:rock"]).pk


def test_a_guest_who_drops_their_cookie_still_meets_the_rate_limit():
    with pytest.raises(TooMany, match="a minute"):
        for number in range(3 * limits.MATCHES.per_minute):
            start_match(guest(f"visitor {number}"), "attrition", DULL_WAR, stepped=True)
    assert number >= limits.MATCHES.per_minute


def test_one_address_has_only_so_many_matches_going():
    table = start_match(guest(), "attrition", DULL_WAR, stepped=True)
    for number in range(limits.OPEN_MATCHES_PER_ADDRESS):
        start_match(guest(f"visitor {number}"), "dynamite", HOUSE, pace=1)
    with pytest.raises(TooMany, match="matches going"):
        start_match(guest("one more"), "dynamite", HOUSE, pace=1)
    with pytest.raises(TooMany, match="matches going"):
        step_match(guest(), table.pk, after=0)


def test_a_guests_match_is_void_once_it_has_held_bots_too_long(play, monkeypatch):
    monkeypatch.setattr(limits, "BORROWED_BOT_SECONDS", 0.2)
    monkeypatch.setattr("arena.play.workers.runner.SECONDS_TO_HURRY", 0.1)
    with SocketBot(plays("dynamite", "ROCK", delay=0.02)) as server:
        match = start_match(guest(), "dynamite", [enlist("ada", server.url).player, "house:rock"])
        play()
    assert record(match)["status"] == "void" and "held" in record(match)["note"]
    assert not Claim.objects.exists()


@pytest.mark.parametrize(
    ("game", "players", "settings", "cause"),
    [
        ("chess", HOUSE, {}, "attrition, dilemma, dynamite"),
        ("dynamite", HOUSE[:1], {}, "takes 2 players"),
        ("dynamite", ["house:rok", "house:rock"], {}, "Did you mean rock"),
        ("dynamite", ["rock", "house:rock"], {}, "house:rock"),
        ("dynamite", ["ftp://x", "house:rock"], {}, "http or https"),
        ("dynamite", ["localhost:1#xml", "house:rock"], {}, "json, form, raw"),
        ("dynamite", ["localhost:1", "http://127.0.0.1:1/move"], {}, "same bot"),
        ("dynamite", HOUSE, {"points": 3}, "points_to_win"),
        ("dynamite", HOUSE, {"max_rounds": 0}, "from 1 to"),
        ("dynamite", HOUSE, {"max_rounds": True}, "whole number"),
    ],
)
def test_a_wrong_call_names_its_cause(game, players, settings, cause):
    with pytest.raises(Refusal, match=cause):
        start_match(OPERATOR, game, players, settings)
    assert not Match.objects.exists()


def test_a_match_is_read_as_people_type_it():
    match = start_match(
        OPERATOR, " Dynamite", [" Ada L = House: ROCK ", "x\x1b[2J=house:random"], {"Max-Rounds": " 7 "}
    )
    assert [seat.name for seat in match.seats.all()] == ["Ada L", "x[2J"]
    assert match.settings["max_rounds"] == 7
