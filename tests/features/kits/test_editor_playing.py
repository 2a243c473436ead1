"""The editor's program plays as a kit does: many matches at once, each with variables of its own."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.features.joining.editing import bot_id, open_editor
from tests.features.kits.held import assert_counted, held_match, throw_rock
from tests.support.connected import enroller, start_match

COUNTING = """let count = 0;
undeclared = 0;
function chooseMove({ mine, theirs }) {
  if (++count === 1) console.log(`begun ${(MEMORY.begun = (MEMORY.begun ?? 0) + 1)}`);
  const right = theirs.length === count - 1 && ++undeclared === count;
  theirs.pop();
  return !right ? "SCISSORS" : count <= 3 ? "DYNAMITE" : "PAPER";
}"""


@pytest.mark.parametrize("websockets", [True, False], ids=["websocket", "long-polling"])
def test_matches_at_once_share_only_the_memory_and_outlast_a_new_connection(server, new_page, websockets):
    page = new_page()
    bot = SimpleNamespace(player=open_editor(page, server, "dynamite", COUNTING, "javascript", websockets))
    with ExitStack() as stack:
        held = [held_match(server, enroller(server), bot, stack) for _ in range(2)]
        quick = [
            start_match(server, "dynamite", bot.player, "house:rock", max_rounds=8, deadline=60)
            for _ in range(3)
        ]
        for path in quick:
            assert_counted(server, path, 8)
        page.evaluate("dispatchEvent(new Event('online'))")
        for _ in range(5):
            for _, client in held:
                throw_rock(client)
        for path, _ in held:
            assert_counted(server, path, 6)
    expect(page.locator("#console")).to_contain_text("begun 5")


def test_a_debug_match_has_no_deadline_and_holds_up_no_tournament(server, new_page):
    code = """async function chooseMove({ briefing }) {
      if (briefing.opponentName === "rock") await new Promise(() => console.log("standing still"));
      return "PAPER";
    }"""
    page = new_page()
    page.clock.install()
    bot = SimpleNamespace(player=open_editor(page, server, "dynamite", code, "javascript"))
    debug = server.post(
        "/api/matches", {"game": "dynamite", "players": [bot.player, "house:rock"], "debug": True}
    )
    server.post(f"/api/matches/{debug['id']}/step", {"after": 0})
    expect(page.locator("#console")).to_contain_text("standing still")
    page.clock.fast_forward("10:00")
    expect(page.locator("#console")).not_to_contain_text("endless loop")
    plan = {"game": "dynamite", "players": [bot.player, "house:random"], "format": "round-robin"}
    server.post("/api/tournaments", plan | {"settings": {"max_rounds": 3, "deadline": 60}})
    expect(page.locator("#console")).to_contain_text("against random")
    expect(page.locator("#console")).not_to_contain_text("Fault")
    expect(page.locator("#console")).not_to_contain_text("endless loop")


def test_the_editor_says_what_to_do_once_its_token_is_replaced(server, new_page):
    open_editor(page := new_page(), server, "rps", COUNTING, "javascript")
    number = bot_id(page)
    server.python(
        f"from arena.core.accounts.models import Token\nToken.objects.filter(bot={number}).delete()"
    )
    expect(page.get_by_role("link", name="Sign in again")).to_be_visible()
