"""Films Snake on the wall, as `docs/wall.webp`. Run it with `uv run python -m tests.support.wall_animation`."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.server import Arena
from tests.support.wall import StagedWall

ANIMATION = Path(__file__).parents[2] / "docs" / "wall.webp"
SCREEN = {"width": 1280, "height": 720}
SNAKES = ["Viper", "Noodle", "Mamba", "Slinky"]
# This seed gives a match that keeps all four snakes alive until they are long.
PLAN = {"game": "snake", "format": "tables", "options": {"rounds": 1}, "name": "Snake cup", "seed": 18}
PLENTY_OF_FOOD = {"minimum_food": 3, "food_spawn_chance": 25}
TURNS_FILMED = 30


def stills(match, podium, turns):
    """Each as its frame, the time in its scene, and the milliseconds for which it is shown."""
    for turn in range(turns - TURNS_FILMED, turns):
        yield match | {"content": match["content"] | {"from_round": turn}}, 0, 250
    yield match, match["seconds"], 2200
    yield podium, 5, 2500


def main():
    pictures, durations = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        Arena(Path(folder) / "home") as arena,
        sync_playwright() as tools,
    ):
        arena.start().post("/api/events", {"name": "Friday dojo", "game": "snake"})
        cup = arena.post(
            "/api/tournaments",
            PLAN | {"players": [f"{name}=house:hunter" for name in SNAKES], "settings": PLENTY_OF_FOOD},
        )
        [played] = arena.until_ended(f"/api/tournaments/{cup['id']}")["matches"]
        page = tools.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport=SCREEN, reduced_motion="reduce"
        )
        wall = StagedWall(arena, page)
        *_, match, podium = wall.scenes(arena, until="The podium")
        page.evaluate("[...document.styleSheets].at(-1).insertRule('.status .paused { display: none }')")
        for frame, elapsed, milliseconds in stills(match, podium, played["rounds_played"]):
            wall.show(frame, elapsed)
            pictures.append(Image.open(io.BytesIO(page.screenshot())))
            durations.append(milliseconds)
    pictures[0].save(
        ANIMATION,
        save_all=True,
        append_images=pictures[1:],
        duration=durations,
        loop=0,
        quality=55,
        method=6,
        minimize_size=True,
    )


if __name__ == "__main__":
    main()
