"""What the wall shows, and in which order. The tests turn the clock on, and never wait."""

import re
from datetime import timedelta
from itertools import pairwise

import pytest
from django.db.models import F, Sum
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.base.database import exclusive
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, Seat
from arena.core.tournaments import operations
from arena.core.tournaments.models import Tournament
from arena.core.tournaments.scheduling import advance
from arena.features.organiser import freezing
from arena.features.training.sparring.operations import start_gauntlet
from arena.features.watching.projector import sockets
from arena.features.watching.projector.commentary import EARLY_SHARE, match_lines
from arena.features.watching.projector.models import Progress
from arena.features.watching.projector.sockets import load_wall
from games.registry import get_game
from tests.support.bots import SocketBot, plays
from tests.support.roster import enlist

SHORT = {"points_to_win": 20, "max_rounds": 200, "dynamite_count": 3}
skipped = []


def create(format, entrants=4, players=None, settings=SHORT, game="dynamite", **plan):
    players = players or [f"bot {number}=house:random" for number in range(1, entrants + 1)]
    plan = operations.Plan(format=format, settings=settings, **plan)
    return operations.create_tournament(OPERATOR, game, players, plan, seed=1, at_once=True)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    real = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: real() + timedelta(seconds=sum(skipped)))
    skipped.clear()
    sockets._shown.clear()


def later(seconds):
    """With the wall open meanwhile."""
    while seconds > 50:
        seconds -= 50
        later(50)
    skipped.append(seconds)
    return load_wall()


def closed_for(seconds):
    skipped.append(seconds)
    sockets._shown.clear()
    return load_wall()


def in_an_event():
    room = Room.get()
    room.event = Event.objects.create(name="Cup", game="dynamite")
    room.save()
    return room.event


def watch(until="podium"):
    """Each scene in turn, with no setting touched."""
    frames = [load_wall()]
    while frames[-1]["slide"] != until:
        frames.append(later(frames[-1]["seconds"]))
        assert frames[-1]["scene"] != frames[-2]["scene"], f"It is stuck on {frames[-1]['title']}"
    return frames


def named_in(frame):
    """The names in each column of a bracket."""
    return [
        [side["name"] for card in column["cards"] if card for side in card["sides"] if side["seed"]]
        for column in frame["content"]["columns"]
    ]


def press(organiser, path, method="post", **body):
    response = getattr(organiser, method)(f"/api/wall{path}", body, content_type="application/json")
    assert response.status_code == 200, response.text
    return response.json()


def test_a_knockout_that_is_over_in_a_moment_is_told_round_by_round(play):
    create("single-elimination")
    play()
    frames = watch()

    assert [(frame["slide"], frame["title"]) for frame in frames] == [
        ("rules", "How it is won"),
        ("bracket", "The draw"),
        ("match", "Semi-final"),
        ("match", "Semi-final"),
        ("bracket", "Semi-finals"),
        ("versus", "Final"),
        ("match", "Final"),
        ("podium", "The podium"),
    ]
    draw, filled, final = frames[1], frames[4], frames[6]
    assert [len(names) for names in named_in(draw)] == [4, 0] and "'win'" not in str(draw)
    assert sorted(named_in(filled)[1]) == sorted(final["content"]["names"])
    assert "'win'" not in str(filled["content"]["columns"][1])
    shown = [frame["content"]["id"] for frame in frames if frame["slide"] == "match"]
    assert shown == sorted(Match.objects.values_list("pk", flat=True))


@pytest.mark.parametrize(
    ("format", "entrants", "options"),
    [
        ("single-elimination", 2, {}),
        ("single-elimination", 24, {}),
        ("single-elimination", 5, {"third_place": 1, "series": 3}),
        ("double-elimination", 6, {}),
    ],
)
def test_no_bracket_shows_a_result_before_its_match_has_been_on(play, format, entrants, options):
    tournament = create(format, entrants, options=options)
    play()
    frames = watch()
    shown = [frame["content"]["id"] for frame in frames if frame["slide"] == "match"]
    assert len(shown) == len(set(shown)) and frames[-2]["slide"] == "match"
    assert "final" in frames[-2]["title"].lower()
    waves = [tournament.fixtures.get(match=match_id).round for match_id in shown]
    assert waves == sorted(waves)
    for index, frame in enumerate(frames):
        if frame["slide"] == "bracket":
            cards = [card for column in frame["content"]["columns"] for card in column["cards"] if card]
            decided = [
                {side["name"] for side in card["sides"]}
                for card in cards
                if any(side["outcome"] == "loss" for side in card["sides"])
            ]
            played = [set(it["content"]["names"]) for it in frames[:index] if it["slide"] == "match"]
            to_come = [set(it["content"]["names"]) for it in frames[index:] if it["slide"] == "match"]
            assert not [pair for pair in to_come if pair in decided and pair not in played]


def test_the_wall_waits_for_play_and_shows_a_paced_match_live(play):
    create("single-elimination", pace=20)
    assert watch("bracket")[-1]["scene"] == later(200)["scene"]
    play(lambda: Match.objects.filter(status="running", rounds_played__gt=0).exists())
    frame = load_wall()
    assert (frame["title"], frame["content"]["live"], frame["seconds"]) == ("Semi-final", True, 90)


def test_a_final_of_which_only_the_end_was_caught_live_is_replayed_whole(play):
    create("single-elimination", 2)
    play()
    Match.objects.update(status="running", seconds=60)
    watch("match")
    Match.objects.update(status="finished")
    assert later(2)["content"]["live"]
    replay = later(7)
    assert (replay["slide"], replay["content"]["live"]) == ("match", False) and replay["elapsed"] < 7


def test_a_swiss_goes_round_by_round_and_keeps_its_last_standings_for_after_the_podium(play):
    create("swiss", 6)
    play()
    frames = watch()
    assert [frame["slide"] for frame in frames] == ["rules"] + ["standings", "match"] * 3 + ["podium"]
    totals = [sum(float(row["figure"]) for row in it["content"]["rows"]) for it in frames[1:7:2]]
    assert totals == [0, 3, 6]
    assert later(30)["title"] == "Final standings"
    assert re.fullmatch(r"bot . is level with bot ., but ahead on .*", frames[3]["lines"][0]["text"])


def test_a_race_counts_matches_in_play_as_if_they_ended_now(database):
    create("round-robin", 3)
    match = Match.objects.order_by("pk").first()
    Match.objects.filter(pk=match.pk).update(status="running", rounds_played=15)
    behind, ahead = match.seats.all()
    Seat.objects.filter(pk=behind.pk).update(score=7, rank=2)
    Seat.objects.filter(pk=ahead.pk).update(score=8, rank=1)

    race = watch("race")[-1]["content"]
    assert (race["rows"][0]["name"], race["rows"][0]["figure"], race["provisional"]) == (
        ahead.name,
        "1",
        True,
    )
    assert sorted("".join(race["grid"]).replace(".", "")) == ["l", "w"] and "w" in race["grid"][0]
    assert [side["figure"] for side in race["closest"][0]["sides"]] == [8, 7]

    Match.objects.update(status="running", rounds_played=15)
    Seat.objects.update(rank=2)
    Seat.objects.filter(name=ahead.name).update(rank=1)
    assert [line["text"] for line in load_wall()["lines"]] == [f"{ahead.name} leads by 1.5"]


def test_a_race_that_is_over_in_a_moment_comes_in_by_degrees_before_the_podium(play):
    create("round-robin", 6)
    play()
    watch("race")
    played = [later(seconds)["content"]["played"] for seconds in (0, 12, 12)]
    assert played[0] < played[1] < played[2] == 15
    closest = [it["sides"] for it in load_wall()["content"]["closest"]]
    margins = [abs(first["figure"] - second["figure"]) for first, second in closest]
    scores = [[seat.score for seat in match.seats.all()] for match in Match.objects.all()]
    assert min(margins) == min(abs(first - second) for first, second in scores)
    assert later(4)["slide"] == "podium"


def test_a_race_whose_matches_queue_takes_turns_with_one_of_them(database):
    create("round-robin", 3, pace=1)
    match = Match.objects.order_by("pk").first()
    Match.objects.filter(pk=match.pk).update(status="running")
    watch("race")
    frames = [later(seconds) for seconds in (0, 30, 100, 30)]
    assert [frame["slide"] for frame in frames] == ["race", "match", "race", "match"]
    assert (frames[1]["content"]["id"], frames[1]["content"]["live"]) == (match.pk, True)

    Match.objects.update(status="running")
    Progress.objects.all().delete()
    watch("race")
    assert [later(seconds)["slide"] for seconds in (0, 100, 100)] == ["race"] * 3


def test_a_held_final_is_not_played_until_next_and_a_second_press_skips_nothing(play, organiser, client):
    press(organiser, "", "patch", hold_before_final=True)
    cup = create("single-elimination", options={"third_place": 1})
    play()
    held = watch("versus")[-1]
    assert held["held"] and later(200)["scene"] == held["scene"]
    assert (held["next"], held["next_slide"]) == ("Final", "match")
    operations.pause(OPERATOR, cup.pk)
    operations.resume(OPERATOR, cup.pk)
    final = Match.objects.open().get(held=True)
    assert Match.objects.finished().count() == 3
    assert "Waiting for the wall" in client.get(cup.get_absolute_url()).text
    for _ in range(2):
        frame = press(organiser, "/next", after=held["scene"])
        assert (frame["slide"], frame["content"]["id"]) == ("match", final.pk)
    assert load_wall()["content"]["live"] and later(1)["scene"] == frame["scene"]
    final.refresh_from_db()
    assert not final.held and final.pace
    assert press(organiser, "/restart")["slide"] == "rules"


def test_switching_the_hold_off_lets_the_final_be_played(play, organiser):
    create("single-elimination", 2)
    press(organiser, "", "patch", hold_before_final=True)
    assert Match.objects.get().held
    press(organiser, "", "patch", hold_before_final=False)
    assert not Match.objects.get().held


def test_a_freeze_during_a_hold_leaves_no_result_to_show_and_the_hold_outlasts_it(play, organiser, client):
    event = in_an_event()
    press(organiser, "", "patch", hold_before_final=True)
    cup = create("single-elimination")
    play()
    held = watch("versus")[-1]
    freezing.freeze(OPERATOR, event.pk)
    assert later(20)["slide"] == "frozen" and "Podium" not in client.get(cup.get_absolute_url()).text
    freezing.reveal(OPERATOR, event.pk)
    assert later(20)["scene"] == held["scene"] and Match.objects.open().get().held


def test_a_freeze_or_a_hold_that_comes_too_late_says_so_and_the_story_goes_on(play, organiser):
    event = in_an_event()
    create("single-elimination")
    play()
    assert not load_wall()["too_late"]
    assert "has been played" in press(organiser, "", "patch", hold_before_final=True)["too_late"]
    freezing.freeze(OPERATOR, event.pk)
    assert "The freeze came too late" in watch("versus")[-1]["too_late"]


@pytest.mark.parametrize(
    ("format", "entrants", "options"),
    [("single-elimination", 12, {"third_place": 1}), ("double-elimination", 4, {"series": 3})],
)
def test_round_by_round_no_match_is_played_before_the_wall_is_at_its_round(
    play, organiser, format, entrants, options
):
    press(organiser, "", "patch", round_by_round=True)
    cup = create(format, entrants, options=options)
    reached, frame = set(), load_wall()
    for _ in range(150):
        if frame["slide"] == "match":
            reached.add(cup.fixtures.get(match=frame["content"]["id"]).key[:2])
        Match.objects.open().update(pace=None)
        play()
        with exclusive():
            advance(Tournament.objects.get())
        assert {it.key[:2] for it in cup.fixtures.filter(match__status="finished")} <= reached
        if (frame := later(20))["slide"] == "podium":
            break
    assert frame["slide"] == "podium"


@pytest.mark.parametrize("stop", ["pause", "close"])
def test_a_live_final_that_ends_while_the_wall_stands_still_goes_on_from_the_last_round_shown(
    play, organiser, stop
):
    create("single-elimination", 2)
    play()
    rounds = Match.objects.get().rounds_played
    Match.objects.update(status="running", rounds_played=9, seconds=60)
    watch("match")
    assert later(15)["content"]["live"]
    if stop == "pause":
        press(organiser, "", "patch", paused=True)
    Match.objects.update(status="finished", rounds_played=rounds)
    if stop == "pause":
        assert not later(40)["content"]["live"]
        press(organiser, "", "patch", paused=False)
    frame = closed_for(40) if stop == "close" else load_wall()
    assert (frame["title"], frame["content"]["live"], frame["content"]["from_round"]) == ("Final", False, 9)
    assert frame["elapsed"] < frame["seconds"] / 2
    assert later(frame["seconds"])["slide"] == "podium"


def test_a_wall_that_is_closed_during_a_replay_opens_where_it_stopped(play, client):
    create("single-elimination", 2)
    play()
    watch("match")
    stopped = later(10)
    skipped.append(40)
    assert client.get("/projector").context["first_frame"]["elapsed"] == stopped["elapsed"]
    create("round-robin")
    assert closed_for(200) == stopped


@pytest.mark.parametrize("what_opens", ["play", "last call"])
def test_a_podium_is_shown_to_its_end(play, what_opens):
    first = create("single-elimination")
    play()
    watch()
    plan, players = operations.Plan(settings=SHORT), ["house:rock", "house:random"]
    second = operations.create_tournament(OPERATOR, "dynamite", players, plan, at_once=what_opens == "play")
    if what_opens == "last call":
        operations.open_sign_up(OPERATOR, second.pk, 100)
    assert (later(15)["slide"], load_wall()["tournament"]) == ("podium", first.pk)
    assert later(15)["tournament"] == second.pk


def test_the_wall_leaves_a_long_live_match_of_an_early_round_but_never_a_final(play):
    create("single-elimination", pace=1)
    Match.objects.update(status="running")
    first = watch("match")[-1]
    assert later(91)["content"]["id"] != first["content"]["id"]
    assert later(91)["slide"] == later(200)["slide"] == "bracket"

    Progress.objects.all().delete()
    create("single-elimination", 2, pace=1)
    Match.objects.update(status="running")
    final = watch("match")[-1]
    assert later(200)["scene"] == final["scene"]


def test_a_tie_of_several_matches_shows_its_score_and_ends_with_who_goes_on(play):
    players = [f"planner {number}=house:blocker" for number in range(1, 5)]
    create("double-elimination", players=players, settings={}, game="four")
    play()
    frames = watch()
    assert "line up four" in str(frames[0]["content"]) and "best of 2" in str(frames[0]["content"])
    assert "must win twice" in next(it for it in frames if it["slide"] == "versus")["content"]["stakes"]
    verdicts = 0
    for frame, following in pairwise(frames):
        if frame["slide"] == "match" and following["slide"] == "bracket":
            content = frame["content"]
            cards = following["content"]["columns"][following["content"]["focus"]]["cards"]
            sides = {it["name"]: it for card in cards for it in card["sides"]}
            assert [sides[name]["figure"] for name in content["names"]] == content["series"][1]
            assert sides[content["verdict"].removesuffix(" goes through")]["outcome"] == "win"
            verdicts += 1
    assert verdicts == 4
    assert (
        frames[-2]["content"]["verdict"] == f"{frames[-1]['content']['places'][0]['name']} takes the title!"
    )


def test_tables_show_the_leaders_table_and_what_each_round_added(play):
    create("tables", 9, settings={"soldiers": 10}, game="attrition", options={"rounds": 4, "table_size": 3})
    play()
    _, _, _, *frames = watch()
    for standings, match in zip(frames[0:6:2], frames[1:6:2], strict=True):
        leaders = [row["name"] for row in standings["content"]["rows"] if row["rank"] == 1]
        assert set(leaders) & set(match["content"]["names"]) and "leaders' table" in match["title"]
    before, after = ({row["name"]: row for row in it["content"]["rows"]} for it in frames[0:4:2])
    for name, row in after.items():
        assert float(before[name]["figure"]) + float(row["gain"]) == float(row["figure"])


def test_a_race_that_is_ranked_by_score_never_speaks_of_winning_a_match(play):
    players = [f"house:{name}" for name in get_game("dilemma").house_bots]
    create("round-robin", players=players, settings={}, game="dilemma")
    play()
    watch("race")
    frame = later(25)
    race, scores = frame["content"], Seat.objects.values("name").annotate(total=Sum("score"))
    assert (race["measure"], race["rows"][0]["figure"]) == (
        "Total points",
        f"{max(it['total'] for it in scores):,}",
    )
    assert race["grid"][0].count("W") > race["grid"][0].count("L")
    assert not re.search("unbeaten|Upset|'win'|'loss'", str([frame["lines"], race["closest"]]))


def test_the_lobby_names_the_game_and_stops_inviting_when_entries_close(database):
    in_an_event()
    Event.objects.update(closes_entries=True, ends_at=timezone.now() + timedelta(seconds=40))
    frame = load_wall()
    assert (frame["content"]["game"], frame["ends_with"]) == ("Dynamite", "Entries close in")
    frame = later(41)
    assert (frame["title"], frame["content"]["open"]) == ("Entries are closed", False)


def test_the_lobby_says_how_far_the_room_has_climbed(play):
    with SocketBot(plays("dynamite", "PAPER")) as server:
        ada = enlist("ada", server.url, event=in_an_event())
        assert "ladder" not in str(load_wall()["lines"])
        start_gauntlet(OPERATOR, "dynamite", ada.player, SHORT, matches=1)
        play()
    assert "ada has beaten rock" in str(later(6)["lines"])


def test_the_final_standings_of_a_knockout_say_how_far_each_bot_got(play):
    create("single-elimination")
    play()
    watch()
    table = later(30)["content"]
    assert table["measure"] == "Reached"
    assert [row["figure"] for row in table["rows"]] == ["Winner", "Final", "Semi-final", "Semi-final"]


def test_each_newcomer_gets_the_demo_from_its_start(play, client):
    projector = client.post("/demo").url
    assert client.get("/api/wall/demo").json() == []
    play()
    for _ in range(2):
        frames = client.get("/api/wall/demo").json()
        assert client.get(projector).context["first_frame"]["scene"] == frames[0]["scene"]
        assert (frames[0]["slide"], frames[-1]["slide"]) == ("rules", "podium")
        assert all(frame["seconds"] and not frame["elapsed"] for frame in frames)
        skipped.append(3600)


def test_a_pause_stops_the_scenes_clock_and_costs_it_no_time(play, organiser):
    create("single-elimination")
    play()
    load_wall()
    before = press(organiser, "", "patch", paused=True)
    assert later(60) == before
    after = press(organiser, "", "patch", paused=False)
    assert after["scene"] == before["scene"] and 0 <= after["elapsed"] - before["elapsed"] < 30


def test_after_a_freeze_the_story_goes_on_from_where_it_was(play):
    event = in_an_event()
    create("single-elimination")
    load_wall()
    freezing.freeze(OPERATOR, event.pk)
    frozen = load_wall()
    play()
    assert frozen["slide"] == "frozen" and later(3600) == frozen
    freezing.reveal(OPERATOR, event.pk)
    assert [frame["title"] for frame in watch()][1:4] == ["The draw", "Semi-final", "Semi-final"]


def test_a_final_that_is_frozen_while_it_is_live_is_shown_whole_at_the_reveal(play):
    event = in_an_event()
    create("single-elimination", 2, pace=20)
    play(lambda: Match.objects.filter(status="running", rounds_played__gt=0).exists())
    assert watch("match")[-1]["content"]["live"]
    freezing.freeze(OPERATOR, event.pk)
    load_wall()
    play()
    later(60)
    freezing.reveal(OPERATOR, event.pk)
    final = load_wall()
    assert (final["title"], final["content"]["live"], final["elapsed"]) == ("Final", False, 0)


def test_next_during_a_pause_opens_a_match_at_its_start_and_not_on_its_result(play, organiser):
    press(organiser, "", "patch", paused=True)
    create("single-elimination")
    play()
    for _ in range(2):
        frame = press(organiser, "/next", after=load_wall()["scene"])
    assert (frame["slide"], frame["content"]["live"], frame["elapsed"]) == ("match", False, 0)


def test_looking_at_an_earlier_tournament_does_not_move_the_rooms_wall(play):
    earlier = create("single-elimination")
    play()
    running = create("round-robin")
    assert load_wall(tournament_id=earlier.pk)["slide"] == "rules"
    assert load_wall()["tournament"] == running.pk


def test_a_story_is_finished_before_the_next_and_an_old_one_is_not_begun(play):
    first = create("single-elimination")
    play()
    load_wall()
    second = create("round-robin")
    assert {frame["tournament"] for frame in watch()} == {first.pk}
    later(30)
    assert load_wall()["tournament"] == second.pk

    play()
    Progress.objects.all().delete()
    Tournament.objects.update(ended_at=F("ended_at") - timedelta(hours=1))
    assert load_wall()["slide"] == "podium"


def test_the_commentary_tells_of_upsets_comebacks_record_pots_and_last_sticks(play):
    cup = create("single-elimination", 8, ["house:rock"] + ["house:random"] * 6 + ["house:champion"])
    play()
    assert "Upset" not in str(watch()), "Its seeds are only the order of entry"
    Progress.objects.all().delete()
    Tournament.objects.update(seeded_from=cup)
    said = [line["text"] for frame in watch() for line in frame["lines"]]
    assert "Upset! champion, seeded 8th, beats 1st seed rock" in said
    for words in ("Comeback!", "the biggest so far", "throws its last dynamite"):
        assert any(words in line for line in said), words
    for match in Match.objects.all():
        pots = [int(pot) for pot in re.findall(r"pot of (\d+)", str(match_lines(match)))]
        assert pots == sorted(set(pots))
        comebacks = [line["round"] for line in match_lines(match) if "Comeback!" in line["text"]]
        assert all(number >= EARLY_SHARE * match.settings["points_to_win"] for number in comebacks)


def test_a_knockouts_matches_are_labelled_by_their_round_on_every_page(play, client):
    knockout = create("single-elimination")
    play()
    *_, semi_final, final = Match.objects.order_by("pk")
    assert "Semi-final · Match" in client.get(semi_final.get_absolute_url()).text
    assert "Final · Match" in client.get(final.get_absolute_url()).text
    for path in ("/", "/matches", knockout.get_absolute_url()):
        text = client.get(path).text.rpartition("Latest matches")[2]
        assert (text.count(">Semi-final<"), text.count(">Final<")) == (2, 1), path
