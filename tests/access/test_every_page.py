"""Opens every page in the table of routes, once, and looks at it on a dark laptop and on a light phone."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.access.awkward import CORE, is_safe_for_a_terminal
from tests.access.routes import ADMIN, PAGES
from tests.access.walking import fill
from tests.support.measuring import measure_text

LAPTOP, PHONE = ("dark", {"width": 1280, "height": 800}), ("light", {"width": 390, "height": 844})
NOT_PAGES = re.compile(r".*\.(txt|js|html)$|/results/|/admin/jsi18n|/join/sandbox")
PARTS_OF_PAGES = re.compile(r"/front/roster|/matches/\d+/faults")
IS_DRAWN = """() => [...document.querySelectorAll("match-board[match]")].every(it => it.textContent)
    && !document.querySelector("[aria-busy=true]")"""
# A colour that is measured in the middle of a fade has too little contrast.
SETTLE = """async () => {
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    document.getAnimations().forEach(it => it.cancel());
}"""
# Running only the rules that can fail the test saves over a third of its time.
SERIOUS_FINDINGS = """async () => {
    const rules = axe._audit.rules.filter(it => it.enabled && !it.tags.includes("experimental"));
    const runOnly = rules.filter(it => ["serious", "critical"].includes(it.impact)).map(it => it.id);
    return (await axe.run({runOnly, resultTypes: ["violations"], preload: false})).violations;
}"""
EVERYTHING_SHOWN = """() => [
    document.title, document.body.textContent,
    ...[...document.querySelectorAll("*")].flatMap(it => ["title", "aria-label", "name", "value", "data-confirm"]
        .map(attribute => it.getAttribute(attribute) ?? "")),
].join("\\n")"""


def paths_for(who, world):
    """The organiser visits only the pages that the owner cannot."""
    rows = [
        row for row in PAGES + ADMIN if who in row.allowed and (who == "owner" or "owner" not in row.allowed)
    ]
    requests = [fill(row.request, world.values).split() for row in rows]
    return [path for method, path in requests if method == "GET" and not NOT_PAGES.match(path)]


def mangled_names(page, text):
    found = re.findall(r".{0,20}(?:&amp;|&quot;|&gt;|&#x27;|x-y>49|\[2J\u202e).{0,20}", text)
    if found or page.locator("x-y").count() or not is_safe_for_a_terminal(text):
        yield f"a name is not shown as text: {found[:2]}"


def barriers(page):
    yield from measure_text(page).smaller_than(12)[:3]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield "it is wider than the screen"
    for finding in page.evaluate(SERIOUS_FINDINGS):
        for node in finding["nodes"][:2]:
            yield f"{finding['id']}: {node['html'][:150]} {node['failureSummary'][:260]}"


@pytest.mark.parametrize("who", ["owner", "organiser"])
def test_each_page_is_accessible_and_shows_names_as_they_were_typed(served, new_page, who):
    arena, world = served
    page = new_page(reduced_motion="reduce", color_scheme=LAPTOP[0], viewport=LAPTOP[1])
    page.add_init_script(Axe().axe_script)
    page.context.add_cookies(
        [{"name": k, "value": v, "url": arena.url} for k, v in world.cookies[who].items()]
    )
    wrong, with_names, paths = [], 0, paths_for(who, world)
    for path in paths:
        assert page.goto(arena.url + path).ok, path
        page.wait_for_function(IS_DRAWN)
        text = page.evaluate(EVERYTHING_SHOWN)
        with_names += CORE in text
        wrong += [f"{path}: {it}" for it in mangled_names(page, text)]
        if PARTS_OF_PAGES.match(path):
            continue
        # The screen in use comes first, so that each page is resized once.
        for theme, size in sorted([LAPTOP, PHONE], key=lambda it: it[1] != page.viewport_size):
            page.emulate_media(color_scheme=theme)
            page.set_viewport_size(size)
            page.evaluate(SETTLE)
            wrong += [f"{path}, {theme}, {size['width']} wide: {it}" for it in barriers(page)]
    assert not wrong, "\n".join(wrong)
    assert len(paths) > 20 and with_names >= 10
