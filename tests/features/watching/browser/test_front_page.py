import re

from playwright.sync_api import expect

from tests.support.bots import SocketBot, plays


def test_a_slow_double_click_still_plays_one_battle(visit, server):
    page = visit(server)
    board, play = page.locator("match-board"), page.get_by_role("button", name="Play", exact=True)
    expect(board).to_have_attribute("data-status", "ready")
    steps = []
    page.on("request", lambda request: request.url.endswith("/step") and steps.append(request.post_data_json))

    play.click()
    expect(board).to_have_attribute("data-round", "1")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.keyboard.press("p")

    expect(board).to_have_attribute("data-round", "2")
    assert steps == [{"after": 0}, {"after": 1}]


def test_the_table_survives_a_reload_and_autoplay_goes_on_until_it_is_reseated(visit, server):
    page = visit(server, reduced_motion="reduce")
    page.get_by_role("button", name="More house bots").click()
    expect(page.locator(".armies tbody tr")).to_have_count(6)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")

    page.reload()
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")
    page.get_by_label("Speed").fill("4")
    page.get_by_role("button", name="Autoplay").click()

    expect(page.locator("match-board")).not_to_have_attribute("data-round", re.compile("^[12]$"))
    match = page.get_by_role("link", name="Link to this match").get_attribute("href")
    page.get_by_role("button", name="Send the extra bots home").click()
    expect(page.get_by_role("button", name="Autoplay")).to_have_attribute("aria-pressed", "false")
    server.until_ended(f"/api{match}")
    page.reload()
    expect(page.locator(".armies tbody th")).to_have_text(["all-in", "one-soldier"])


def test_the_organiser_adds_a_bot_by_url_and_other_windows_can_pick_it(visit, arena):
    organiser = visit(arena.start(), "/?game=dynamite", organiser=True)
    guest = visit(arena, "/?game=dynamite")
    guest.get_by_label("Player 1").select_option(label="rock")
    field = organiser.get_by_label("Add a bot by URL")

    field.fill("ftp://127.0.0.1")
    field.press("Enter")
    expect(organiser.locator(".toast.error")).to_contain_text("http")
    with SocketBot(plays("dynamite", "PAPER", name="Ada")) as bot:
        field.fill(bot.url)
        field.press("Enter")

        expect(guest.locator("#roster")).to_contain_text("Ada")
        guest.get_by_label("Player 2").select_option(label="Ada")
        expect(guest.get_by_label("Player 1")).to_have_value("house:rock")


def test_the_chosen_theme_is_kept(visit, server):
    page = visit(server, color_scheme="dark")

    page.get_by_label("Switch between light and dark").click()
    page.goto("/matches")

    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_refreshed_part_keeps_the_focus_and_what_was_typed(visit, server):
    page = visit(server, "/matches")

    kept = page.evaluate("""async () => {
      const { el, morph } = await import("/static/js/dom.js");
      const fields = (...ids) => ids.flatMap((id) => [" ", el("input", { id }), " "]);
      const part = document.body.appendChild(el("div", fields("a", "b", "c")));
      Object.assign(part.children.b, { value: "typed" }).focus();
      morph(part, fields("b", "d", "c"));
      return [document.activeElement.value, [...part.children].map((child) => child.id)];
    }""")

    assert kept == ["typed", ["b", "d", "c"]]
