import re
import sys
import uuid

import pytest
from playwright.sync_api import expect

from arena.base.layout import shipped_folder
from games.registry import all_games
from tests.support.bots import SocketBot, plays
from tests.support.connected import Program
from tests.support.server import Arena

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """An arena that holds a Dynamite event, whose settings make practice matches short."""
    with Arena(tmp_path_factory.mktemp("event") / "home") as arena:
        arena.start().post("/api/events", {"game": "dynamite", "settings": {"points_to_win": 60}})
        yield arena


def join(page, server, game, way, code=None):
    page.goto(f"{server.url}/join?game={game}")
    page.get_by_label("Your bot's name").fill(f"bot {uuid.uuid4().hex[:8]}")
    page.get_by_label(way).check()
    if code:
        page.get_by_label("Your program").fill(code)
    page.get_by_role("button", name="Join", exact=True).click()
    page.wait_for_url(re.compile("/bots/"))
    return page


def editor(page, server, game, code=None):
    join(page, server, game, "Write it here", code)
    expect(page.locator("#link")).to_contain_text("Connected")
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
    phone = join(new_page(viewport={"width": 390, "height": 844}), event, "dynamite", "It connects out")
    phone.get_by_role("button", name="Sign in on another device").click()
    expect(phone.locator(".sign-in-code")).not_to_be_empty()

    laptop = new_page()
    laptop.goto(f"{event.url}/join")
    laptop.get_by_label("Sign-in code or token").fill(phone.locator(".sign-in-code").inner_text())
    laptop.get_by_role("button", name="Sign in").click()
    with laptop.expect_download() as download:
        laptop.get_by_role("link", name="Download bot.py").click()
    source = download.value.path().read_text()
    # The kit names the machine's network address, and this server listens on loopback only.
    source = re.sub(rf"http://[\w.]+:{event.port}", event.url, source)
    source = re.sub(r"def choose_move.*?choice\(MOVES\)\n", from_the_tutorial("python"), source, flags=re.S)
    (tmp_path / download.value.suggested_filename).write_text(source)

    with Program([sys.executable, "bot.py"], tmp_path):
        expect(phone.locator("#connected")).to_contain_text("Connected")
        laptop.get_by_role("button", name="Working").click()
        expect(phone.locator("#standing .badge")).to_have_text("Working")
        laptop.get_by_label("Opponent").select_option("house:rock")
        laptop.get_by_role("button", name="Play a match").click()
        expect(laptop.locator("match-board")).to_have_attribute("data-status", "finished")
        players = event.until_ended(f"/api/matches/{laptop.url.rpartition('/')[2]}")["players"]
        phone.get_by_role("button", name="Debug").click()
        phone.wait_for_url(re.compile("/matches/"))
        assert event.get(f"/api/matches/{phone.url.rpartition('/')[2]}")["debug"]
    assert [(player["score"], player["faults"]) for player in players] == [(60, 0), (0, 0)]


def test_an_owner_renames_retires_and_brings_back_a_bot_from_its_page(server, new_page):
    page = join(new_page(), server, "rpsls", "It connects out")
    name = f"renamed {uuid.uuid4().hex[:8]}"
    page.locator("summary", has_text="Name").click()
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(name)
    page.locator("summary", has_text="Retire").click()
    page.once("dialog", lambda dialog: dialog.accept())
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


def test_code_survives_a_reload_before_and_after_joining_and_is_never_sent(event, new_page):
    page, sent = new_page(), []
    page.on("request", lambda request: sent.append(request.post_data or request.url))
    page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
    page.goto(f"{event.url}/join?game=dynamite")
    page.get_by_label("Write it here").check()
    page.get_by_label("Your program").fill(from_the_tutorial("javascript"))
    editor(page, event, "dynamite")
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
