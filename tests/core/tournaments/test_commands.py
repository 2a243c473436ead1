"""`arena tournament` and `rpsls`, run as people run them."""

import re
from random import Random

import pytest

from arena.entry.cli import rpsls
from tests.support.bots import SocketBot, plays, unused_url


def test_a_tournament_needs_no_server_and_repeats_on_its_seed(arena):
    words = ["tournament", "rpsls", *["house:random"] * 5, "--format", "Swiss", "--rounds", 2, "--seed", 7]
    first, second = (arena.run_json(*words, "--set", "best_of=3") for _ in range(2))
    assert (first["status"], len(first["matches"])) == ("finished", 4)
    assert [match["players"] for match in first["matches"]] == [
        match["players"] for match in second["matches"]
    ]


def test_the_standings_are_printed_with_who_forfeited(arena):
    result = arena.run("tournament", "dynamite", "house:rock", f"down={unused_url()}")
    assert result.returncode == 0
    assert re.search(r"1 +rock +1(\.0)? +1 +0 +0 +1000", result.stdout)
    assert "down forfeited 1 match." in result.stdout


@pytest.mark.parametrize(
    ("program", "words", "cause"),
    [
        ("arena", "tournament rps house:random house:random --format ladder", "has no end"),
        ("arena", "tournament rps house:random house:random --format cup", "Choose from: round-robin, swiss"),
        ("rpsls", "--players holsee", "at least 2 entrants"),
        ("rpsls", "--players a,b --best-of many", "best_of must be a whole number"),
    ],
)
def test_a_wrong_call_exits_2_with_one_line(arena, program, words, cause):
    result = arena.run(*words.split(), program=program)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_rpsls_tells_every_game_and_ends_with_the_table(arena):
    with SocketBot(plays("rpsls", ["LIZARD", "ROCK", "SPOCK", "SCISSORS"])) as zulu:
        words = ["--players", "holsee=house:rock", f"zulu={zulu.url}", "--best-of", 3, "--verbose"]
        assert arena.run(*words, program="rpsls").stdout.splitlines() == [
            "Game: holsee v zulu, holsee picked rock, zulu picked lizard, rock crushes lizard",
            "Match: holsee 1 - 0 zulu",
            "",
            "Game: holsee v zulu, holsee picked rock, zulu picked rock, a tie",
            "Match: holsee 1 - 0 zulu",
            "",
            "Game: holsee v zulu, holsee picked rock, zulu picked spock, spock vaporizes rock",
            "Match: holsee 1 - 1 zulu",
            "",
            "Game: holsee v zulu, holsee picked rock, zulu picked scissors, rock crushes scissors",
            "Match: holsee 2 - 1 zulu, holsee wins the match!",
            "",
            "| player | match wins | game wins |",
            "| ------ | ---------- | --------- |",
            "| holsee |  1         |  2        |",
            "| zulu   |  0         |  1        |",
        ]


def test_rpsls_reads_players_however_they_are_parted(arena):
    ways = ["holsee, zulu, oscar", "holsee,zulu,oscar", "holsee zulu , oscar,"]
    [table] = {arena.run("--seed", 3, "--players", *way.split(), program="rpsls").stdout for way in ways}
    assert {line.split()[1] for line in table.splitlines()[2:]} == {"holsee", "zulu", "oscar"}


def test_bare_names_are_dealt_strategies_that_nobody_else_has():
    for seed in range(20):
        dealt = rpsls.deal_strategies(["a", "Rock", "b", "c=house:random", "10.0.0.1", "d"], Random(seed))
        assert dealt[1::2][:2] + dealt[4:5] == ["Rock=house:Rock", "c=house:random", "10.0.0.1"]
        assert len({player.lower().rpartition(":")[2] for player in dealt}) == 6


def test_the_table_lines_up_whatever_the_names():
    assert rpsls.table([("a|b", 12, 100), ("東京タワー", 0, 7)]).splitlines() == [
        "| player     | match wins | game wins |",
        "| ---------- | ---------- | --------- |",
        "| a\\|b       | 12         | 100       |",
        "| 東京タワー |  0         |  7        |",
    ]
