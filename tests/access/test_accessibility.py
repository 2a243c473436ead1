"""Every page in the table of routes passes axe-core with no serious finding, and can be read on a phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.access.routes import ADMIN, PAGES
from tests.access.walking import fill
from tests.support.measuring import measure_text

PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "light"}
LAPTOP = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "dark"}
NOT_PAGES = re.compile(
    r".*\.(txt|js|html)$|/results/|/admin/jsi18n|/front/roster|/join/sandbox|/matches/\d+/faults"
)
BOARDS_ARE_DRAWN = "() => [...document.querySelectorAll('match-board[match]')].every(it => it.textContent)"
# Running only the rules that can fail the test saves over a third of its time.
SERIOUS_FINDINGS = """async () => {
    const rules = axe._audit.rules.filter(it => it.enabled && !it.tags.includes("experimental"));
    const runOnly = rules.filter(it => ["serious", "critical"].includes(it.impact)).map(it => it.id);
    return (await axe.run({runOnly, resultTypes: ["violations"]})).violations;
}"""


@pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["light phone", "dark laptop"])
@pytest.mark.parametrize("who", ["owner", "organiser"])
def test_no_page_has_a_serious_finding_or_text_under_12_pixels(served, new_page, who, screen):
    arena, world = served
    page = new_page(reduced_motion="reduce", **screen)
    page.add_init_script(Axe().axe_script)
    page.context.add_cookies(
        [{"name": k, "value": v, "url": arena.url} for k, v in world.cookies[who].items()]
    )
    # The organiser visits only the pages that the owner cannot.
    rows = [
        row for row in PAGES + ADMIN if who in row.allowed and (who == "owner" or "owner" not in row.allowed)
    ]
    requests = [fill(row.request, world.values).split() for row in rows]
    paths = [path for method, path in requests if method == "GET" and not NOT_PAGES.match(path)]
    wrong = []
    for path in paths:
        assert page.goto(arena.url + path).ok, path
        page.wait_for_function(BOARDS_ARE_DRAWN)
        wrong += [f"{path}: {text}" for text in measure_text(page).smaller_than(12)[:3]]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            wrong.append(f"{path}: it is wider than the screen")
        wrong += [
            f"{path}: {finding['id']}: {node['html'][:150]} {node['failureSummary'][:260]}"
            for finding in page.evaluate(SERIOUS_FINDINGS)
            for node in finding["nodes"][:2]
        ]
    assert len(paths) > 20 and not wrong, "\n".join(wrong)
