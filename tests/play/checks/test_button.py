from playwright.sync_api import expect

from tests.support.bots import SocketBot, plays


def test_the_button_names_a_mistake_and_then_passes_the_corrected_bot(arena, new_page):
    with SocketBot(plays("dynamite", "rock")) as server:
        [bot] = arena.start().post("/api/bots/by-url", {"url": server.url, "game": "dynamite"})
        page = new_page()
        page.goto(arena.login_link())
        page.goto(f"{arena.url}/bots/{bot['id']}")
        report = page.locator("#bot-check-report")
        page.get_by_role("button", name="Check my bot").click()
        expect(report).to_contain_text("send ROCK", timeout=30_000)
        expect(report.get_by_role("button", name="Copy")).to_be_visible()
        server.behaviour = plays("dynamite", "ROCK")
        page.get_by_role("button", name="Check my bot").click()
        expect(report).to_contain_text("It can play", timeout=30_000)
        expect(report.get_by_role("listitem")).to_have_count(11)
