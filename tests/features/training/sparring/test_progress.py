import re

import pytest
from django.template import Context, Template

from arena.base.actors import OPERATOR
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match, Seat
from arena.features.training.sparring.operations import start_gauntlet, stop_gauntlet
from arena.features.training.sparring.records import gauntlet_record
from arena.play.discovery.presence import recheck
from games.registry import get_game
from tests.support.bots import SocketBot, plays, unused_url
from tests.support.roster import enlist

SHORT = {"points_to_win": 5, "dynamite_count": 0}


@pytest.fixture
def run_as(play):
    """Runs a gauntlet as the next version of ada, who always makes this move."""
    moves, bots = [], {}
    with SocketBot(plays("dynamite", lambda question: moves[-1])) as server:

        def run_as(move, version=None, **options):
            moves.append(move)
            ada = bots.get("ada") or bots.setdefault("ada", enlist("ada", server.url, event=Room.get().event))
            Bot.objects.filter(pk=ada.pk).update(version=version or len(moves))
            gauntlet = start_gauntlet(
                OPERATOR,
                "dynamite",
                ada.player,
                **{"settings": SHORT, "matches": 3, "against": ["house:rock"]} | options,
            )
            play()
            return gauntlet_record(OPERATOR, gauntlet)

        yield run_as


def test_each_version_is_compared_with_the_one_before_on_the_same_seeds(run_as, client):
    first, second, third, fourth = (
        run_as(move, against=["house:rock", "house:random"], matches=5)
        for move in ("WATERBOMB", "PAPER", "PAPER", "WATERBOMB")
    )
    seeds = [
        [*Match.objects.filter(bout__gauntlet=it["id"]).order_by("pk").values_list("seed")]
        for it in (first, second)
    ]
    assert seeds[0] == seeds[1]
    assert len(set(seeds[0])) == first["planned"]
    assert first["change"] is None
    assert (second["change"]["verdict"], second["earlier_version"]) == ("better", 1)
    assert "rock" in second["change"]["better_against"]
    assert second["change"]["gain"] == pytest.approx(second["measure"] - first["measure"], abs=0.05)
    assert (third["change"]["verdict"], third["change"]["sentence"]) == (
        "too close to call",
        "No result changed.",
    )
    assert (fourth["change"]["verdict"], fourth["change"]["high"]) == ("worse", -second["change"]["low"])

    page = client.get(f"/bots/{first['bot']}").text
    assert re.findall(r'data-verdict="([^"]+)"', page) == ["worse", "too close to call", "better"]
    assert all(f'"/gauntlets/{each["id"]}"' in page for each in (first, second, third, fourth))


def test_other_settings_or_seeds_are_not_compared(run_as):
    run_as("ROCK", matches=1)
    assert run_as("PAPER", matches=1, settings=SHORT | {"points_to_win": 9})["change"] is None
    assert run_as("ROCK", matches=1, settings=SHORT | {"points_to_win": 9}, seed=5)["change"] is None


def test_a_stopped_or_mixed_gauntlet_stands_for_no_version(run_as, play):
    run_as("WATERBOMB", matches=1)
    ada = Bot.objects.get(name="ada")
    mixed = start_gauntlet(OPERATOR, "dynamite", ada.player, SHORT, matches=2, against=["house:rock"])
    Seat.objects.filter(match=mixed.bouts.last().match).update(bot_version=2)
    play()
    stop_gauntlet(OPERATOR, start_gauntlet(OPERATOR, "dynamite", ada.player, SHORT, matches=1).pk)
    assert gauntlet_record(OPERATOR, mixed)["version"] is None
    assert run_as("PAPER", version=3, matches=1)["earlier_version"] == 1


def test_the_ladder_names_the_next_to_beat_and_the_room_sees_how_far_it_has_come(run_as):
    Room(event=Event.objects.create(name="Friday", game="dynamite")).save()
    room = Template("{% load training %}{% room_climb %}")
    easiest, second, *_ = get_game("dynamite").ladder
    assert [
        rung["name"] for rung in run_as("WATERBOMB", against=[], matches=1)["ladder"] if rung["is_next"]
    ] == [easiest.name]
    assert not room.render(Context()).strip()
    ladder = run_as("PAPER", against=[], matches=1)["ladder"]
    assert (ladder[0]["beaten"], ladder[1]["is_next"], ladder[1]["hint"]) == (True, True, second.hint)
    assert f"ada has beaten {easiest.name}, house bot 1 of" in room.render(Context())
    Bot.objects.filter(name="ada").update(hidden=True)
    assert not room.render(Context()).strip()


def test_an_opponent_that_cannot_play_does_not_stop_the_gauntlet(run_as):
    record = run_as("PAPER", against=[f"down={unused_url()}", "house:rock"], matches=2)
    assert (record["status"], record["wins"], record["ladder"]) == ("finished", 4, [])


def test_in_a_game_of_scores_the_bot_that_scores_more_looks_better(play, client):
    gauntlets = [
        start_gauntlet(OPERATOR, "dilemma", f"house:{name}", matches=1, seed=1)
        for name in ("always-defect", "generous")
    ]
    play()
    defector, cooperator = (gauntlet_record(OPERATOR, each) for each in gauntlets)
    assert defector["wins"] > cooperator["wins"]
    assert defector["measure"] < cooperator["measure"]
    assert (defector["ladder"][0]["beaten"], cooperator["ladder"][0]["beaten"]) == (False, True)
    page = client.get(gauntlets[0].get_absolute_url()).text
    assert ("Points a match" in page, "Won" in page, 'data-outcome="win"' in page) == (True, False, False)


def test_every_loss_in_the_terminal_leads_to_its_replay(arena, tmp_path):
    result = arena.run(
        "gauntlet", "four", "house:random", "--against", "Blocker, house:trapper", "--matches", 2, "--seed", 1
    )
    assert "Blocks missed" in result.stdout
    lost = [
        int(it)
        for line in re.findall(r"^  \w+: ([\d ]+)$", result.stdout, re.MULTILINE)
        for it in line.split()
    ]
    assert f"lost {len(lost)}." in result.stdout
    assert arena.run("replay", lost[0], "--html", tmp_path / "loss.html").returncode == 0
    assert f"Match {lost[0]}" in (tmp_path / "loss.html").read_text(encoding="utf-8")
    assert "There is no match 999" in arena.run("replay", 999).stderr


def test_code_that_changed_unseen_is_still_compared_with_its_last_gauntlet(run_as, client):
    first = run_as("WATERBOMB", against=["house:rock"])
    assert run_as("PAPER", version=1, against=["house:rock"])["change"]["verdict"] == "better"
    assert "Since its last gauntlet" in client.get(f"/bots/{first['bot']}").text


def test_a_listening_kit_that_was_just_restarted_with_new_code_runs_its_gauntlet_as_a_new_version(play):
    def gauntlets_version(code):
        server.behaviour = plays("dynamite", "PAPER", name="ada", sha256=code * 64)
        gauntlet = start_gauntlet(OPERATOR, "dynamite", ada.player, SHORT, matches=1, against=["house:rock"])
        play()
        return gauntlet_record(OPERATOR, gauntlet)["version"]

    with SocketBot(plays("dynamite", "PAPER", name="ada", sha256="a" * 64)) as server:
        ada = enlist("ada", server.url)
        recheck()
        assert [gauntlets_version(code) for code in "aabb"] == [1, 1, 2, 2]
