"""The one way to submit a form, on a page whose requests the test holds back and answers."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_for

PAGE = """<!doctype html><meta name="csrf-token" content="x"><script type="module" src="/static/js/site.js"></script>
<main id="main">
  <h1>{name}</h1>
  <form id="rename" data-call="PATCH /api/thing" data-inline-error><input name="name"><button>Save</button></form>
  <form id="make" data-call="POST /api/thing" data-then="/things/0"><input name="size" type="number"></form>
</main><div class="toasts"></div>"""


class Site:
    def __init__(self, page, url):
        self.page, self.name, self.held, self.sent = page, "first", [], []
        page.route(
            "**/things/*",
            lambda route: route.fulfill(content_type="text/html", body=PAGE.format(name=self.name)),
        )
        page.route("**/api/thing*", lambda route: self.held.append(route))
        page.goto(f"{url}/things/1")
        page.evaluate("window.notReloaded = true")

    def submit(self, form, text):
        """Without a click, so that the guard against double clicks plays no part."""
        self.page.fill(f"#{form} input", text)
        self.page.evaluate(f"document.getElementById('{form}').requestSubmit()")

    def answer(self, status=200, **reply):
        wait_for(lambda: self.page.evaluate("0") or self.held)
        route = self.held.pop(0)
        self.sent.append(route.request.post_data_json)
        self.name = self.sent[-1].get("name", self.name)
        route.fulfill(status=status, content_type="application/json", body=json.dumps(reply))

    def is_idle(self):
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0, timeout=30_000)
        return not self.held


@pytest.fixture
def site(new_page, server):
    return Site(new_page(), server.url)


def test_a_saved_form_updates_the_page_and_keeps_what_is_being_typed_elsewhere(site):
    site.submit("rename", "second")
    site.page.fill("#make input", "12")
    site.answer()

    assert site.is_idle() and site.page.inner_text("h1") == "second"
    expect(site.page.locator("#make input")).to_be_focused()
    assert site.page.input_value("#make input") == "12"
    assert site.page.evaluate("window.notReloaded")


def test_a_repeated_press_counts_once_and_a_different_one_is_sent_afterwards(site):
    for name in ("second", "second", "third", "third"):
        site.submit("rename", name)
    site.answer()
    site.answer()

    assert site.is_idle() and site.sent == [{"name": "second"}, {"name": "third"}]
    assert site.page.inner_text("h1") == "third"


def test_a_refusal_is_shown_in_the_form_which_can_be_sent_again(site):
    site.submit("rename", "taken")
    site.answer(409, detail="<b>That</b> name is taken.")
    assert site.page.inner_text("#rename [role=alert]") == "<b>That</b> name is taken."

    site.submit("rename", "taken")
    site.answer()
    assert site.is_idle() and not site.page.locator("[role=alert]").count()


def test_a_live_part_that_is_fetched_together_with_the_page_keeps_its_content(site):
    site.name = '<span id="part"><b>new</b></span>'
    site.page.evaluate("""async () => {
        const { refresh, updatePage } = await import("/static/js/live.js");
        document.querySelector("h1").innerHTML = '<span id="part"></span>';
        const done = updatePage(document.querySelector("h1"));
        refresh(document.getElementById("part"));
        await done;
    }""")
    assert site.page.inner_text("#part") == "new"


def test_a_form_goes_on_to_what_it_made(site):
    site.submit("make", "12")
    site.answer(id=7)

    site.page.wait_for_url("**/things/7")
    assert site.sent == [{"size": 12}]


def test_the_wall_asks_for_its_wake_lock_again_at_a_press(new_page, server):
    page = new_page()
    # As in Safari, which grants it only during a press.
    page.add_init_script("""
        window.granted = 0;
        addEventListener("click", () => { window.pressed = true; }, true);
        navigator.wakeLock.request = async () => {
            if (!window.pressed) throw new DOMException("", "NotAllowedError");
            window.granted += 1;
            return {released: false};
        };""")
    page.goto(f"{server.url}/projector")
    for _ in range(2):
        page.mouse.click(300, 300)
    assert page.evaluate("granted") == 1
