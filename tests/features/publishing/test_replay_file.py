import pytest
from playwright.sync_api import expect

from games.registry import all_games
from tests.support.server import Arena

# These would end a script, or look like the attributes that a saved page loses.
AWKWARD = '</script><b>"x" match'

# The addresses of the pictures that the page cannot find in itself.
MISSING_PICTURES = """[...document.querySelectorAll("use")].map((use) => use.getAttribute("href"))
    .filter((href) => !document.getElementById(href.slice(1)))"""


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    return Arena(tmp_path_factory.mktemp("replays") / "home")


def open_offline(new_page, path, fragment=""):
    page, asked = new_page(offline=True, reduced_motion="reduce"), []
    page.on("request", lambda request: request.url.startswith("data:") or asked.append(request.url))
    page.goto(path.as_uri() + fragment)
    return page, asked


@pytest.mark.parametrize("game", all_games())
def test_every_games_replay_opens_offline_at_a_round_with_its_own_board(commands, new_page, tmp_path, game):
    path = tmp_path / "ré play.html"
    record = commands.run_json("match", game, "house:random", "house:random", "--seed", 1, "--html", path)
    page, asked = open_offline(new_page, path, "#round=1")
    board = page.locator("match-board")
    expect(board).to_have_attribute("data-round", "1")
    assert page.evaluate(MISSING_PICTURES) == []
    assert page.evaluate("document.fonts.load('1em Arena').then((fonts) => fonts.length)") == 1
    page.keyboard.press("End")
    expect(board).to_have_attribute("data-round", str(record["rounds_played"]))
    expect(board).to_have_attribute("data-status", "finished")
    assert asked == [path.as_uri()]


def test_a_download_from_the_match_page_plays_and_keeps_names_as_text(server, new_page, tmp_path):
    match = server.play("rps", "house:rock", "house:random", throws=9)
    bot = server.post("/api/bots", {"game": "rps", "name": AWKWARD})
    silent = server.play("rps", bot["player"], "house:rock", deadline=0.05)
    page = new_page(reduced_motion="reduce")
    for each, name in ((match, "plain.html"), (silent, "silent.html")):
        page.goto(f"{server.url}/matches/{each['id']}")
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        download.value.save_as(tmp_path / name)

    page, _ = open_offline(new_page, tmp_path / "plain.html", "#round=3")
    page.get_by_label("Next throw").click()
    expect(page.locator("match-board")).to_have_attribute("data-round", "4")
    page, _ = open_offline(new_page, tmp_path / "silent.html")
    expect(page.locator("match-board")).to_contain_text(AWKWARD)
    expect(page.locator(".faults")).to_contain_text(AWKWARD)


@pytest.mark.parametrize(("name", "cause"), [("bot.py", "name of a web page"), ("no/x.html", "no folder")])
def test_a_wrong_file_is_refused_before_the_match_is_played(commands, tmp_path, name, cause):
    result = commands.run("match", "rps", "house:rock", "house:rock", "--html", tmp_path / name)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in result.stderr
