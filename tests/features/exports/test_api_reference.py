from playwright.sync_api import expect

PATIENCE = 60_000


def test_the_api_reference_works_offline_under_the_content_policy(server, new_page):
    page, asked = new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{server.url}/api/docs")
    page.get_by_text("/api/room", exact=True).first.click(timeout=PATIENCE)
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("registration_open", timeout=PATIENCE)
    assert [url for url in asked if not url.startswith((server.url, "data:", "blob:"))] == []
