"""What a person feels in Chromium: scrubbing a long replay, and a click on Play."""

import shutil

from playwright.sync_api import sync_playwright

from tests.benchmarks.harness import Figure, fresh_arena, p95, seconds_for

SEEKS = 300
CLICKS = 60
JUMP_MILLISECONDS = 25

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


def busy_seconds(devtools):
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def scrub(arena, page, rounds):
    match = arena.play("dynamite", "house:random", "house:rock", points_to_win=50_000, max_rounds=rounds)
    name = f"a replay of {match['rounds_played']:,} rounds"
    yield Figure(
        f"{name}, first load", 1000 * seconds_for(arena.get, f"/api/matches/{match['id']}/replay"), "ms"
    )
    page.goto(f"/matches/{match['id']}#round=1", wait_until="networkidle")
    page.wait_for_selector("match-board[data-round='1']")
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    before = busy_seconds(devtools)
    seeks, frames = page.evaluate(SCRUB, SEEKS)
    yield Figure(f"{name}, page's CPU time a seek", 1000 * (busy_seconds(devtools) - before) / SEEKS, "ms")
    devtools.detach()
    yield Figure(f"{name}, seek to board laid out, p95", p95(seeks), "ms", at_most=JUMP_MILLISECONDS)
    yield Figure(f"{name}, scrubbing", 1000 * SEEKS / sum(frames), "frames/s")


def click(arena, page):
    table = {"game": "attrition", "players": ["house:one-soldier"] * 6, "stepped": True}
    page.goto(arena.login_link())
    page.goto(f"/matches/{arena.post('/api/matches', table)['id']}")
    page.wait_for_selector("match-board[data-round='0']")
    times = []
    for _ in range(CLICKS):
        times.append(page.evaluate(CLICK))
        page.wait_for_timeout(600)
    yield Figure("a click on Play to the board laid out, six house bots, p95", p95(times), "ms", at_most=50)


def measure():
    with fresh_arena() as arena, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=arena.url, viewport={"width": 1920, "height": 1080})
        page.add_init_script(ROUND_DRAWN)
        for rounds in (2_000, 20_000):
            yield from scrub(arena, page, rounds)
        yield from click(arena, page)
