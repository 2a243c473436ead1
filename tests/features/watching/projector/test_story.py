"""What the wall shows, and in which order. The tests turn the clock on, and never wait."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from arena.base.actors import OPERATOR
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, Seat
from arena.core.tournaments import operations
from arena.core.tournaments.models import Tournament
from arena.features.organiser import freezing
from arena.features.watching.projector.commentary import EARLY_SHARE, match_lines
from arena.features.watching.projector.models import Progress
from arena.features.watching.projector.sockets import load_wall

SHORT = {"points_to_win": 20, "max_rounds": 200, "dynamite_count": 3}
skipped = []


def create(format, entrants=4, players=None, settings=SHORT, **plan):
    players = players or [f"bot {number}=house:random" for number in range(1, entrants + 1)]
    plan = operations.Plan(format=format, settings=settings, **plan)
    return operations.create_tournament(OPERATOR, "dynamite", players, plan, seed=1, at_once=True)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    real = timezone.now
    monkeypatch.setattr(timezone, "now", lambda: real() + timedelta(seconds=sum(skipped)))
    skipped.clear()


def later(seconds):
    skipped.append(seconds)
    return load_wall()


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
        ("bracket", "The draw"),
        ("match", "Semi-final"),
        ("match", "Semi-final"),
        ("bracket", "Semi-finals"),
        ("versus", "Final"),
        ("match", "Final"),
        ("podium", "The podium"),
    ]
    draw, filled, final = frames[0], frames[3], frames[5]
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
    assert later(0)["slide"] == later(600)["slide"] == "bracket"
    play(lambda: Match.objects.filter(status="running", rounds_played__gt=0).exists())
    frame = load_wall()
    assert (frame["title"], frame["content"]["live"], frame["seconds"]) == ("Semi-final", True, None)


def test_a_final_of_which_only_the_end_was_caught_live_is_replayed_whole(play):
    create("single-elimination", 2)
    play()
    watch("match")
    Match.objects.update(seconds=60, ended_at=Progress.objects.get().started_at + timedelta(seconds=2))
    assert load_wall()["content"]["live"]
    replay = later(7)
    assert (replay["slide"], replay["content"]["live"]) == ("match", False) and replay["elapsed"] < 7


def test_a_swiss_goes_round_by_round_and_keeps_its_last_standings_for_after_the_podium(play):
    create("swiss", 6)
    play()
    frames = watch()
    assert [frame["slide"] for frame in frames] == ["standings", "match"] * 3 + ["podium"]
    totals = [sum(float(row["figure"]) for row in it["content"]["rows"]) for it in frames[0:6:2]]
    assert totals == [0, 3, 6]
    assert later(30)["title"] == "Final standings"


def test_a_race_counts_matches_in_play_as_if_they_ended_now(database):
    create("round-robin", 3)
    match = Match.objects.order_by("pk").first()
    Match.objects.filter(pk=match.pk).update(status="running", rounds_played=15)
    behind, ahead = match.seats.all()
    Seat.objects.filter(pk=behind.pk).update(score=7, rank=2)
    Seat.objects.filter(pk=ahead.pk).update(score=8, rank=1)

    race = load_wall()["content"]
    assert (race["rows"][0]["name"], race["rows"][0]["figure"], race["provisional"]) == (
        ahead.name,
        "1",
        True,
    )
    assert sorted("".join(race["grid"]).replace(".", "")) == ["l", "w"] and "w" in race["grid"][0]
    assert [side["figure"] for side in race["closest"][0]["sides"]] == [7, 8]

    Match.objects.update(status="running", rounds_played=15)
    Seat.objects.update(rank=2)
    Seat.objects.filter(name=ahead.name).update(rank=1)
    assert [line["text"] for line in load_wall()["lines"]] == [f"{ahead.name} leads"]


def test_a_race_that_is_over_in_a_moment_comes_in_by_degrees_before_the_podium(play):
    create("round-robin", 6)
    play()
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
    frames = [later(seconds) for seconds in (0, 30, 100, 30)]
    assert [frame["slide"] for frame in frames] == ["race", "match", "race", "match"]
    assert (frames[1]["content"]["id"], frames[1]["content"]["live"]) == (match.pk, True)

    Match.objects.update(status="running")
    Progress.objects.all().delete()
    assert [later(seconds)["slide"] for seconds in (0, 100, 100)] == ["race"] * 3


def test_the_remote_holds_before_the_final_and_a_second_press_skips_nothing(play, organiser):
    press(organiser, "", "patch", hold_before_final=True)
    create("single-elimination")
    play()
    held = watch("versus")[-1]
    assert held["held"] and later(600)["scene"] == held["scene"]
    assert (held["next"], held["next_slide"]) == ("Final", "match")
    for _ in range(2):
        frame = press(organiser, "/next", after=held["scene"])
        assert (frame["slide"], frame["title"]) == ("match", "Final")
    assert press(organiser, "/restart")["title"] == "The draw"


def test_a_pause_stops_the_scenes_clock_and_costs_it_no_time(play, organiser):
    create("single-elimination")
    play()
    load_wall()
    before = press(organiser, "", "patch", paused=True)
    assert later(60) == before
    after = press(organiser, "", "patch", paused=False)
    assert after["scene"] == before["scene"] and 0 <= after["elapsed"] - before["elapsed"] < 30


def test_after_a_freeze_the_story_goes_on_from_where_it_was(play):
    room = Room.get()
    room.event = event = Event.objects.create(name="Cup", game="dynamite")
    room.save()
    create("single-elimination")
    load_wall()
    freezing.freeze(OPERATOR, event.pk)
    frozen = load_wall()
    play()
    assert frozen["slide"] == "frozen" and later(3600) == frozen
    freezing.reveal(OPERATOR, event.pk)
    assert [frame["title"] for frame in watch()][:3] == ["The draw", "Semi-final", "Semi-final"]


def test_a_final_that_is_frozen_while_it_is_live_is_shown_whole_at_the_reveal(play):
    room = Room.get()
    room.event = event = Event.objects.create(name="Cup", game="dynamite")
    room.save()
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
    frame = press(organiser, "/next", after=load_wall()["scene"])
    assert (frame["slide"], frame["content"]["live"], frame["elapsed"]) == ("match", False, 0)


def test_looking_at_an_earlier_tournament_does_not_move_the_rooms_wall(play):
    earlier = create("single-elimination")
    play()
    running = create("round-robin")
    assert load_wall(tournament_id=earlier.pk)["title"] == "The draw"
    assert load_wall()["tournament"] == running.pk


def test_a_story_is_finished_before_the_next_and_an_old_one_is_not_begun(play):
    first = create("single-elimination")
    play()
    load_wall()
    second = create("round-robin")
    assert {frame["tournament"] for frame in watch()} == {first.pk}
    assert later(30)["tournament"] == second.pk

    play()
    Progress.objects.all().delete()
    Tournament.objects.update(ended_at=F("ended_at") - timedelta(hours=1))
    assert load_wall()["slide"] == "podium"


def test_the_commentary_tells_of_upsets_comebacks_record_pots_and_last_sticks(play):
    create("single-elimination", 8, ["house:rock"] + ["house:random"] * 6 + ["house:champion"])
    play()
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
