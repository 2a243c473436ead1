"""What a person feels in the browser: scrubbing a long replay, and a click on Play.

uv run python -m tests.benchmarks.pages
"""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.server import Arena

SEEKS = 300
CLICKS = 60

# One seek a frame, to rounds far apart, so that everything on the board changes each time.
SCRUB = """async (seeks) => {
  const [slider, board] = ["#replay input", "match-board"].map((part) => document.querySelector(part));
  const [work, frames] = [[], []];
  for (let seek = 0, then = await new Promise(requestAnimationFrame); seek < seeks; seek++) {
    const began = performance.now();
    slider.value = (seek * 7919) % slider.max;
    const drawn = roundDrawn(board);
    slider.dispatchEvent(new Event("input"));
    await drawn;
    work.push(performance.now() - began);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - then);
    then = now;
  }
  return [work, frames];
}"""

CLICK = """async () => {
  const drawn = roundDrawn(document.querySelector("match-board"));
  const began = performance.now();
  document.querySelector("[data-step]").click();
  await drawn;
  return performance.now() - began;
}"""

# Resolves once the board has changed to another round and been laid out.
ROUND_DRAWN = """window.roundDrawn = (board, before = board.dataset.round) => new Promise((done) => {
  const watcher = new MutationObserver(() => {
    if (board.dataset.round === before) return;
    watcher.disconnect();
    done(board.offsetHeight);
  });
  watcher.observe(board, { attributeFilter: ["data-round"] });
})"""


def report(name, milliseconds):
    p95 = statistics.quantiles(milliseconds, n=20)[-1]
    print(f"{name:<58} median {statistics.median(milliseconds):6.1f} ms   p95 {p95:6.1f} ms")


def busy_seconds(devtools):
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def scrub(arena, page, rounds):
    match = arena.play("dynamite", "house:random", "house:rock", points_to_win=50_000, max_rounds=rounds)
    began = time.perf_counter()
    arena.request("GET", f"/api/matches/{match['id']}/replay").raise_for_status()
    print(
        f"{f'{rounds:,} rounds: the server prepares the replay':<58} {(time.perf_counter() - began) * 1000:13.1f} ms"
    )
    page.goto(f"/matches/{match['id']}#round=1", wait_until="networkidle")
    page.wait_for_selector("match-board[data-round='1']")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    before = busy_seconds(devtools)
    work, frames = page.evaluate(SCRUB, SEEKS)
    each = (busy_seconds(devtools) - before) / SEEKS
    print(f"{f'{rounds:,} rounds: CPU time of the page for a seek':<58} {each * 1000:13.1f} ms")
    devtools.detach()
    report(f"{rounds:,} rounds: a seek, to the board laid out", work)
    report(f"{rounds:,} rounds: from frame to frame while scrubbing", frames)


def click(arena, page):
    table = {"game": "attrition", "players": ["house:one-soldier"] * 6, "stepped": True}
    page.goto(arena.login_link())
    page.goto(f"/matches/{arena.post('/api/matches', table)['id']}")
    page.wait_for_selector("match-board[data-round='0']")
    times = []
    for _ in range(CLICKS):
        times.append(page.evaluate(CLICK))
        page.wait_for_timeout(600)
    report("Play, six house bots: the click to the board laid out", times)


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Arena(Path(folder) / "home") as arena,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=arena.start().url, viewport={"width": 1920, "height": 1080})
        page.add_init_script(ROUND_DRAWN)
        for rounds in (2_000, 20_000):
            scrub(arena, page, rounds)
        click(arena, page)


if __name__ == "__main__":
    main()
