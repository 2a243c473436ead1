from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect


def test_a_published_event_is_browsed_from_a_subfolder_of_a_plain_web_host(arena, new_page, tmp_path):
    assert "no tournament to publish" in arena.run("publish", tmp_path / "www").stderr
    arena.run_json("tournament", "four", "house:random", "house:stacker", "house:blocker")
    result = arena.run("publish", tmp_path / "www" / "our club" / "2027")
    assert result.returncode == 0, result.stderr

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    ) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        page, failed = new_page(reduced_motion="reduce"), []
        page.on("response", lambda response: response.status < 400 or failed.append(response.url))
        page.on("websocket", lambda socket: failed.append(socket.url))
        page.goto(f"http://127.0.0.1:{host.server_port}/our club/2027/")
        page.get_by_role("link", name="Round robin").click()
        page.locator("[data-key=standings]").get_by_role("link", name="stacker").click()
        expect(page.locator("#chosen")).to_contain_text("4 of 6 matches")
        page.locator("tbody tr:visible a").first.click()
        expect(page.locator("match-board")).to_contain_text("stacker")
        page.get_by_role("link", name="Ratings").click()
        expect(page.locator("table.ratings tbody tr")).to_have_count(3)
        expect(page.locator(".masthead [aria-current]")).to_have_text("Ratings")
        host.shutdown()
    assert not failed
