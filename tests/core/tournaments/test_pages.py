"""The public pages and the admin panel's, as HTML."""

import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from arena.base.cache import Cache
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.tournaments.models import Tournament
from arena.features.watching.tournaments import shared_view, sockets
from arena.features.watching.tournaments.diagrams import TournamentView
from games.competition.formats.registry import FORMATS

ADMIN = "/admin/tournaments/tournament/"
MARKUP = "<b onclick>&"


def text(response, status=200):
    assert response.status_code == status
    return " ".join(response.text.split())


@pytest.fixture
def press(organiser):
    """Calls the route behind a button of the control page."""
    return lambda tournament, action="", method="post", **data: (
        getattr(organiser, method)(
            f"/api/tournaments/{tournament.pk}/{action}".rstrip("/"), data, "application/json"
        ).text
    )


def sent_by(page, label):
    """The body that the first button with this label sends."""
    return json.loads(html.unescape(re.search(rf"""data-send=(["'])([^>]*)\1\s*>\s*{label}\s*<""", page)[2]))


@pytest.mark.parametrize("format", FORMATS)
def test_every_page_shows_every_stage_with_names_as_text(create, play, organiser, press, format):
    tournament = create([], format, "attrition", start=False, name=MARKUP)

    def look():
        for path in ("/tournaments", tournament.get_absolute_url(), tournament.control_url, ADMIN):
            page = text(organiser.get(path))
            assert "&lt;b onclick&gt;&amp;" in page
            assert MARKUP not in page

    look()
    press(tournament, "entrants", players=[f"{MARKUP}=house:random", *["house:random"] * 4])
    look()
    press(tournament, "start")
    look()
    play()
    look()
    assert tournament.matches.finished().exists()


def test_the_cross_table_and_the_bracket_say_who_beat_whom(create, play):
    players = ["big=house:all-in", "small=house:one-soldier", "twin=house:all-in"]
    league, cup = create(players, game="attrition"), create(players, "single-elimination", "attrition")
    play()
    rows = {
        it.name: "".join(cell.text or "-" for cell in cells)
        for it, cells in TournamentView(league).results_grid()
    }
    assert rows == {"big": "-DW", "twin": "D-W", "small": "LL-"}
    [(_, (semi_finals, final))] = TournamentView(cup).bracket
    assert [[side.name for side in card.sides] for card in semi_finals.cards] == [
        ["big", "Bye"],
        ["small", "twin"],
    ]
    assert [(side.name, side.outcome) for side in final.cards[0].sides] == [("big", "win"), ("twin", "loss")]
    assert final.cards[0].tag == "as the better seed"
    reached = [(it.name, next(iter(figures.items()))) for it, _, figures in TournamentView(cup).table]
    assert reached[1:] == [("twin", ("Reached", "Final")), ("small", ("Reached", "Semi-final"))]


def test_the_list_of_matches_can_keep_to_one_pair(create, play, client):
    tournament = create(3)
    play()
    response = client.get(f"{tournament.get_absolute_url()}?seed=1&seed=3")
    assert "Matches of p1 and p3" in text(response)
    assert [{side.name for side in card.sides} for card in response.context["cards"]] == [{"p1", "p3"}]


def test_viewers_share_what_the_feed_last_read_until_the_tournament_is_changed(
    create, client, press, monkeypatch
):
    monkeypatch.setattr(shared_view, "SECONDS_SHARED", 600)
    monkeypatch.setattr(shared_view, "_shared", Cache())
    tournament = create()
    sockets.load_one(tournament.pk)
    with CaptureQueriesContext(connection) as queries:
        assert "p4" in text(client.get(tournament.get_absolute_url()))
    assert not any(query["sql"].startswith('SELECT "tournaments_fixture"') for query in queries)
    press(tournament, "pause")
    assert "The organiser has paused it" in text(client.get(tournament.get_absolute_url()))


def test_an_owner_signs_up_and_leaves_by_the_buttons_on_the_page(create, connected_bot, client, press):
    tournament, ada = create([], start=False), connected_bot("ada")
    press(tournament, "sign-up", seconds=300)
    page, owner = tournament.get_absolute_url(), {"Authorization": f"Bearer {issue_owner_token(ada)}"}
    assert "Join with your Dynamite bot" in text(client.get(page))
    api, body = f"/api{page}", {"bot": ada.pk}
    assert client.post(f"{api}/register", body, "application/json").status_code == 403
    for action, entrants in (("register", 1), ("unregister", 0)):
        assert f'data-call="POST {api}/{action}"' in text(client.get(page, headers=owner))
        client.post(f"{api}/{action}", body, "application/json", headers=owner)
        assert tournament.entrants.count() == entrants


def test_an_offer_to_fit_the_time_is_taken_with_one_button(create, connected_bot, organiser, press):
    tournament = create(
        [connected_bot(name, latency_ms=100).player for name in "ab"], start=False, settings={}
    )
    page = text(organiser.get(f"{tournament.control_url}?minutes=1"))
    assert "It does not fit as it is" in page
    press(tournament, method="patch", **sent_by(page, "Use"))
    assert "It fits as it is" in text(organiser.get(f"{tournament.control_url}?minutes=1"))


def test_every_download_on_the_page_exists(create, client):
    links = re.findall(r'href="(/results/.*?)"', text(client.get(create().get_absolute_url())))
    assert [client.get(link).status_code for link in links] == [200] * 5


def test_a_renamed_bot_shows_its_new_name_and_a_hidden_one_none(create, connected_bot, record):
    rude, ada = connected_bot("rude"), connected_bot("ada")
    tournament = create([rude.player, ada.player], start=False)
    Bot.objects.filter(pk=rude.pk).update(hidden=True)
    Bot.objects.filter(pk=ada.pk).update(name="Ada L")
    assert [it["name"] for it in record(tournament)["standings"]] == [f"Hidden bot {rude.pk}", "Ada L"]


def test_the_plan_can_be_edited_until_the_start(create, organiser, press):
    tournament = create(start=False)
    press(
        tournament,
        method="patch",
        name="Cup",
        format="swiss",
        options={"rounds": "3"},
        settings={"max_rounds": " 50 "},
    )
    assert 'name="max_rounds" value="50"' in text(organiser.get(f"{ADMIN}{tournament.pk}/plan/"))
    press(tournament, "start")
    assert "Cannot edit" in press(tournament, method="patch", name="Other", format="swiss")
    tournament.refresh_from_db()
    assert (tournament.name, tournament.options, tournament.settings["max_rounds"]) == (
        "Cup",
        {"rounds": 3},
        50,
    )


def test_the_control_page_adds_everyone_online_and_orders_the_seeds(create, connected_bot, organiser, press):
    connected_bot("ada"), connected_bot("away", online=False)
    tournament = create(2, start=False)
    press(
        tournament,
        "entrants",
        **sent_by(text(organiser.get(tournament.control_url)), "Add all players online"),
    )
    press(tournament, "seeding", entrants=[tournament.entrants.first().pk, tournament.entrants.last().pk])
    assert [entrant.name for entrant in tournament.entrants.all()] == ["p1", "ada", "p2"]


@pytest.mark.parametrize(
    ("action", "data", "cause"),
    [
        ("start", {}, "Cannot start a tournament that is running"),
        ("", {"method": "delete"}, "cannot be deleted"),
        ("replay", {"matches": ["x"]}, "valid integer"),
        ("replay", {"since": "noon"}, "valid datetime"),
        ("replay", {}, "no match to replay"),
        ("entrants", {"players": ["house:nobody"]}, "Unknown Dynamite house bot"),
        ("explode", {}, "nothing at this address"),
    ],
)
def test_a_button_that_cannot_work_says_why(create, press, action, data, cause):
    assert cause in press(create(), action, **data)


def test_a_guest_is_sent_from_the_control_page_to_sign_in(create, client):
    tournament = create()
    assert client.post(tournament.control_url, {"action": "cancel"}).url.startswith("/admin/login/")
    assert Tournament.objects.get().status == "running"


def table_of(tournament):
    view = TournamentView(Tournament.objects.get(pk=tournament.pk))
    return view, [{key: float(it.replace(",", "")) for key, it in row.items()} for *_, row in view.table]


@pytest.mark.parametrize("format", ["round-robin", "swiss", "ladder"])
@pytest.mark.parametrize("game", ["dilemma", "dynamite"])
def test_the_standings_lead_with_the_figure_that_ranks(create, play, client, format, game):
    tournament = create(5, format, game)
    play()
    _, rows = table_of(tournament)
    figures = [
        next(iter(row.values()))
        for row in rows
        if row.get("Played", 1) and row.get("Lost", 1) + row.get("Won", 0)
    ]
    assert figures == sorted(figures, reverse=True) and len(set(figures)) > 1
    assert ("A win is worth 1 point" in text(client.get(tournament.get_absolute_url()))) == (
        game == "dynamite"
    )


def test_a_swiss_row_adds_up(create, play):
    tournament = create(5, "swiss")
    play()
    _, rows = table_of(tournament)
    assert all(row["Points"] == row["Won"] + row["Byes"] + row["Drawn"] / 2 for row in rows)
    order = [(row["Points"], row["Buchholz"], row["Scored"]) for row in rows]
    assert order == sorted(order, reverse=True) and sum(row["Byes"] for row in rows) == 3


def test_a_cross_table_by_score_adds_up_to_each_total_and_names_its_columns(create, play, client):
    tournament = create(4, game="dilemma")
    play()
    view, rows = table_of(tournament)
    sums = [sum(int(cell.text or 0) for cell in cells) for _, cells in view.results_grid()]
    assert sums == [row["Total points"] for row in rows]
    head = text(client.get(tournament.get_absolute_url())).rpartition("<thead>")[2].partition("</thead>")[0]
    assert re.findall('<span class="name">(.*?)<', head) == [row.entrant.name for row in view.rows]
