import errno
import gzip
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from arena.base.addresses import parse_address
from arena.base.calls import client
from arena.play.checks import diagnosis, report, trial
from arena.play.checks.trial import Subject
from games.contract import Call
from games.registry import all_games, get_game
from tests.support.bots import (
    MISBEHAVIOURS,
    SocketBot,
    firewalled,
    on_moves,
    plays,
    reply,
    stand_in_lan,
    unused_url,
)

ROCK = plays("dynamite", "ROCK")


def examine(url, game="dynamite", may_call=False, **options):
    subject = Subject(get_game(game), parse_address(url), "json", **options)
    return report.examine(subject, lambda address: may_call)


def finding(url, game="dynamite", **options):
    [found] = examine(url, game, **options)["findings"]
    assert "curl -i" in found["curl"]
    return found


def finding_for(behaviour, game="dynamite", **options):
    with SocketBot(behaviour) as bot:
        return finding(bot.url, game, **options)


@pytest.mark.parametrize("game", [slug for slug in all_games() if slug != "snake"])
def test_a_good_bot_passes_five_real_rounds_in_its_own_dialect_only(game):
    moves = {"attrition": 100, "four": [0, 1, 2], "dilemma": "DEFECT"}.get(game, ["ROCK", "PAPER"])
    with SocketBot(plays(game, moves)) as bot:
        assert len(trial.Trial(Subject(get_game(game), parse_address(bot.url), "json")).moves) == 5
        bot.requests.clear()
        result = examine(bot.url, game)
    assert (result["passed"], result["notes"]) == (True, [])
    assert [" ".join(call["request"].split()[:2]) for call in result["calls"]] == bot.calls


def test_a_bot_that_never_varies_is_told_that_it_may_be_playing_blind():
    with SocketBot(ROCK) as bot:
        result = examine(bot.url)
    assert result["passed"]
    assert "blind" in result["notes"][0]


def test_a_bot_on_this_machine_that_is_bound_to_localhost_is_found_there(monkeypatch):
    lan_ip = f"{stand_in_lan()}.1"
    for module in ("arena.play.checks.diagnosis", "arena.base.addresses"):
        monkeypatch.setattr(f"{module}.own_addresses", lambda: frozenset({"127.0.0.1", lan_ip}))
    with SocketBot(ROCK) as bot:
        found = finding(f"{lan_ip}:{bot.port}")
        assert (found["name"], bot.url in found["cure"]) == ("Bound to localhost", True)
        bot.requests.clear()
        finding(f"{lan_ip}:{bot.port}", pinned_ip=lan_ip)
        assert bot.requests == []


def test_a_refusal_from_another_machine_may_be_localhost_or_the_port():
    found = finding(unused_url(f"{stand_in_lan()}.1"))
    assert "Bound to localhost" in found["name"]
    assert "0.0.0.0" in found["cure"]
    assert found["cure"].startswith("Start the bot")


@pytest.mark.parametrize("system", ["darwin", "linux"])
def test_no_route_on_a_mac_may_be_its_local_network_permission(system, monkeypatch):
    # A refusal stands in for the error, which needs a network with a machine missing from it.
    monkeypatch.setattr(client, "errno", SimpleNamespace(EHOSTUNREACH=errno.ECONNREFUSED, ECONNREFUSED=-1))
    monkeypatch.setattr(diagnosis, "sys", SimpleNamespace(platform=system))
    found = finding(unused_url())
    assert "no route" in found["cause"]
    assert ("Local Network" in found["cure"]) == (system == "darwin")


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (gzip.compress(b'"ROCK"'), "Compressed reply"),
        *(('"ROCK"'.encode(codec), "UTF-16 reply") for codec in ("utf-16", "utf-16-le", "utf-16-be")),
    ],
    ids=["gzip", "with a mark", "little-endian", "big-endian"],
)
def test_a_reply_in_another_encoding_is_named(body, name):
    assert finding_for(on_moves(lambda request: reply(body)))["name"] == name


def test_a_bot_on_the_usual_port_is_pointed_out_unless_it_is_in_a_match():
    host = f"{stand_in_lan()}.1"
    with SocketBot(ROCK, host, 6001) as bot:
        finding(unused_url(host))
        assert bot.connections == 0
        found = finding(unused_url(host), may_call=True)
    assert (found["name"], bot.url in found["cure"]) == ("Wrong port", True)


def test_silence_is_a_firewall():
    with firewalled() as url:
        found = finding(url, deadline=0.3)
    assert (found["name"], "arena connect" in found["cure"]) == ("Firewall", True)


def test_a_wrong_path_is_corrected_from_the_ping():
    assert finding_for(plays("dynamite", "ROCK", prefix="/d"))["name"] == "Wrong path"
    assert finding_for(plays("dynamite", "ROCK", prefix="/d", name="ada"))["cure"].endswith("/d.")
    assert "it plays Attrition" in finding_for(plays("attrition", 1, name="ada"))["cure"]


def test_a_lower_case_move_is_named_with_its_cure():
    found = finding_for(plays("dynamite", "Rock"))
    assert (found["name"], found["cure"]) == ("Lower-case move", "Moves are case sensitive: send ROCK.")


def test_an_error_page_is_quoted_without_its_control_characters():
    page = reply(b"<!DOCTYPE html><title>Error</title><pre>TypeError: \x1b[2Jx is undefined<br></pre>", 500)
    found = finding_for(on_moves(lambda request: page))
    assert found["name"] == "HTML error page"
    assert found["cause"].endswith("status 500: TypeError: [2Jx is undefined")


@pytest.mark.parametrize(
    "refusal",
    [reply(b"<h1>Bad Request (400)</h1>", 400), reply(b"Blocked request. This host is not allowed.", 403)],
)
def test_a_refused_host_is_told_from_other_refusals(refusal):
    def fussy(request):
        return ROCK(request) if request.headers["host"].startswith("localhost:") else refusal

    assert finding_for(fussy)["name"] == "Host refused"
    assert finding_for(lambda request: reply(b"no", 400))["name"] == "Error status"


@pytest.mark.parametrize(("dialect", "wanted"), [("form", b"lastOpponentMove="), ("raw", b"")])
@pytest.mark.parametrize("complains", [True, False])
def test_a_bot_of_another_dialect_is_recognised(dialect, wanted, complains):
    heard = [b"ROCK"]

    def echoes(request):
        if request.path == "/start":
            heard.append(b"ROCK")
        elif request.method == "POST":
            heard.append(request.body.removeprefix(wanted))
            return reply(status=500 if complains and not heard[-1].isupper() else 200)
        return reply(heard[-1])

    found = finding_for(echoes)
    assert found["name"] == "Probably another dialect"
    assert found["cure"].endswith(f"#{dialect}.")


def test_an_attrition_bot_that_wants_every_seat_is_classic():
    def finds_itself(request):
        question = get_game("attrition").protocol.read_call(Call("POST", "/move", request.body))[1]
        return reply({"soldiers": 1}) if len(question["armies"]) == 3 else reply(status=500)

    assert finding_for(finds_itself, "attrition")["cure"].endswith("#classic.")


def test_a_bot_that_misses_the_deadline_is_too_slow():
    assert finding_for(plays("dynamite", "ROCK", delay=9), deadline=0.3)["name"] == "Too slow"


def test_a_bot_whose_clock_would_run_out_is_too_slow_but_only_in_a_long_game(monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE_SECONDS", 0)
    assert "clock runs out" in finding_for(plays("dynamite", "ROCK", delay=0.5))["cause"]
    with SocketBot(plays("attrition", 1, delay=0.4)) as bot:
        assert examine(bot.url, "attrition")["passed"]


@pytest.mark.parametrize("name", MISBEHAVIOURS)
def test_every_misbehaviour_fails_with_a_cause_and_a_cure(name, monkeypatch):
    monkeypatch.setattr(diagnosis, "SECONDS_FOR_A_PING", 0.3)
    found = finding_for(on_moves(MISBEHAVIOURS[name][0]), deadline=0.3)
    assert found["cause"].isprintable()
    assert found["cause"] and found["cure"]


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("sh")), reason="needs curl and sh")
def test_the_curl_lines_repeat_the_calls_and_run_nothing_else(tmp_path):
    with SocketBot(on_moves(lambda request: reply("rock"))) as bot:
        found = finding(f"{bot.url}/a'b;$(touch x)`touch y`?q='&touch z")
        checked = [(each.method, each.target, each.body) for each in bot.requests]
        bot.requests.clear()
        environment = os.environ | {"http_proxy": unused_url()}
        subprocess.run(
            ["sh", "-c", found["curl"]], cwd=tmp_path, env=environment, check=True, capture_output=True
        )
    assert [(each.method, each.target, each.body) for each in bot.requests] == checked
    assert list(tmp_path.iterdir()) == []
