"""Drives the join page and the editor as an author does."""

import re
import uuid

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

BLOCK_WEBSOCKETS = """WebSocket = class extends WebSocket {
  constructor(url) { super(String(url).replace("/ws/bot", "/ws/blocked")); }
}"""


def join(page, server, game, way):
    page.goto(f"{server.url}/join?game={game}")
    page.get_by_label("Your bot's name").fill(f"bot {uuid.uuid4().hex[:8]}")
    page.get_by_label(way).check()
    page.get_by_role("button", name="Join", exact=True).click()
    page.wait_for_url(re.compile("/bots/"))
    return page


def open_editor(page, server, game, source=None, language="python", websockets=True):
    """Joins with a new bot, and gives its `bot:ID` once it is connected and plays `source`."""
    if not websockets:
        page.add_init_script(BLOCK_WEBSOCKETS)
    join(page, server, game, "Here in the browser")
    expect(page.locator("#link")).to_contain_text("Connected")
    page.get_by_label("Language").select_option(language)
    if source:
        write(page, source)
    if source or language != "python":
        save(page)
    return f"bot:{bot_id(page)}"


def open_in_javascript(page, server, game, source, connected=True):
    """The same for a bot whose first version is JavaScript, which saves the seconds that Python takes to start."""
    bot = server.post("/api/bots", {"name": f"bot {uuid.uuid4().hex[:8]}", "game": game})
    route, owner = f"{server.url}/api/bots/{bot['id']}", {"Authorization": f"Bearer {bot['token']}"}
    server.http.post(f"{route}/hand-ins?filename=bot.js", source.encode(), headers=owner).raise_for_status()
    server.http.patch(route, json={"in_editor": True}, headers=owner).raise_for_status()
    page.goto(f"{server.url}/join/sign-in")
    page.get_by_label("Sign-in code or token").fill(bot["token"])
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(re.compile("/bots"))
    page.goto(f"{server.url}/bots/{bot['id']}/editor")
    if connected:
        expect(page.locator("#link")).to_contain_text("Connected")
    return bot["player"]


def bot_id(page):
    return int(page.url.split("/")[4])


def write(page, source):
    page.evaluate("source => void ace.edit('code').setValue(source, 1)", source)


def written(page):
    return page.evaluate("ace.edit('code').getValue()")


def save(page):
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#code-state")).to_contain_text("Saved as version")
    expect(page.locator("#save-form")).not_to_have_attribute("aria-busy", "true")


def play(page, server, game, opponent="house:random", **settings):
    players = [f"bot:{bot_id(page)}", opponent]
    match = server.post("/api/matches", {"game": game, "players": players, "settings": settings})
    expect(page.locator("#console")).to_contain_text(f"Match {match['id']}:")
    server.until_ended(f"/api/matches/{match['id']}")
    return server.get(f"/api/matches/{match['id']}?rounds=true")
