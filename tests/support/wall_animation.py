"""Films a knockout on the wall, as `docs/wall.webp`. Run it with `uv run python -m tests.support.wall_animation`."""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.support.server import Arena
from tests.support.wall import StagedWall

ANIMATION = Path(__file__).parents[2] / "docs" / "wall.webp"
SCREEN, PICTURE = {"width": 1280, "height": 720}, (800, 450)
BOTS = ["banker", "sapper", "detective", "champion", "hindsight", "short-fuse", "firefighter", "tally"]
PLAN = {"game": "dynamite", "format": "single-elimination", "name": "The cup", "seed": 3}


def stills(frames):
    """Each as its frame, the time in its scene, and the milliseconds for which it is shown."""
    first_match = next(frame for frame in frames if frame["slide"] == "match")
    for frame in frames:
        if frame["slide"] != "match":
            yield frame, 5, 3500 if frame["slide"] == "podium" else 1700
        elif frame is first_match or frame["title"] == "Final":
            count = 12 if frame["title"] == "Final" else 5
            for step in range(1, count + 1):
                yield frame, (frame["seconds"] - 4) * step / count + 0.1, 1600 if step == count else 380


def main():
    pictures, durations = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        Arena(Path(folder) / "home") as arena,
        sync_playwright() as tools,
    ):
        arena.start().post("/api/events", {"name": "Friday dojo", "game": "dynamite"})
        cup = arena.post("/api/tournaments", PLAN | {"players": [f"house:{name}" for name in BOTS]})
        arena.until_ended(f"/api/tournaments/{cup['id']}")
        page = tools.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport=SCREEN, reduced_motion="reduce"
        )
        wall = StagedWall(arena, page)
        frames = wall.scenes(arena, until="The podium")
        page.evaluate("[...document.styleSheets].at(-1).insertRule('.status .paused { display: none }')")
        for frame, elapsed, milliseconds in stills(frames):
            wall.show(frame, elapsed)
            pictures.append(Image.open(io.BytesIO(page.screenshot())).resize(PICTURE, Image.LANCZOS))
            durations.append(milliseconds)
    pictures[0].save(
        ANIMATION, save_all=True, append_images=pictures[1:], duration=durations, loop=0, quality=65
    )


if __name__ == "__main__":
    main()
