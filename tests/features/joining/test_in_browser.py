import re
import subprocess
import sys
import uuid

import pytest
from playwright.sync_api import expect

from arena.base.layout import shipped_folder
from tests.features.joining.editing import bot_id, join, open_in_javascript
from tests.support.connected import Program
from tests.support.server import Arena
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def event(tmp_path_factory):
    """An arena that holds a Dynamite event, whose settings make practice matches short."""
    with Arena(tmp_path_factory.mktemp("event") / "home") as arena:
        arena.start().post("/api/events", {"game": "dynamite", "settings": {"points_to_win": 60}})
        yield arena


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
    assert subprocess.check_output(line, shell=True, cwd=tmp_path) == b""
    source = (tmp_path / "bot.py").read_text()
    laptop.get_by_text("Or copy the source").first.click()
    expect(laptop.locator("pre.source").first).to_have_text(source)
    source = re.sub(rf"http://[\w.]+:{event.port}", event.url, source)
    source = re.sub(r"def choose_move.*?choice\(MOVES\)\n", from_the_tutorial("python"), source, flags=re.S)
    (tmp_path / "bot.py").write_text(source)
    again = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert again.returncode and "If bot.py is here already, run it" in again.stdout
    assert (tmp_path / "bot.py").read_text() == source

    def comes_first(page):
        practise, connect = (
            page.locator(card).bounding_box() for card in ("#practise-card", "#connection-card")
        )
        return practise["y"] < connect["y"]

    assert not comes_first(phone)
    with Program([sys.executable, "bot.py"], tmp_path):
        expect(phone.locator("#connected")).to_contain_text("Connected")
        wait_for(lambda: comes_first(phone))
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
    page.get_by_role("button", name="Save").click()
    expect(page.locator("h1")).to_have_text(name)
    page.locator("summary", has_text="Retire").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Retire it").click()
    expect(page.locator("#standing .badge")).to_have_text("Retired")
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#standing .badge")).to_have_text("Offline")
    # The form is new, and must still warn that the bot would forfeit.
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    with page.expect_event("dialog"):
        page.get_by_role("button", name="Play a match").click()
    assert "is offline, so it will forfeit" in questions[0]
    assert server.get(f"/api/matches?bot={bot_id(page)}") == []


def test_an_owner_hands_a_file_in_and_sees_what_its_check_found(server, new_page):
    page = join(new_page(), server, "rps", "On my laptop")

    def hand_in(name, content):
        page.get_by_label("A file or a zip").set_input_files(
            {"name": name, "mimeType": "", "buffer": content}
        )
        page.get_by_role("button", name="Hand it in").click()

    hand_in("big.py", b"#" * 2_000_000)
    expect(page.get_by_role("alert")).to_contain_text("at most 1 MB")
    hand_in("Zoë & co.py", b"# caf\xe9\r\n")
    expect(page.locator("#hand-in")).to_contain_text("Zoë & co.py is version 1")
    link = page.locator("#hand-in a").get_attribute("href")
    assert page.request.get(server.url + link).body() == b"# caf\xe9\r\n"
    server.post(f"{link}/check", {"passed": False, "message": "<b>line 1</b>"})
    expect(page.locator("#hand-in")).to_contain_text("Failed its check <b>line 1</b>")


def test_the_top_bar_is_one_row_on_a_phone_and_leads_to_my_bot_and_to_playing_in_person(server, new_page):
    page = join(new_page(viewport={"width": 360, "height": 740}), server, "rps", "On my laptop")
    own_page = page.url
    assert page.locator(".masthead").bounding_box()["height"] < 70
    page.get_by_text("Menu", exact=True).click()
    page.get_by_role("link", name="Play in person").click()
    expect(page).to_have_url(f"{server.url}/people")
    page.get_by_role("link", name="My bot").click()
    expect(page).to_have_url(own_page)


def test_a_refusal_is_shown_in_the_form_which_keeps_what_was_typed(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/join")
    page.get_by_label("Your bot's name").fill("Champion")
    page.get_by_role("button", name="Join", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("is taken")
    expect(page.get_by_label("Your bot's name")).to_have_value("Champion")


def test_a_page_made_while_a_bot_was_briefly_away_does_not_stay_offline(event, new_page):
    open_in_javascript(page := new_page(), event, "dynamite", "// It never has to play.")
    bot = f"/bots/{bot_id(page)}"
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
