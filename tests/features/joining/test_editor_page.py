"""Writing in the editor, and where its code is kept."""

import re

from playwright.sync_api import expect

import games.play
from tests.features.joining.editing import (
    bot_id,
    join,
    open_editor,
    open_in_javascript,
    play,
    save,
    write,
    written,
)
from tests.support.connected import SocketClient
from tests.support.waiting import wait_for

SPOCK = 'def choose_move(mine, theirs, briefing):\n    return "SPOCK"\n'
JS_SPOCK = 'function chooseMove() {\n  return "SPOCK";\n}\n'
OLD_CODE = 'const chooseMove = () => "LIZARD";'
BOTS, SEATS = "from arena.core.bots.models import Bot\n", "from arena.core.matches.models import Seat\n"


def second_device(page, new_page):
    other = new_page(storage_state={"cookies": page.context.cookies(), "origins": []})
    other.goto(page.url)
    expect(other.locator("#code-state")).not_to_be_empty()
    return other


def kept(page, server):
    return server.request("GET", f"/api/bots/{bot_id(page)}/draft", token=server.token).json()


def moves_played(page, server):
    return {played["moves"][0] for played in play(page, server, "rpsls", best_of=1)["rounds"]}


def keep_in_browser(page, text):
    page.evaluate("([id, text]) => localStorage.setItem(`arena.code.bot.${id}`, text)", [bot_id(page), text])


def test_it_indents_closes_brackets_colours_undoes_and_marks_a_syntax_error(server, new_page):
    open_editor(page := new_page(), server, "rpsls")
    write(page, "")
    page.locator("#code").click()
    page.keyboard.type("def choose_move(mine):\nreturn max(mine")
    assert written(page) == "def choose_move(mine):\n    return max(mine)"
    expect(page.locator("#code .ace_keyword").first).to_have_text("def")
    expect(page.locator("#code .ace_bracket").first).to_be_attached()
    page.keyboard.press("End")
    page.keyboard.type(" oops")
    page.keyboard.press("Control+s")
    expect(page.locator("#mistake")).to_contain_text("Line 2: SyntaxError")
    expect(page.locator(".toast")).to_contain_text("nothing was saved")
    expect(page.locator(".mistaken-line")).to_be_visible()
    assert kept(page, server)["saved"] is None
    page.keyboard.press("Control+z")
    assert "oops" not in written(page)
    expect(page.locator("#mistake")).to_be_hidden()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Language").select_option("javascript")
    write(page, 'function chooseMove() {\n  return "ROCK";\n')
    expect(page.locator("#mistake")).to_contain_text("never closed")


def test_an_old_error_is_not_pinned_on_new_code(server, new_page):
    open_editor(page := new_page(), server, "rpsls", "def choose_move():\n    return missing\n")
    write(page, SPOCK)
    play(page, server, "rpsls")
    expect(page.locator("#console")).to_contain_text("line 2: NameError")
    expect(page.locator("#mistake")).to_be_hidden()


def test_playing_saves_first_and_the_download_plays_as_a_file(server, new_page, tmp_path):
    open_editor(page := new_page(), server, "rpsls", SPOCK)
    write(page, code := 'def choose_move(mine, theirs, briefing):\n    return random.choice(["PAPER"])\n')
    page.get_by_label("Opponent").select_option("house:rock")
    page.get_by_role("button", name="Play a match").click()
    expect(page.locator("#console")).to_contain_text("you won against rock")
    expect(page.get_by_role("link", name="Open the replay")).to_be_visible()
    assert kept(page, server)["version"] == 2
    assert server.python(f"{SEATS}print(Seat.objects.get(bot={bot_id(page)}).bot_version)") == "2"
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert file.read_text() == code
    assert games.play.play("rpsls", file, "rock").ranks == [1, 2]


def test_a_debug_match_steps_and_shows_where_a_loop_is_stuck(server, new_page):
    open_editor(page := new_page(), server, "dynamite")
    write(page, 'def choose_move(mine):\n    while mine: pass\n    return "PAPER"')
    page.get_by_role("button", name="Debug").click()
    page.get_by_role("button", name="Step").click()
    expect(page.locator("match-board")).to_contain_text("Round 1")
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#mistake")).to_contain_text("Line 2: It is still here")
    page.get_by_role("button", name=re.compile("Stop Debug match")).click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "void")


def test_the_gauntlet_runs_from_the_editor(server, new_page):
    open_in_javascript(page := new_page(), server, "rpsls", JS_SPOCK)
    page.get_by_role("button", name="Run the gauntlet").click()
    expect(page.locator("#gauntlet-summary")).to_contain_text("Finished", timeout=120_000)


def test_typing_follows_the_author_to_a_second_device_and_never_plays(server, new_page):
    open_in_javascript(first := new_page(), server, "rpsls", JS_SPOCK)
    wait_for(lambda: kept(first, server)["online"])
    second = second_device(first, new_page)
    assert written(second) == JS_SPOCK
    expect(second.locator("#link")).to_contain_text("Playing from somewhere else")
    write(second, unfinished := JS_SPOCK.replace("SPOCK", "LIZARD"))
    wait_for(lambda: kept(first, server)["draft"])
    first.reload()
    expect(first.locator("#link")).to_contain_text("Connected")
    expect(first.locator("#code-state")).to_contain_text("Not saved")
    assert written(first) == unfinished
    first.close()
    wait_for(lambda: not kept(second, server)["online"])
    second.reload()
    expect(second.locator("#link")).to_contain_text("Connected")
    assert moves_played(second, server) == {"SPOCK"}
    second.get_by_role("button", name="Revert").click()
    wait_for(lambda: not kept(second, server)["draft"])


def test_a_version_that_is_saved_elsewhere_is_the_one_that_plays(server, new_page):
    open_in_javascript(first := new_page(), server, "rpsls", JS_SPOCK)
    wait_for(lambda: kept(first, server)["online"])
    second = second_device(first, new_page)
    write(second, JS_SPOCK.replace("SPOCK", "LIZARD"))
    save(second)
    expect(first.locator("#code-state")).to_have_text("Saved as version 2")
    assert "LIZARD" in written(first)
    assert moves_played(first, server) == {"LIZARD"}
    second.get_by_role("button", name="Play from this tab").click()
    expect(first.locator("#link")).to_contain_text("Disconnected")


def test_code_in_the_browser_is_taken_over_only_by_a_bot_that_is_old_enough_to_own_it(server, new_page):
    open_editor(page := new_page(), server, "rpsls")
    keep_in_browser(page, OLD_CODE)
    page.reload()
    expect(page.locator("#code-state")).to_have_text("The starter")
    expect(page.locator("#older-code")).to_be_hidden()

    server.python(f"{BOTS}Bot.objects.filter(pk={bot_id(page)}).update(code_in_browser=True)")
    page.reload()
    wait_for(lambda: kept(page, server)["draft"] == {"language": "javascript", "text": OLD_CODE})
    page.get_by_role("button", name="Play from this tab").click()
    expect(page.locator("#link")).to_contain_text("Connected")
    assert moves_played(page, server) == {"LIZARD"}

    second = second_device(page, new_page)
    keep_in_browser(second, "// another copy")
    second.reload()
    expect(second.locator("#older-code")).to_be_visible()
    assert written(second) == OLD_CODE
    second.get_by_role("button", name="Open it").click()
    assert written(second) == "// another copy"


def test_signing_out_stops_an_open_editor_and_hides_its_code(server, new_page):
    open_in_javascript(page := new_page(), server, "rpsls", JS_SPOCK)
    other_tab = page.context.new_page()
    other_tab.goto(f"{server.url}/bots/mine")
    other_tab.once("dialog", lambda dialog: dialog.accept())
    other_tab.get_by_role("button", name="Sign out on this device").click()
    expect(page.locator("#link")).to_contain_text("Signed out")
    expect(page.locator("#code")).to_be_hidden()
    wait_for(lambda: not kept(page, server)["online"])


def test_opening_the_editor_leaves_a_running_kit_alone(server, new_page):
    open_in_javascript(page := new_page(), server, "rpsls", JS_SPOCK)
    page.get_by_role("link", name="My bot").click()
    token = page.locator("#token pre").text_content()
    with SocketClient(server, token) as kit:
        kit.expect("welcome")
        kit.send("ping", id="here")
        wait_for(lambda: kept(page, server)["online"])
        page.get_by_role("link", name="Open the editor").click()
        expect(page.locator("#link")).to_contain_text("Playing from somewhere else")
        page.once("dialog", lambda dialog: dialog.dismiss())
        with page.expect_event("dialog"):
            page.get_by_role("button", name="Play a match").click()
        kit.expect("pong")
        kit.send("ping", id="still here")
        kit.expect("pong")
        # Once the kit has played other code, the editor's own comes back as a version of its own.
        server.request("POST", "/api/bots/running-code", {"sha256": "a" * 64}, token).raise_for_status()
        page.get_by_role("button", name="Play from this tab").click()
        expect(page.locator("#code-state")).to_have_text("Saved as version 2")


def test_docs_open_beside_the_code_and_leaving_a_match_asks_first(server, new_page):
    bot = open_in_javascript(page := new_page(), server, "dynamite", 'const chooseMove = () => "ROCK";')
    editor_url = page.url
    server.post("/api/matches", {"game": "dynamite", "players": [bot, "house:rock"], "pace": 1})
    expect(page.locator("match-board")).to_have_attribute("data-status", "running")
    page.get_by_role("link", name="Docs", exact=True).click()
    page.locator("#reading").get_by_role("link", name="Joining").click()
    expect(page.locator("#reading h1")).to_have_text("Joining")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Ratings").click(no_wait_after=True)
    assert (page.url, len(page.context.pages)) == (editor_url, 1)
    page.get_by_role("button", name=re.compile("Stop Match")).click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "void")


def test_the_join_button_and_the_editors_console_need_no_scrolling(server, new_page):
    def is_always_in_view(part):
        for width, height in [(1280, 800), (1366, 650), (390, 844)]:
            page.set_viewport_size({"width": width, "height": height})
            expect(part).to_be_in_viewport(ratio=1)

    page = new_page()
    page.goto(f"{server.url}/join")
    is_always_in_view(page.get_by_role("button", name="Join", exact=True))
    open_in_javascript(page, server, "rpsls", JS_SPOCK)
    is_always_in_view(page.locator("#console"))


def test_a_sandbox_that_never_answers_is_started_again(server, new_page):
    page = new_page()
    page.clock.install()
    page.add_init_script(
        """if (window !== parent) addEventListener("message", (event) => {
          event.stopImmediatePropagation();
          console.log("lost");
        }, { once: true })"""
    )
    with page.expect_console_message(lambda message: message.text == "lost"):
        open_in_javascript(page, server, "rpsls", JS_SPOCK, connected=False)
    expect(page.locator("#link")).to_contain_text("Starting")
    page.clock.fast_forward(21_000)
    expect(page.locator("#link")).to_contain_text("Connected")


def test_a_language_that_cannot_start_says_so_and_the_other_still_plays(server, new_page):
    page = new_page()
    page.route(
        "**/join/brython.js*",
        lambda route: route.fulfill(body="throw 'broken'", content_type="text/javascript"),
    )
    join(page, server, "rpsls", "Here in the browser")
    expect(page.locator("#link")).to_contain_text(re.compile("Cannot start.*broken"))
    page.get_by_label("Language").select_option("javascript")
    page.get_by_role("button", name="Play a match").click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "finished")
