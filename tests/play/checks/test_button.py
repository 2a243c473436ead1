from playwright.sync_api import expect

from tests.support.bots import SocketBot, plays


def test_the_button_names_a_mistake_and_then_passes_the_corrected_bot(server, new_page):
    with SocketBot(plays("dynamite", "rock")) as listener:
        [bot] = server.post("/api/bots/by-url", {"url": listener.url, "game": "dynamite"})
        page = new_page()
        page.goto(server.login_link())
        page.goto(f"{server.url}/bots/{bot['id']}")
        report = page.locator("#bot-check-report")
        page.get_by_role("button", name="Check my bot").click()
        expect(report).to_contain_text("send ROCK", timeout=30_000)
        expect(page.locator("#standing .badge")).to_have_text("Failed its check")
        expect(report.get_by_role("button", name="Copy")).to_be_visible()
        listener.behaviour = plays("dynamite", "ROCK")
        page.get_by_role("button", name="Check my bot").click()
        expect(report).to_contain_text("It can play", timeout=30_000)
        expect(report.get_by_role("listitem")).to_have_count(11)
        expect(page.locator("#standing .badge")).to_have_text("Ready")
        server.post(f"/api/bots/{bot['id']}/retire")
