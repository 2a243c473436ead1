from contextlib import ExitStack

from tests.support.connected import SocketClient, enrol, run_kit
from tests.support.waiting import wait_for


def announce(arena, game="rpsls", **more):
    body = {"game": game, "name": "Friday cup", "sign_up_seconds": 600, "settings": {"deadline": 60}}
    return f"/api/tournaments/{arena.post('/api/tournaments', body | more)['id']}"


def test_websocket_bots_in_two_languages_play_from_announcement_to_results(arena, tmp_path):
    kits = {"ada": "python", "bob": "javascript", "cy": "python"}
    with ExitStack() as running:
        programs = [
            running.enter_context(
                run_kit(tmp_path / bot.name, "rpsls", kits[bot.name], arena=arena, token=bot.token)
            )
            for bot in enrol(arena.start(), "rpsls", *kits)
        ]
        for program in programs:
            program.says("Connected as")
        path = announce(arena, connect_out_only=True)
        for program in programs:
            program.says("Registered for Friday cup")
        arena.post(f"{path}/start")
        record = arena.until_ended(path)
        podium = ", ".join(f"{row['rank']}. {row['name']}" for row in record["standings"])
        for program in programs:
            assert program.says("Friday cup is over: (.*)") == f"{podium}."
            program.says(r"Match \d+: you", times=2)
    assert {row["name"] for row in record["standings"]} == set(kits)
    assert [[player["faults"] for player in match["players"]] for match in record["matches"]] == [[0, 0]] * 3


def test_a_bot_hears_of_its_own_games_sign_up_and_registers_only_while_it_is_open(server, new_bot, connect):
    bot, other_game, path = new_bot(), announce(server, "rps"), announce(server)
    client = connect(bot.token)
    invitation = client.expect("tournament")
    number = invitation["tournament"]
    assert (f"/api/tournaments/{number}", invitation["settings"]["best_of"]) == (path, 5)
    for type_, reply, entrants in (("register", "registered", [bot.name]), ("withdraw", "withdrawn", [])):
        client.send(type_, id="mine", tournament=number)
        assert client.expect(reply)["request"] == "mine"
        assert [row["name"] for row in server.get(path)["standings"]] == entrants
    server.post(f"{path}/cancel")
    wrong = {
        number: "not open",
        int(other_game.rpartition("/")[2]): "plays rpsls",
        2**63: "no tournament",
        "x": "Give",
    }
    for tournament, words in wrong.items():
        client.send("register", tournament=tournament)
        refused = client.expect("refused")
        assert refused["reason"] == "declined" and words in refused["message"]
    server.post(f"{other_game}/cancel")


def test_frozen_results_are_broadcast_only_once_they_are_revealed(server, new_bot):
    bot = new_bot("dynamite")
    seal = "from arena.core.matches.models import Match\nMatch.unfiltered.filter(seats__bot={}).update(sealed={})"

    def hold(*players):
        body = {"game": "dynamite", "players": players, "settings": {"points_to_win": 1, "deadline": 60}}
        return server.post("/api/tournaments", body)["id"]

    with SocketClient(server, bot.token) as client:
        wait_for(lambda: bot.listing()["online"])
        frozen = hold(bot.player, "house:rock")
        turn = client.first_turn()
        server.python(seal.format(bot.id, True))
        client.answer(turn, "PAPER")
        client.until("end")
        stage = "from arena.core.tournaments.models import Tournament\n"
        stage += f"print(Tournament.objects.get(pk={frozen}).status)"
        wait_for(lambda: server.python(stage) == "finished")
        later = hold("house:rock", "house:random")
        assert client.expect("standings")["tournament"] == later
        server.python(seal.format(bot.id, False))
        revealed = client.expect("standings")
        assert (revealed["tournament"], revealed["standings"][0]["name"]) == (frozen, bot.name)


def test_a_bot_that_is_approved_during_sign_up_is_invited_then(server, new_bot, connect):
    bot = new_bot()
    server.post(f"/api/bots/{bot.id}/moderation", {"approved": False})
    path, client = announce(server), connect(bot.token)
    client.send("register", tournament=int(path.rpartition("/")[2]))
    assert "waits for the organiser" in client.expect("refused")["message"]
    server.post(f"/api/bots/{bot.id}/moderation", {"approved": True})
    client.send("register", tournament=client.expect("tournament")["tournament"])
    client.expect("registered")
    server.post(f"{path}/cancel")
