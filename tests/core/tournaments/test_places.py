"""Who gets into a tournament, and who gets a place in it."""

import pytest
from django.utils import timezone

from arena.base.actors import Actor
from arena.core.tournaments import automatic_steps, entries
from arena.core.tournaments.models import Tournament
from tests.support.bots import unused_url


def names(record):
    return [it["name"] for it in record["standings"]]


def test_dead_bots_in_a_knockout_get_no_title_no_podium_and_no_draw(create, play, record, client):
    tournament = create([f"a={unused_url()}", f"b={unused_url()}/b"], "single-elimination")
    play()
    assert [(it["rank"], it["losses"]) for it in record(tournament)["standings"]] == [(2, 1), (2, 1)]
    page = client.get(tournament.get_absolute_url()).text
    assert "Podium" not in page and "Nobody earned the title." in page
    assert [(it["draws"], it["losses"]) for it in client.get("/api/ratings").json()] == [(0, 1), (0, 1)]


def test_finishing_an_unplayed_knockout_crowns_nobody(create, send, client):
    tournament = create(6, "single-elimination")
    assert {it["rank"] for it in send(f"/{tournament.pk}/finish")["standings"]} == {6}
    assert "Podium" not in client.get(tournament.get_absolute_url()).text


def test_the_bracket_shows_the_match_for_third_place(create, play, record, client):
    tournament = create(4, "single-elimination", options={"third_place": 1})
    play()
    assert [it["rank"] for it in record(tournament)["standings"]] == [1, 2, 3, 4]
    assert "Third place" in client.get(tournament.get_absolute_url()).text


def test_the_cut_goes_by_head_to_head_even_where_the_standings_do_not(create, play, send):
    tournament = create(3, game="rpsls")
    play()
    scores = {"1v2.1": (1, 2), "1v3.1": (2, 1), "2v3.1": (1, 9)}
    for fixture in tournament.fixtures.all():
        for number, score in enumerate(scores[fixture.key]):
            fixture.match.seats.filter(number=number).update(score=score, rank=1 + (score < 2))
    playoff = send(f"/{tournament.pk}/playoff", {"top": 2})
    assert (names(playoff), playoff["note"]) == (["p3", "p2"], "")


def test_a_tie_that_remains_at_the_cut_is_shown_until_the_organiser_settles_it(create, play, send, organiser):
    tournament = create([f"{name}=house:all-in" for name in "abc"], game="attrition")
    play()
    playoff = send(f"/{tournament.pk}/playoff", {"top": 2})
    assert "Nothing separates a, b and c at the cut" in playoff["note"]
    assert "Let c in" in organiser.get(f"/admin/tournaments/tournament/{playoff['id']}/change/").text
    assert send(f"/{playoff['id']}/entrants", {"players": ["c=house:all-in"]})["note"] == ""


@pytest.mark.parametrize("format", ["swiss", "tables"])
def test_nobody_joins_once_the_last_round_is_paired(create, send, record, organiser, format):
    tournament = create(4, format, "attrition", options={"rounds": 1})
    refusal = send(f"/{tournament.pk}/entrants", {"players": ["late=house:random"]}, status=409)
    assert "would never play" in refusal["detail"]
    assert "late" not in names(record(tournament))
    assert "Add a late entrant" not in organiser.get(tournament.control_url).text


def test_adding_a_withdrawn_bot_again_gives_it_its_own_row_back(create, send, connected_bot):
    ada = connected_bot("ada")
    tournament = create(
        [ada.player, "house:rock", "house:random", "house:champion"], "swiss", options={"rounds": 5}
    )
    for entrant, player in zip(tournament.entrants.all(), [ada.player, "house:rock"], strict=False):
        send(f"/{tournament.pk}/entrants/{entrant.pk}/withdraw")
        standings = send(f"/{tournament.pk}/entrants", {"players": [player]})["standings"]
        assert [it["withdrawn"] for it in standings] == [False] * 4
        assert not next(it["byes"] for it in standings if it["entrant"] == entrant.pk)


def test_entrants_that_share_an_owner_are_shown_and_can_be_limited_to_one(
    create, send, connected_bot, organiser
):
    ada, feeder = connected_bot("ada", owner="a", owner_ip="10.0.0.1"), connected_bot("feeder", owner="a")
    (
        connected_bot("private tab", owner="c", owner_ip="10.0.0.1"),
        connected_bot("bob", owner="b", owner_ip="10.0.0.2"),
    )
    tournament = create([ada.player, feeder.player], start=False)
    assert "One owner or address:</b> ada, feeder." in " ".join(
        organiser.get(tournament.control_url).text.split()
    )
    assert (
        "ada and feeder share" in send(f"/{tournament.pk}", {"one_per_owner": True}, "patch", 409)["detail"]
    )
    ladder = create([], "ladder", one_per_owner=True)
    automatic_steps.on_tick()
    assert [it.name for it in ladder.entrants.all()] == ["ada", "bob"]
    assert (
        "one bot from each owner" in send(f"/{ladder.pk}/register", {"bot": feeder.pk}, status=409)["detail"]
    )


def test_a_hidden_bot_can_be_picked_and_signed_up_without_showing_its_name(
    create, send, record, connected_bot, organiser
):
    rude = connected_bot("rudeword", hidden=True)
    tournament = create([], start=False)
    for path in ("/admin/tournaments/tournament/add/", tournament.control_url):
        assert f'value="{rude.player}"' in organiser.get(path).text
    send(f"/{tournament.pk}/sign-up")
    entries.register(Actor(bot_ids=frozenset([rude.pk])), tournament.pk, rude.pk)
    assert names(record(tournament)) == [f"Hidden bot {rude.pk}"]


def test_a_name_that_is_hidden_later_leaves_the_note_of_those_left_out(
    create, send, record, connected_bot, organiser
):
    rude = connected_bot("rudeword", online=False)
    tournament = create([rude.player, "house:rock", "house:random"], start=False)
    send(f"/{tournament.pk}/ready-check")
    Tournament.objects.filter(pk=tournament.pk).update(closes_at=timezone.now())
    automatic_steps.on_tick()
    organiser.post(f"/api/bots/{rude.pk}/moderation", {"hidden": True}, "application/json")
    assert record(tournament)["note"] == f"Left out as not ready: Hidden bot {rude.pk}."
