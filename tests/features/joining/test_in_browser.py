import re
import subprocess
import sys
import uuid

import pytest
from playwright.sync_api import expect

from arena.base.layout import shipped_folder
from games.registry import all_games
from tests.support.bots import SocketBot, plays
from tests.support.connected import Program
from tests.support.server import Arena
from tests.support.waiting import wait_for

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """An arena that holds a Dynamite event, whose settings make practice matches short."""
    with Arena(tmp_path_factory.mktemp("event") / "home") as arena:
        arena.start().post("/api/events", {"game": "dynamite", "settings": {"points_to_win": 60}})
        yield arena


def join(page, server, game, way):
    page.goto(f"{server.url}/join?game={game}")
    page.get_by_label("Your bot's name").fill(f"bot {uuid.uuid4().hex[:8]}")
    page.get_by_label(way).check()
    page.get_by_role("button", name="Join", exact=True).click()
    page.wait_for_url(re.compile("/bots/"))
    return page


def editor(page, server, game, code=None):
    join(page, server, game, "Here in the browser")
    expect(page.locator("#link")).to_contain_text("Connected")
    if code:
        page.get_by_label("Your program").fill(code)
    return page


def play(page, server, game, opponent="house:random", **settings):
    players = ["bot:" + page.url.split("/")[4], opponent]
    match = server.post("/api/matches", {"game": game, "players": players, "settings": settings})
    expect(page.locator("#console")).to_contain_text(f"Match {match['id']}:")
    server.until_ended(f"/api/matches/{match['id']}")
    return server.get(f"/api/matches/{match['id']}?rounds=true")


def from_the_tutorial(language):
    return re.search(f"```{language}\n(.*?)```", (shipped_folder("docs") / "first-bot.md").read_text(), re.S)[
        1
    ]


def test_from_the_join_page_on_a_phone_to_a_finished_match_with_a_downloaded_kit(event, new_page, tmp_path):
    phone = join(new_page(viewport={"width": 390, "height": 844}), event, "dynamite", "On my laptop")
    phone.get_by_role("button", name="Sign in on another device").click()
    expect(phone.locator(".sign-in-code")).not_to_be_empty()

    laptop = new_page()
    laptop.goto(f"{event.url}/join")
    laptop.get_by_label("Sign-in code or token").fill(phone.locator(".sign-in-code").inner_text())
    laptop.get_by_role("button", name="Sign in").click()
    line = laptop.locator("pre:visible", has_text="curl").inner_text()
    # The line names the machine's network address, and this server listens on loopback only.
    line = re.sub(rf"http://[\w.]+:{event.port}", event.url, line)
    subprocess.run(line, shell=True, cwd=tmp_path, check=True)
    source = (tmp_path / "bot.py").read_text()
    laptop.get_by_text("Or copy the source").first.click()
    expect(laptop.locator("pre.source").first).to_have_text(source)
    source = re.sub(rf"http://[\w.]+:{event.port}", event.url, source)
    source = re.sub(r"def choose_move.*?choice\(MOVES\)\n", from_the_tutorial("python"), source, flags=re.S)
    (tmp_path / "bot.py").write_text(source)
    assert subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True).returncode
    assert (tmp_path / "bot.py").read_text() == source

    with Program([sys.executable, "bot.py"], tmp_path):
        expect(phone.locator("#connected")).to_contain_text("Connected")
        laptop.get_by_role("button", name="Do not disturb").click()
        expect(phone.locator("#standing .badge")).to_have_text("Do not disturb")
        laptop.get_by_label("Opponent").select_option("house:rock")
        laptop.get_by_role("button", name="Play a match").click()
        expect(laptop.locator("match-board")).to_have_attribute("data-status", "finished")
        players = event.until_ended(f"/api/matches/{laptop.url.rpartition('/')[2]}")["players"]
        phone.get_by_role("button", name="Debug").click()
        phone.wait_for_url(re.compile("/matches/"))
        assert event.get(f"/api/matches/{phone.url.rpartition('/')[2]}")["debug"]
    assert [(player["score"], player["faults"]) for player in players] == [(60, 0), (0, 0)]


def test_an_owner_renames_retires_and_brings_back_a_bot_from_its_page(server, new_page):
    page = join(new_page(), server, "rpsls", "On my laptop")
    name = f"renamed {uuid.uuid4().hex[:8]}"
    page.locator("summary", has_text=re.compile("^Name$")).click()
    page.get_by_label("Name", exact=True).fill(name)
    # Its live parts may show a change just before the page reloads, and a press at that moment is lost.
    with page.expect_event("load"):
        page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(name)
    page.locator("summary", has_text="Retire").click()
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_event("load"):
        page.get_by_role("button", name="Retire it").click()
    expect(page.locator("#standing .badge")).to_have_text("Retired")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#standing .badge")).to_have_text("Offline")


def test_a_refusal_is_shown_in_the_form_which_keeps_what_was_typed(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/join")
    page.get_by_label("Your bot's name").fill("Champion")
    page.get_by_role("button", name="Join", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("is taken")
    expect(page.get_by_label("Your bot's name")).to_have_value("Champion")


@pytest.mark.parametrize("game", all_games())
def test_the_editors_first_program_plays_every_game_without_a_fault(server, new_page, game):
    page = editor(new_page(), server, game)
    record = play(page, server, game, **all_games()[game].short_settings)
    assert (record["status"], record["players"][0]["faults"]) == ("finished", 0)


def test_code_survives_a_reload_and_is_never_sent(event, new_page):
    page, sent = new_page(), []
    page.on("request", lambda request: sent.append(request.post_data or request.url))
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    editor(page, event, "dynamite", from_the_tutorial("javascript"))
    page.get_by_label("Your program").press("Control+End")
    page.keyboard.type("console.log('hello', {a: 1});")
    page.reload()
    page.get_by_label("Opponent").select_option("house:rock")
    page.get_by_role("button", name="Play slowly").click()
    expect(page.locator("#console")).to_contain_text('hello {"a":1}')
    page.get_by_role("button", name="Play a match").click()
    expect(page.locator("#console")).to_contain_text("you won against rock")
    expect(page.locator("match-board")).to_have_attribute("data-status", "finished")
    assert not [text for text in sent if "BEATS" in text]
    clear, console = (page.locator(part).bounding_box() for part in ("#clear", "#console"))
    assert clear["y"] + clear["height"] <= console["y"]


def test_an_error_or_an_endless_loop_costs_one_move_and_says_why(server, new_page):
    code = """function chooseMove({ theirs }) {
      if (theirs.length === 1) missing();
      while (theirs.length === 3) console.log("spinning");
      return theirs.length === 5 ? "rock" : "PAPER";
    }"""
    page = editor(new_page(), server, "dynamite", code)
    record = play(page, server, "dynamite", "house:rock", points_to_win=4, deadline=3)
    assert [played["moves"][0] for played in record["rounds"]] == ["PAPER", "WATERBOMB"] * 3 + ["PAPER"]
    for words in ("missing is not defined (line 2)", "endless loop", "send ROCK"):
        expect(page.locator("#console")).to_contain_text(words)
    page.get_by_label("Your program").fill("function chooseMove( {")
    assert play(page, server, "dynamite")["players"][0]["forfeited"]
    expect(page.locator("#console")).to_contain_text("SyntaxError")


def test_a_program_reaches_neither_the_network_nor_the_pages_secrets(server, browser):
    with SocketBot(plays("dynamite", "ROCK")) as listener, browser.new_context() as context:
        code = """const url = "TARGET";
        const opened = (source) => new Promise((yes, no) => Object.assign(source, { onopen: yes, onerror: no }));
        const attempts = {
          fetch: () => fetch(url, { mode: "no-cors" }),
          script: () => importScripts(url),
          module: () => import(url),
          socket: () => opened(new WebSocket(url.replace("http", "ws"))),
          events: () => opened(new EventSource(url)),
          cookies: () => document.cookie,
          storage: () => indexedDB.open("any"),
          page: () => parent.document,
          arithmetic: () => 1 + 1,
        };
        async function chooseMove() {
          const worked = [];
          for (const [name, attempt] of Object.entries(attempts)) {
            try { await attempt(); worked.push(name); } catch {}
          }
          console.log(`From origin ${origin}, only ${worked} worked.`);
          return "PAPER";
        }""".replace("TARGET", listener.url)
        page = editor(context.new_page(), server, "dynamite", code)
        play(page, server, "dynamite", "house:rock", points_to_win=1)
        expect(page.locator("#console")).to_contain_text("From origin null, only arithmetic worked.")
        assert listener.calls == []
        assert "unsafe" not in page.reload().headers["content-security-policy"]


@pytest.mark.parametrize(("width", "height"), [(1280, 800), (1366, 650), (390, 844)])
def test_the_join_button_and_the_editors_console_need_no_scrolling(server, new_page, width, height):
    page = new_page(viewport={"width": width, "height": height})
    page.goto(f"{server.url}/join")
    expect(page.get_by_role("button", name="Join", exact=True)).to_be_in_viewport(ratio=1)
    editor(page, server, "dynamite")
    expect(page.locator("#console")).to_be_in_viewport(ratio=1)


def test_the_editor_marks_mistakes_as_they_are_typed_and_has_debug_gauntlet_and_download(event, new_page):
    page = editor(new_page(), event, "dynamite", 'function chooseMove() {\n  return "ROCK" "PAPER";\n}')
    expect(page.locator("#mistake")).to_contain_text("Line 2: ")
    expect(page.locator(".code-editor mark")).to_have_text("2")
    page.get_by_label("Your program").fill('function chooseMove() {\n  return "ROCK";\n')
    expect(page.locator("#mistake")).to_contain_text("never closed")
    code = 'function chooseMove({ mine }) {\n\n  return mine.length ? "PAPER" : missing;\n}'
    page.get_by_label("Your program").fill(code)
    page.get_by_role("button", name="Debug").click()
    page.get_by_role("button", name="Step").click()
    expect(page.locator("#mistake")).to_have_text("Line 3: ReferenceError: missing is not defined")
    page.get_by_role("button", name=re.compile("Stop Debug match")).click()
    expect(page.locator("match-board")).to_have_attribute("data-status", "void")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == code
    page.get_by_role("button", name="Run the gauntlet").click()
    expect(page.locator("#gauntlet-summary")).to_contain_text("It came out ahead of rock", timeout=120_000)


def test_an_editor_on_a_second_device_takes_the_bot_over_only_when_told_to(server, new_page):
    first = editor(new_page(), server, "rpsls", 'const chooseMove = () => "SPOCK";')
    bot = f"/bots/{first.url.split('/')[4]}"
    wait_for(lambda: server.get(f"/api{bot}")["online"])
    second = new_page(storage_state={"cookies": first.context.cookies(), "origins": []})
    second.goto(server.url + bot)
    second.get_by_role("link", name="Open the editor").click()
    expect(second.locator("#link")).to_contain_text("only the starter")
    assert {played["moves"][0] for played in play(first, server, "rpsls")["rounds"]} == {"SPOCK"}
    second.get_by_role("button", name="Play from this tab").click()
    expect(first.locator("#link")).to_contain_text("Disconnected")


def test_a_page_made_while_a_bot_was_briefly_away_does_not_stay_offline(event, new_page):
    page = editor(new_page(), event, "dynamite")
    bot = f"/bots/{page.url.split('/')[4]}"
    wait_for(lambda: event.get(f"/api{bot}")["online"])
    owner = page.context.new_page()
    now = owner.request.get(event.url + bot).text()
    # As the server made it during a gap so short that its feed never saw it, and so will never speak of it.
    away = re.sub(r'data-changed="\w+"', 'data-changed="away"', now).replace(">Ready<", ">Offline<")
    unsent = [away]

    def serve(route):
        if route.request.resource_type == "fetch" and unsent:
            route.fulfill(body=unsent.pop(), content_type="text/html")
        else:
            route.continue_()

    owner.route(f"**{bot}", serve)
    owner.goto(event.url + bot)
    expect(owner.locator("#standing .badge")).to_have_text("Offline")
    expect(owner.locator("#standing .badge")).to_have_text("Ready")
