"""No double press does a second thing, whatever has moved under the finger since the first."""

import pytest
from playwright.sync_api import expect

CHANGING_BUTTON = """() => {
  const button = document.createElement("button");
  button.id = "changing";
  button.textContent = "Pressed 0";
  let presses = 0;
  // Each press puts a new button in the old one's place, as a live part of a page does.
  document.addEventListener("click", ({ target }) => {
    if (target.id !== "changing") return;
    const next = target.cloneNode();
    next.textContent = `Pressed ${++presses}`;
    target.replaceWith(next);
    next.focus();
  });
  document.querySelector("main").prepend(button);
}"""


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("how", ["double click", "two clicks", "two taps", "two Enters"])
def test_a_button_that_takes_the_place_of_another_does_not_get_the_second_press(visit, server, how):
    page = visit(server, "/docs", has_touch=True)
    # With the clock stopped, the two presses are close together however busy this machine is.
    page.clock.install()
    page.clock.pause_at(4e9)
    page.evaluate(CHANGING_BUTTON)
    button = page.locator("#changing")
    x, y = middle(button)
    button.focus()
    press = {
        "double click": lambda count: page.mouse.click(x, y) if count == 1 else second_click(page),
        "two clicks": lambda count: page.mouse.click(x, y),
        "two taps": lambda count: page.touchscreen.tap(x, y),
        "two Enters": lambda count: page.keyboard.press("Enter"),
    }[how]
    press(1), press(2)
    expect(button).to_have_text("Pressed 1")
    page.clock.run_for(600)
    page.mouse.click(x, y)
    expect(button).to_have_text("Pressed 2")


def second_click(page):
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def test_a_control_that_is_meant_to_repeat_gets_every_press(visit, server):
    page = visit(server, "/docs")
    page.evaluate(CHANGING_BUTTON)
    page.evaluate("document.querySelector('#changing').dataset.repeats = ''")
    page.mouse.dblclick(*middle(page.locator("#changing")))
    expect(page.locator("#changing")).to_have_text("Pressed 2")
