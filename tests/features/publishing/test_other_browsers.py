import pytest

from tests.support.waiting import wait_for
from tests.support.webdriver import BROWSERS, open_window

CHATTY = """
def choose_move(mine, theirs, briefing):
    print("</script> thinking about round", len(mine) + 1)
    return "PAPER"
"""
PICTURES_DRAWN = (
    "return [...document.querySelectorAll('match-board use')].map((use) => use.getBBox().width > 0)"
)


@pytest.mark.parametrize("name", BROWSERS)
def test_a_files_replay_opens_from_the_disk_with_its_pictures_and_printed_lines(arena, tmp_path, name):
    bot, path = tmp_path / "chatty.py", tmp_path / "replay.html"
    bot.write_text(CHATTY)
    arena.run_json("match", "dynamite", bot, "house:rock", "--set", "max_rounds=6", "--html", path)
    with open_window(name, tmp_path) as window:
        window.go(f"{path.as_uri()}#round=4")
        printed = "return document.querySelector('[data-printed] pre')?.textContent"
        assert wait_for(lambda: window.run(printed)) == "</script> thinking about round 4"
        assert set(wait_for(lambda: window.run(PICTURES_DRAWN))) == {True}
