"""Python in the editor: from opening the page to a connected bot, and a Dynamite gauntlet."""

import re
import shutil

from playwright.sync_api import expect, sync_playwright

from tests.benchmarks.harness import ROOT, Figure, fresh_arena, seconds_for
from tests.features.joining.editing import join, save, write

TUTORIAL = re.search(r"```python\n(BEATS.*?)```", (ROOT / "docs" / "first-bot.md").read_text("utf-8"), re.S)[
    1
]
COUNTING = """from collections import Counter

def choose_move(mine, theirs, briefing):
    if mine and mine[-1] == theirs[-1] and mine.count("DYNAMITE") < 100:
        return "DYNAMITE"
    return "PAPER" if Counter(theirs)["ROCK"] > len(theirs) / 3 else random.choice(MOVES[:3])
"""
CONNECTED = "document.querySelector('#link').textContent.includes('Connected') && performance.now()"


def run_gauntlet(page):
    with page.expect_response("**/api/gauntlets"):
        page.get_by_role("button", name="Run the gauntlet").click()
    expect(page.locator("#gauntlet-summary")).not_to_contain_text("Finished")
    expect(page.locator("#gauntlet-summary")).to_contain_text("Finished", timeout=300_000)


def measure():
    with fresh_arena() as arena, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = join(browser.new_page(bypass_csp=True), arena, "dynamite", "Here in the browser")
        ready = page.wait_for_function(CONNECTED, polling=20).json_value() / 1000
        yield Figure("Python in the editor is connected, with nothing cached", ready, "s", at_most=3)
        for name, code in (("the tutorial's bot", TUTORIAL), ("a bot that counts the whole match", COUNTING)):
            write(page, code)
            save(page)
            seconds = seconds_for(lambda: run_gauntlet(page))
            yield Figure(f"a Dynamite gauntlet of {name}", seconds, "s", at_most=60)
