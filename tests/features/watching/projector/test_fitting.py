"""Measures the slides at three sizes: no text is cut off or small, and every name comes up in good time."""

import os
import re
from pathlib import Path

import pytest

from games.registry import all_games
from tests.support.measuring import measure_text
from tests.support.server import Arena
from tests.support.wall import StagedWall

# The smallest text at each size, and the scenes to measure there. A low laptop's screen has the least room.
SIZES = {
    (1366, 650): (24, "."),
    (390, 844): (12, "^24 long names|long names$|race of 24|board|join|sign-up"),
    (1920, 1080): (30, "^4 long names|race of 4"),
}
LONG_TITLE = "The Grand Annual Autumn Championship of the Wednesday Evening Programmers' Dojo!"
SHORT = {"points_to_win": 30, "max_rounds": 300, "dynamite_count": 5}
SECONDS_A_PAGE, FEWEST_SECONDS_A_PAGE = 6, 2.5
FINISH_THE_RACE = """
from arena.features.watching.projector.models import Progress
Progress.objects.update(elapsed=60)
"""


def long_name(number):
    words = "Alexandria Montgomery-Wolfeschlegel" if number % 3 else "MaximumOverdriveWaterBombardmentMk2"
    return f"{words} {number:04}"


def players(count, name=long_name):
    return [f"{name(number)}=house:random" for number in range(1, count + 1)]


@pytest.fixture(scope="module")
def arena(tmp_path_factory):
    with Arena(tmp_path_factory.mktemp("wall") / "home") as arena:
        yield arena.start()


@pytest.fixture(scope="module")
def scenes(arena):
    """Real frames, by a name for each."""
    found = {}

    def play(**plan):
        arena.post("/api/events", {"name": "Friday dojo", "game": "dynamite", "minutes": 90})
        tournament = arena.post("/api/tournaments", {"game": "dynamite", "settings": SHORT} | plan)
        arena.until_ended(f"/api/tournaments/{tournament['id']}")

    for label, entrants, title in [
        ("4 short names", players(4, "bot {}".format), "Cup"),
        ("4 long names", players(4), LONG_TITLE),
        ("24 long names", players(24), "Cup"),
    ]:
        play(format="single-elimination", players=entrants, name=title)
        for frame in StagedWall.scenes(arena, until="Final standings"):
            if frame["slide"] != "match" or (frame["title"] == "Final" and label == "4 long names"):
                found[f"{label} {frame['slide']} {frame['title']}"] = frame
    play(format="double-elimination", options={"series": 3}, players=players(3))
    frames = StagedWall.scenes(arena, until="The podium")
    found["rules with long names"], found["tie with long names"] = frames[0], frames[2]
    found["grand finalists with long names"] = next(it for it in frames if it["slide"] == "versus")
    play(format="swiss", players=players(24))
    found["gains with long names"] = StagedWall.scenes(arena, until="After round 2 of 5")[-1]
    for count in (4, 24):
        play(players=players(count))
        StagedWall.scenes(arena, until="The race")
        arena.python(FINISH_THE_RACE)
        found[f"race of {count}"] = arena.get("/api/wall")
    arena.post("/api/events", {"name": "Friday dojo", "game": "dynamite"})
    for game, seats in [*((slug, 2) for slug in all_games()), ("attrition", 24)]:
        arena.play(game, *players(seats), **all_games()[game].short_settings)
        found[f"board {game} {seats}"] = StagedWall.scenes(arena, until="Friendly")[-1]
    for number in range(24):
        arena.post("/api/bots", {"name": long_name(number), "game": "dynamite", "kind": "socket"})
    found["join"] = arena.post("/api/wall/restart")
    plan = {"game": "dynamite", "players": players(24), "name": LONG_TITLE, "sign_up_seconds": 3000}
    arena.post("/api/tournaments", plan)
    found["sign-up"] = arena.get("/api/wall")
    found["frozen"] = found["sign-up"] | {"slide": "frozen", "content": {}, "lines": []}
    return found


def names_to_show(content):
    if "columns" in content:
        cards = content["columns"][content["focus"]]["cards"]
        return {side["name"] for card in cards if card and card["status"] != "bye" for side in card["sides"]}
    return {it["name"] for key in ("bots", "rows", "places", "sides") for it in content.get(key, ())}


def faults_in(wall, frame, smallest, keep_picture):
    content, seen = frame["content"], set()
    is_match, wanted = frame["slide"] == "match", names_to_show(content)
    times = [frame["seconds"] / 2, frame["seconds"]] if is_match else range(5, 120, SECONDS_A_PAGE)
    for pages, elapsed in enumerate(times, 1):
        wall.show(frame if is_match else frame | {"seconds": None}, elapsed)
        text = measure_text(wall.page)
        yield from text.cut_off[:3] + text.smaller_than(smallest)[:3]
        if pages == 1:
            keep_picture()
        if is_match and not text.shown.intersection(content["names"]):
            yield "the board names nobody"
        if "rows" in content and content["rows"][0]["name"] not in text.shown:
            yield "the leader is out of sight"
        seen |= text.shown
        if not is_match and wanted <= seen:
            break
    if wanted - seen:
        yield f"it never shows {wanted - seen}"
    if frame["slide"] in ("bracket", "standings") and pages * FEWEST_SECONDS_A_PAGE > frame["seconds"]:
        yield f"its {pages} parts take longer than the scene"


@pytest.mark.parametrize("size", SIZES, ids="{0[0]}x{0[1]}".format)
def test_nothing_is_cut_off_or_small(arena, scenes, new_page, size):
    page = new_page(viewport={"width": size[0], "height": size[1]}, reduced_motion="reduce")
    wall, folder, wrong = StagedWall(arena, page), os.environ.get("ARENA_TEST_SCREENSHOTS"), []
    smallest, pattern = SIZES[size]
    chosen = {name: frame for name, frame in scenes.items() if folder or re.search(pattern, name)}
    for name, frame in chosen.items():

        def keep_picture(name=name):
            return folder and page.screenshot(path=Path(folder) / f"{name} {size[0]}.png")

        wrong += [f"{name}: {fault}" for fault in faults_in(wall, frame, smallest, keep_picture)]
        if frame["slide"] == "match":
            assert page.locator(".board").bounding_box() == page.locator(".stage").bounding_box()
    assert chosen and not wrong, "\n".join(dict.fromkeys(wrong))


def test_a_bracket_leaves_out_a_round_of_nothing_but_byes(arena, new_page):
    arena.post("/api/events", {"name": "Friday dojo", "game": "dynamite"})
    plan = {"game": "dynamite", "format": "double-elimination", "players": players(5, "bot {}".format)}
    arena.until_ended(f"/api/tournaments/{arena.post('/api/tournaments', plan | {'settings': SHORT})['id']}")
    brackets = [it for it in StagedWall.scenes(arena, until="The podium") if it["slide"] == "bracket"]
    frame = next(it for it in brackets if it["title"] == "Losers' round 2")
    wall = StagedWall(arena, new_page(viewport={"width": 1920, "height": 1080}))
    wall.show(frame, 1)
    assert frame["content"]["columns"][0]["title"] == "Losers' round 1"
    assert wall.page.locator(".round-titles h2").first.text_content() == "Losers' round 2"


def test_the_measure_finds_what_is_cut_off_covered_or_small(new_page):
    page = new_page()
    page.set_content("""
        <p style="width: 4em; overflow: hidden; text-overflow: ellipsis; white-space: nowrap">Alexandria the Great</p>
        <p>Under</p><p style="margin-top: -2em">Over</p><p style="font-size: 11px">Tiny</p>
        <p style="position: fixed; top: 100vh">Below</p>
    """)
    text = measure_text(page)
    assert text.cut_off == ["cut off: Alexandria the Great", "Under overlaps Over", "cut off: Below"]
    assert text.smaller_than(12) == ["11px: Tiny"]
