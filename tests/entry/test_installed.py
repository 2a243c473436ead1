"""What an install must have. ARENA_TEST_SCRIPTS names the folder of its commands; by default it is the checkout."""

import re
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests

from games.authoring.samples import short_settings
from games.registry import all_games
from tests.support.server import SCRIPTS, Arena

CHECKOUT = Path(__file__).parents[2]
PAGES = [
    "/",
    "/join",
    "/join/sandbox",
    "/bots",
    "/matches",
    "/tournaments",
    "/ratings",
    "/projector",
    "/people",
]
ADMIN = ["/admin/", "/admin/bots/bot/", "/admin/tournaments/tournament/add/", "/admin/auth/user/add/"]
REFERENCE = re.compile(
    r"""(?:src=|href=|from |import |import\(|url\(|loadStyles\()["']([\w./-]+\.\w+)["'#?]"""
)


def package_files(cwd):
    script = "import arena, games; print(arena.__path__[0], games.__path__[0], sep='\\n')"
    folders = subprocess.check_output([SCRIPTS / "python", "-c", script], cwd=cwd, text=True).splitlines()
    return {
        path: path.stat().st_mtime_ns
        for folder in folders
        for path in Path(folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Started away from the checkout, on an empty folder, so that it migrates by itself."""
    elsewhere, home = tmp_path_factory.mktemp("elsewhere"), tmp_path_factory.mktemp("home")
    before = package_files(elsewhere)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(elsewhere)
        with Arena(home, DATABASE_URL="", PYTHONPATH="").start() as arena:
            yield arena
    assert package_files(elsewhere) == before
    assert not list(elsewhere.iterdir())
    assert (home / "arena.sqlite3").stat().st_size


@pytest.fixture(scope="module")
def fetch(installed):
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(installed.login_link())

        def fetch(path):
            response = browser.get(installed.url + path, allow_redirects=False, timeout=60)
            assert response.status_code == 200, path
            return response

        yield fetch


def test_the_site_has_all_that_its_pages_and_modules_refer_to(installed, fetch):
    match = installed.play("dynamite", "house:rock", "house:random")
    manual = [f"/docs/{page.stem}" for page in (CHECKOUT / "docs").glob("*.md")]
    boards = [f"/static/games/{slug}/board.js" for slug in all_games()]
    waiting = [*PAGES, *ADMIN, *manual, *boards, "/docs", "/api/docs", f"/matches/{match['id']}"]
    seen = set(waiting)
    while waiting:
        path = waiting.pop()
        found = {urljoin(path, reference) for reference in REFERENCE.findall(fetch(path).text)} - seen
        seen |= found
        # A saved replay holds its modules itself, so their imports lead nowhere on the site.
        waiting += (it for it in found if not it.endswith("/replay.html"))
    assert seen >= {"/static/js/dom.js", "/static/fonts/arena.woff2", "/static/ninja/swagger-ui-bundle.js"}


def test_every_asset_is_served_and_a_games_code_is_not(installed, fetch):
    folders = {"": CHECKOUT / "static"} | {
        f"games/{it.parent.name}/": it for it in CHECKOUT.glob("games/**/static")
    }
    for prefix, folder in folders.items():
        for asset in folder.rglob("*"):
            if asset.suffix in (".js", ".css", ".svg", ".woff2"):
                assert fetch(f"/static/{prefix}{asset.relative_to(folder).as_posix()}").content
    assert installed.request("GET", "/static/games/dynamite/rules.py").status_code == 404


@pytest.mark.parametrize("slug", all_games())
def test_each_game_has_its_rules_and_a_kit_and_plays(installed, fetch, slug, tmp_path):
    assert all_games()[slug].title in fetch(f"/docs/{slug}").text
    bot = installed.request("POST", "/api/bots", {"name": "ada", "game": slug}).json()
    kit = installed.request("GET", f"/api/bots/{bot['id']}/kits/python", token=bot["token"])
    assert bot["token"] in kit.text
    assert installed.run("new", slug, "--language", "ruby", "--output", tmp_path).returncode == 0
    assert (tmp_path / "bot.rb").read_text()
    match = installed.play(slug, "house:champion", "house:random", **short_settings(all_games()[slug]))
    assert match["status"] == "finished" and match["rounds_played"]


def test_both_commands_play_without_a_server(installed):
    assert installed.run_json("match", "rps", "house:champion", "house:random")["status"] == "finished"
    played = installed.run("--players", "house:champion", "house:random", program="rpsls")
    assert played.returncode == 0, played.stderr
