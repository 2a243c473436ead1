import re

import pytest
from playwright.sync_api import expect

from games.registry import get_game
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


@pytest.mark.parametrize(("by", "presses", "battles"), [("finger", 2, 1), ("finger", 5, 5), ("mouse", 5, 5)])
def test_every_press_of_a_quick_series_counts_and_a_double_counts_once(visit, server, by, presses, battles):
    page = visit(server)
    expect(page.locator("match-board")).to_have_attribute("data-status", "ready")

    # In the page, since a busy machine could stretch the gaps between real taps.
    page.locator("[data-step]").evaluate(
        """(button, [pointerType, presses]) => {
          for (let press = 1; press <= presses; press++) {
            button.dispatchEvent(new PointerEvent("pointerdown", { pointerType }));
            button.dispatchEvent(new MouseEvent("click", { detail: pointerType === "touch" ? 1 : press }));
          }
        }""",
        ["touch" if by == "finger" else by, presses],
    )

    expect(page.locator("match-board")).to_have_attribute("data-round", str(battles))
    page.wait_for_timeout(500)
    expect(page.locator("match-board")).to_have_attribute("data-round", str(battles))


def test_a_newcomer_is_offered_company_and_an_end_to_a_one_sided_war(visit, arena):
    page = visit(arena.start(), viewport={"width": 1280, "height": 800})
    board, finish = page.locator("match-board"), page.get_by_role("button", name="Play to the end")
    expect(page.get_by_role("button", name="Bring livelier company")).to_be_visible()
    expect(page.locator(".advice ul")).to_be_hidden()
    expect(finish).to_be_hidden()
    assert len({link.bounding_box()["y"] for link in page.locator(".game-picker a").all()}) == 1

    for _ in range(3):
        page.keyboard.press("p")
    finish.click()
    expect(board).to_have_attribute("data-status", "finished")

    page.get_by_role("button", name="Bring livelier company").click()
    page.get_by_role("checkbox", name="skirmisher").uncheck()
    expect(page.locator(".armies tbody th")).to_have_text(
        ["random", "gambler", "one-up", "sniper", "random 2"]
    )
    page.get_by_role("button", name="Play", exact=True).click()
    expect(board).to_have_attribute("data-round", "1")
    expect(page.locator(".armies tbody tr")).to_have_count(5)


@pytest.mark.parametrize("size", [(1366, 650), (390, 844)])
def test_no_army_is_under_the_controls_and_no_two_share_a_colour(visit, server, size):
    page = visit(server, viewport=dict(zip(("width", "height"), size, strict=True)))
    page.evaluate("localStorage.setItem('table/attrition/extra', 22)")
    page.reload()
    armies = page.locator(".armies tbody tr, .crowd li")
    expect(armies.nth(23)).to_be_attached()

    deck = page.locator(".deck").bounding_box()
    assert deck["y"] + deck["height"] <= page.locator("match-board").bounding_box()["y"]
    colours = armies.evaluate_all("armies => armies.map((army) => army.style.getPropertyValue('--colour'))")
    assert len(set(colours)) == len(colours)


def test_the_launcher_keeps_a_bot_that_restarts_and_shows_a_bad_value(visit, arena):
    set_working = "from arena.core.bots.models import Bot\nBot.objects.filter(name='Ada').update(working={})"
    with SocketBot(plays("dynamite", "PAPER", name="Ada")) as bot:
        [ada] = arena.start().post("/api/bots/by-url", {"url": bot.url, "game": "dynamite"})
        page = visit(arena, "/?game=dynamite")
        first = page.get_by_label("Player 1")
        refresh = "select => import('/static/js/live.js').then(({ refresh }) => refresh(select))"

        arena.python(set_working.format(True))
        first.evaluate(refresh)
        expect(page.get_by_text("Ada is not ready")).to_be_visible()
        arena.python(set_working.format(False))
        first.evaluate(refresh)
        expect(page.get_by_text("Ada is not ready")).to_be_hidden()
        expect(first).to_have_value(ada["player"])

        page.locator("[name=deadline]").evaluate("input => input.value = -1")
        page.get_by_role("button", name="Launch").click()
        expect(page.locator("[name=deadline]")).to_be_focused()


def test_a_launched_match_hurries_by_default_and_its_rematch_keeps_the_pace(visit, server):
    page = visit(server, "/?game=dynamite")
    for player in ("Player 1", "Player 2"):
        page.get_by_label(player).select_option("house:random")
    page.locator("[name=points_to_win]").fill("2")
    page.get_by_role("button", name="Launch").click()
    page.wait_for_url(re.compile("/matches/"))
    first = page.url
    page.locator("aside").get_by_role("button", name="Rematch").click()
    expect(page).not_to_have_url(first)

    for url in (first, page.url):
        match = server.get(url.replace(server.url, "/api").partition("#")[0])
        assert (match["hurries"], match["pace"]) == (True, get_game("dynamite").pace)


@pytest.mark.parametrize("path", ["/", "/people"])
def test_a_target_that_the_rounds_cannot_reach_is_refused(visit, server, path):
    page = visit(server, f"{path}?game=dynamite")
    page.locator("[name=max_rounds]").fill("9")
    why = page.locator("[name=points_to_win]").evaluate("input => input.validationMessage")
    assert "in 9 rounds" in why


def test_the_winners_banner_leads_to_another_war_and_an_old_rematch_spares_it(visit, server):
    page = visit(server)
    page.get_by_role("button", name="Bring livelier company").click()
    expect(page.locator(".armies tbody tr")).to_have_count(6)
    page.get_by_role("button", name="Play", exact=True).click()
    link, banner = page.get_by_role("link", name="Link to this match"), page.locator(".commentary.final")
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")
    old = link.get_attribute("href")
    server.post(f"/api{old}/step", {"after": 1, "rounds": 1000})
    expect(banner.get_by_role("link", name="Play it yourself")).to_be_visible()

    banner.get_by_role("button", name="Rematch").click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "paused")
    table = link.get_attribute("href")
    page.goto(old)
    with page.expect_navigation(url=lambda url: old not in url):
        banner.get_by_role("button", name="Rematch").click()
    assert server.get(f"/api{table}")["status"] != "void"

    page.goto(table)
    stop = page.get_by_role("button", name="Stop")
    page.once("dialog", lambda dialog: dialog.dismiss())
    stop.evaluate("button => button.click()")
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    stop.evaluate("button => button.click()")
    expect(page.locator(".board-note")).to_have_text("It was stopped.")


def test_a_board_draws_only_the_latest_of_the_snapshots_that_came_while_it_was_busy(visit, server):
    page = visit(server, f"/matches/{server.play('attrition', 'house:all-in', 'house:random')['id']}")
    expect(page.locator(".commentary.final")).to_be_visible()

    drawn = page.evaluate("""async () => {
      const { latest } = document.querySelector("match-board");
      const [board, drawn] = [document.createElement("match-board"), []];
      board.show = (snapshot) => drawn.push(snapshot.rounds_played);
      for (const round of [1, 2, 3]) await board.hear({ ...latest, rounds_played: round });
      await new Promise(requestAnimationFrame);
      return drawn;
    }""")

    assert drawn == [3]


def test_the_board_names_a_bot_that_it_is_waiting_for(visit, arena):
    with SocketBot(plays("attrition", 5, delay=3)) as bot:
        arena.start().post("/api/bots/by-url", {"url": bot.url, "game": "attrition", "name": "Slowpoke"})
        page = visit(arena)
        expect(page.locator(".armies")).to_contain_text("Slowpoke")
        page.keyboard.press("p")
        expect(page.locator(".board-note")).to_have_text("Waiting for Slowpoke to answer.")
        expect(page.locator("match-board")).to_have_attribute("data-round", "1")
        expect(page.locator(".board-note")).to_be_hidden()


def test_the_table_survives_a_reload_and_autoplay_goes_on_until_it_is_reseated(visit, server):
    page = visit(server)
    page.get_by_role("button", name="More house bots").click()
    expect(page.locator(".armies tbody tr")).to_have_count(6)
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")

    page.reload()
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")
    answers = ["dismiss", "dismiss", "accept"]
    page.on("dialog", lambda dialog: getattr(dialog, answers.pop(0))())
    page.get_by_role("button", name="Reset").click()
    page.get_by_role("checkbox", name="gambler").click()
    expect(page.get_by_role("checkbox", name="gambler")).to_be_checked()
    expect(page.locator("match-board")).to_have_attribute("data-round", "1")
    assert answers == ["accept"]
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
        # Any sooner, and it would be the second half of a double Enter.
        organiser.wait_for_timeout(600)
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
