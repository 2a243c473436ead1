"""A whole afternoon in a browser: an organiser, the projector, and sixteen bots that connect out."""

import csv
import json
import random
import re
import threading
from contextlib import ExitStack, suppress

from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.support.connected import SocketClient
from tests.support.server import Arena
from tests.support.waiting import wait_for

PATIENCE = 60_000


def take_part(client, number):
    """Signs up for whatever is announced. The first bot always wins: its paper beats all that the others throw."""
    dice = random.Random(number)
    with suppress(ConnectionClosed):
        for message in map(json.loads, client.socket):
            if message["type"] == "tournament":
                client.send("register", tournament=message["tournament"])
            elif message["type"] in ("start", "turn"):
                client.answer(message, dice.choice(["ROCK", "WATERBOMB"]) if number else "PAPER")


def test_sixteen_bots_go_from_sign_up_through_swiss_and_a_knockout_to_the_podium_and_the_export(
    arena, new_page, tmp_path
):
    arena.start()
    organiser, wall, entrant = (new_page(reduced_motion="reduce") for _ in range(3))
    organiser.set_default_timeout(PATIENCE)
    organiser.on("dialog", lambda dialog: dialog.accept("bot 15"))

    def press(name, role="button"):
        with organiser.expect_navigation():
            organiser.get_by_role(role, name=name, exact=True).click()

    def on_the_wall(text):
        expect(wall.get_by_text(text).first).to_be_visible(timeout=PATIENCE)

    def skip_to_the_podium():
        def is_on():
            frame = arena.get("/api/wall")
            if frame["slide"] != "podium":
                arena.post("/api/wall/next", {"after": frame["scene"]})
            return frame["slide"] == "podium"

        wait_for(is_on, PATIENCE / 1000)

    wall.goto(f"{arena.url}/projector")
    organiser.goto(arena.login_link())
    press("Create an event", "link")
    organiser.get_by_label("Name", exact=True).fill("Friday cup")
    organiser.get_by_label("Dynamite", exact=True).check()
    organiser.get_by_label("Points to win").fill("5")
    organiser.get_by_role("group", name="Settings of Dynamite").get_by_label("Seconds per call").fill("60")
    organiser.get_by_label("I approve each bot").check()
    press("Open the event")
    organiser.get_by_label("Minutes from now").fill("60")
    organiser.get_by_role("button", name="Set", exact=True).click()
    expect(organiser.get_by_role("timer")).to_be_visible(timeout=PATIENCE)
    on_the_wall("Friday cup")
    expect(wall.locator(".invitation .qr svg")).to_be_visible()

    entrant.goto(f"{arena.url}/join")
    entrant.get_by_label("Your bot's name").fill("ada")
    entrant.get_by_role("button", name="Join", exact=True).click()
    entrant.wait_for_url(re.compile(r"/bots/\d+"))
    tokens = [entrant.get_by_text(re.compile(r"^[0-9a-f]{40}$")).first.text_content()]
    entrant.close()
    for name in [*(f"bot {number}" for number in range(1, 15)), "rude"]:
        arena.http.cookies.clear()
        joined = arena.request("POST", "/api/bots", {"name": name, "game": "dynamite", "kind": "socket"})
        assert joined.ok, joined.text
        tokens.append(joined.json()["token"])
    expect(organiser.locator(".stats")).to_contain_text("Awaiting approval16", timeout=PATIENCE)
    organiser.get_by_role("button", name="Approve all").click()
    on_the_wall("16 bots in the arena")
    press("All bots", "link")
    organiser.get_by_role("group", name="rude").get_by_role("button", name="Rename").click()
    on_the_wall("bot 15")

    with ExitStack() as stack:
        for number, token in enumerate(tokens):
            client = stack.enter_context(SocketClient(arena, token))
            threading.Thread(target=take_part, args=(client, number), daemon=True).start()
        press("Today", "link")
        press("New tournament", "link")
        organiser.check("[name=format][value=swiss]")
        for box in organiser.locator("[name=players]:checked").all()[::-1]:
            box.uncheck()
        press("Create")
        organiser.get_by_role("button", name="Open sign-up").click()
        expect(wall.locator(".sign-up-slide .arrivals li")).to_have_count(16, timeout=PATIENCE)
        organiser.get_by_role("button", name="Start", exact=True).click()
        skip_to_the_podium()
        on_the_wall("ada wins")

        organiser.get_by_label("Top places").fill("8")
        press("Create the knockout")
        knockout = organiser.url
        press("Today", "link")
        organiser.get_by_role("button", name="Freeze the standings").click()
        on_the_wall("Frozen")
        organiser.goto(knockout)
        organiser.get_by_role("button", name="Start", exact=True).click()
        on_the_wall("The standings are frozen")
        expect(organiser.locator(".page-head .badge.finished")).to_be_visible(timeout=PATIENCE)
        assert len(arena.get("/api/tournaments/2")["standings"]) == 8
        expect(wall.locator("#wall")).not_to_contain_text("ada")
        expect(wall.get_by_label("Podium")).to_have_count(0)
        press("Today", "link")
        organiser.get_by_role("button", name="Reveal the results").click()
        skip_to_the_podium()
        on_the_wall("ada wins")
        expect(wall.get_by_label("Podium").locator("[data-rank='1']")).to_contain_text("ada")

    organiser.get_by_role("navigation", name="Admin").get_by_role("link", name="Results").click()
    with organiser.expect_download() as download:
        organiser.get_by_role("link", name="Standings of all as CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 16 + 8
    assert [row["name"] for row in rows if row["rank"] == "1"] == ["ada", "ada"]
    assert arena.get("/api/ratings")[0]["name"] == "ada"

    assert arena.run("export", tmp_path / "cup.arena").returncode == 0
    with Arena(tmp_path / "elsewhere") as elsewhere:
        assert elsewhere.run("import", tmp_path / "cup.arena").returncode == 0
        elsewhere.start()
        for path in ("/api/tournaments/1", "/api/tournaments/2", "/api/ratings", "/results/matches.json"):
            assert elsewhere.get(path) == arena.get(path)
        with SocketClient(elsewhere, tokens[0]) as client:
            client.expect("welcome")
