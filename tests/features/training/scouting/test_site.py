import pytest

from arena.base.actors import OPERATOR
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.events.models import Event, Room
from arena.core.matches.models import Match
from arena.core.matches.operations import start_match
from tests.support.bots import SocketBot, plays


@pytest.fixture
def bot(play):
    """A remote bot that has thrown paper for one match, from the second seat."""
    with SocketBot(plays("dynamite", "PAPER")) as server:
        start_match(OPERATOR, "dynamite", ["house:rock", server.url], {"points_to_win": 40})
        play()
    Bot.objects.filter(kind="http").update(name="<b>ada</b>", unlisted=False)
    return Bot.objects.get(kind="http")


def as_owner(bot):
    return {"Authorization": f"Bearer {issue_owner_token(bot)}"}


def statuses(client, bot, **options):
    return {client.get(f"{root}/bots/{bot.pk}/scouting", **options).status_code for root in ("", "/api")}


def moves_counted(client, bot, **query):
    return client.get(f"/api/bots/{bot.pk}/scouting", query).json()["moves"]


def test_the_page_and_the_api_tell_the_same_habit(client, bot):
    report = client.get(f"/api/bots/{bot.pk}/scouting").json()
    assert [pattern["sentence"] for pattern in report["patterns"]] == ["It throws paper every time."]
    assert {"label": "Unspent dynamite", "value": "100"}.items() <= report["facts"][1].items()
    page = client.get(f"/bots/{bot.pk}/scouting").text
    assert "It throws paper every time." in page
    assert "<b>ada" not in page


def test_during_an_event_it_is_for_the_owner_and_the_organiser_until_it_is_opened(client, organiser, bot):
    Room(event=Event.objects.create(name="Friday", game="dynamite")).save()
    rival = Bot.objects.create(name="rival", game="dynamite", kind="socket")
    assert statuses(client, bot) == statuses(client, bot, headers=as_owner(rival)) == {403}
    assert statuses(organiser, bot) == statuses(client, bot, headers=as_owner(bot)) == {200}
    Event.objects.update(scouting_open=True)
    assert statuses(client, bot) == {200}


def test_a_hidden_bot_has_no_report_for_others(client, bot):
    Bot.objects.filter(pk=bot.pk).update(hidden=True)
    assert statuses(client, bot) == {404}
    assert statuses(client, bot, headers=as_owner(bot)) == {200}


@pytest.mark.parametrize("change", [{"sealed": True}, {"status": "void"}])
def test_a_frozen_or_void_match_leaves_the_report(client, bot, change):
    assert moves_counted(client, bot) == 40
    Match.objects.update(**change)
    assert moves_counted(client, bot) == 0
    assert "Nothing to go on yet" in client.get(f"/bots/{bot.pk}/scouting").text


def test_a_demo_match_leaves_the_report(client, bot):
    Match.objects.update(event=Event.objects.create(name="Demo", game="dynamite", is_demo=True))
    assert moves_counted(client, bot) == 0


def test_each_version_has_its_own_report(client, bot):
    Bot.objects.filter(pk=bot.pk).update(version=2)
    assert (moves_counted(client, bot), moves_counted(client, bot, version=1)) == (0, 40)
    assert statuses(client, bot, data={"version": 3}) == {404}
    assert statuses(client, bot, data={"version": "old"}) == {400}


def test_an_unknown_bot_is_not_found(client, database):
    assert statuses(client, Bot(pk=10**30)) == {404}
