"""Matches that a test holds open and moves on a round at a time."""

from tests.features.kits.counting import counted
from tests.support.connected import SocketClient, start_match


def assert_counted(server, path, rounds):
    record = server.until_ended(path)
    assert record["status"] == "finished" and record["players"][0]["faults"] == 0
    assert [played["moves"][0] for played in record["rounds"]] == counted(rounds)


def held_match(server, new_bot, bot, clients, **settings):
    """A match against a rock that moves only when told, with the first round played."""
    rock = new_bot("dynamite")
    client = clients.enter_context(SocketClient(server, rock.token))
    client.expect("welcome")
    path = start_match(server, "dynamite", bot.player, rock.player, max_rounds=6, deadline=120, **settings)
    client.answer(client.first_turn(), "ROCK")
    client.expect("result")
    return path, client


def throw_rock(client):
    client.answer(client.expect("turn"), "ROCK")
    client.expect("result")
