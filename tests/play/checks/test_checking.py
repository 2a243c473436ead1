"""The check as people reach it: the command, the button and the API."""

import json

import pytest
from django.db import connection

from arena.base.actors import OPERATOR
from arena.base.errors import Conflict
from arena.core.accounts.tokens import issue_owner_token
from arena.core.bots.models import Bot
from arena.core.matches.models import Claim
from arena.core.matches.operations import start_match
from arena.play.checks.operations import check_bot, check_url
from arena.play.discovery.operations import add_by_url
from tests.support.bots import SocketBot, on_moves, plays, reply, unused_url

ROCK = plays("dynamite", "ROCK")


def test_the_command_shows_each_call_and_exits_by_the_verdict(arena):
    with SocketBot(ROCK) as bot:
        good = arena.run("check", "Dynamite", f"localhost:{bot.port}/move", "--dialect", "FORM")
        bot.behaviour = on_moves(lambda request: reply(b"\x1b[31m[bold]rock"))
        bad = arena.run("check", "dynamite", bot.url)
        as_json = arena.run("check", "dynamite", bot.url, "--json")
    wrong = arena.run("check", "dynamite", bot.url, "--dialect", "xml")
    assert [each.returncode for each in (good, bad, as_json, wrong)] == [0, 1, 1, 2]
    assert good.stdout.count("lastOpponentMove=") == 5
    assert "[bold]rock" in bad.stdout
    assert "\x1b" not in bad.stdout
    assert json.loads(as_json.stdout)["findings"][0]["name"] == "No move"
    assert "json, form, raw" in wrong.stderr


def test_only_the_owner_may_press_the_button_and_replies_stay_text(database, client):
    with SocketBot(on_moves(lambda request: reply(b"<script>alert(1)</script>"))) as server:
        [bot], [other] = (
            add_by_url(OPERATOR, server.url, "dynamite"),
            add_by_url(OPERATOR, unused_url(), "rps", offline=True),
        )
        server.requests.clear()
        for headers in ({}, {"Authorization": f"Bearer {issue_owner_token(other)}"}):
            assert client.post(f"/bots/{bot.pk}/check", headers=headers).status_code == 403
            assert client.post(f"/api/bots/{bot.pk}/check", headers=headers).status_code == 403
            body = {"game": "rps", "url": server.url}
            assert client.post("/api/checks", body, "application/json", headers=headers).status_code == 403
        assert server.requests == []
        page = client.post(
            f"/bots/{bot.pk}/check", headers={"Authorization": f"Bearer {issue_owner_token(bot)}"}
        )
    assert b"&lt;script&gt;" in page.content
    assert b"<script>" not in page.content


def test_a_check_holds_the_bots_claim_and_brings_it_online(database):
    claims = []

    def looks(request):
        claims.append(Claim.objects.count())
        connection.close()
        return ROCK(request)

    with SocketBot(ROCK) as server:
        [bot] = add_by_url(OPERATOR, server.url, "dynamite")
        Bot.objects.filter(pk=bot.pk).update(online=False)
        server.behaviour = looks
        assert check_bot(OPERATOR, bot.pk)["passed"]
    assert (set(claims), Claim.objects.count()) == ({1}, 0)
    assert Bot.objects.get(pk=bot.pk).online


def test_a_bot_in_a_match_is_not_checked_under_any_spelling(play):
    with SocketBot(ROCK) as bot:
        start_match(OPERATOR, "dynamite", [bot.url, "house:rock"], {"max_rounds": 2}, pace=5)
        play(lambda: bot.requests)
        for url in (f"localhost:{bot.port}", f"{bot.url}/other"):
            with pytest.raises(Conflict, match="in a match"):
                check_url(OPERATOR, "dynamite", url)
        play()
    assert len(bot.requests) == 5


@pytest.mark.parametrize("proof", ["check", "match"])
def test_a_bot_that_failed_its_check_is_not_shown_as_ready_until_it_has_played_well(client, play, proof):
    with SocketBot(ROCK) as server:
        [bot] = add_by_url(OPERATOR, server.url, "dynamite")
        server.behaviour = on_moves(lambda request: reply("rock"))
        check_bot(OPERATOR, bot.pk)
        for path in ("/bots", f"/bots/{bot.pk}"):
            assert "Failed its check" in client.get(path).text
        server.behaviour = ROCK
        if proof == "check":
            check_bot(OPERATOR, bot.pk)
        else:
            start_match(OPERATOR, "dynamite", [bot.player, "house:rock"], {"max_rounds": 3})
            play()
    assert "Failed its check" not in client.get(f"/bots/{bot.pk}").text
