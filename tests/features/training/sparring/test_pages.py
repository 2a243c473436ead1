from threading import Event

from playwright.sync_api import expect

from games.registry import get_game
from tests.support.bots import SocketBot, plays


def test_a_gauntlet_is_followed_live_run_again_and_leads_to_the_scouting_report(server, new_page):
    watching = Event()
    with SocketBot(plays("rpsls", lambda question: watching.wait(60) and "SPOCK")) as bot:
        body = {"game": "rpsls", "player": f"ada={bot.url}", "matches": 5, "settings": {"deadline": 60}}
        gauntlet = server.post("/api/gauntlets", body)
        page = new_page(reduced_motion="reduce")
        page.set_default_timeout(60_000)
        page.goto(server.login_link())
        page.goto(f"{server.url}/gauntlets/{gauntlet['id']}")
        planned = 5 * len(get_game("rpsls").bots)
        expect(page.locator("#gauntlet")).to_contain_text(f"0 of {planned} matches")

        watching.set()
        page.get_by_text("It plays spock every time.").wait_for()
        expect(page.locator('[data-key="rock"] [data-outcome="win"]')).to_have_count(5)

        watching.clear()
        # As on slow Wi-Fi: Stop must not be offered before the script that makes it work has come.
        page.route("**/js/forms.js", lambda route: page.wait_for_timeout(1000) or route.continue_(), times=1)
        page.get_by_role("button", name="Run it again").click()
        page.get_by_role("button", name="Stop").click()
        page.get_by_text("The gauntlet was stopped.").wait_for()
        watching.set()

    page.get_by_role("link", name="Scouting report").click()
    expect(page.get_by_text("Predictable", exact=True)).to_be_visible()
