"""A wall that is handed its scenes, so that any moment of one can be looked at without waiting for it."""

import json
import re

IS_DRAWN = "scene => wall.dataset.scene === scene && !wall.querySelector('[aria-busy]')"
# Long enough for the header and the commentary to follow the slide, and for the slide to fit what they leave.
SETTLE = """async () => {
    await document.fonts.ready;
    await new Promise(done => setTimeout(done, 100));
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))));
}"""


class StagedWall:
    def __init__(self, arena, page):
        self.page, self._feed, self._shown = page, None, 0
        page.route_web_socket(re.compile("/ws/wall"), lambda feed: setattr(self, "_feed", feed))
        page.goto(f"{arena.url}/projector")
        while not self._feed:
            page.wait_for_timeout(20)

    @staticmethod
    def scenes(arena, until):
        """The real frames of the story on show, from its start to the scene with this title."""
        frames = [arena.post("/api/wall/restart")]
        while frames[-1]["title"] != until:
            assert frames[-1]["next"], frames[-1]["title"]
            frames.append(arena.post("/api/wall/next", {"after": frames[-1]["scene"]}))
        return frames

    def send(self, frame):
        self._feed.send(json.dumps(frame))

    def show(self, frame, elapsed):
        # A scene with a new name is drawn afresh.
        self._shown += 1
        scene = f"{frame['scene']} {self._shown}"
        self.send(frame | {"scene": scene, "elapsed": elapsed, "paused": True})
        self.page.wait_for_function(IS_DRAWN, arg=scene)
        self.page.evaluate(SETTLE)
