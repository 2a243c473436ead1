// Makes a double click, a double tap or a double Enter count as one press, on every page.
//
// The first press often changes what lies under the finger: Freeze becomes Reveal, or the next bot's Approve moves up.
// So for a moment an invisible shield covers the spot, also on the page that the press leads to.
// A control inside [data-repeats] is meant to be pressed quickly, and gets every press.
import { el } from "./dom.js";

const DOUBLE_PRESS_MILLISECONDS = 500;
const CONTROLS = "button, a[href], input[type=submit]";
const SLOT = "arena.press";

let last = JSON.parse(sessionStorage.getItem(SLOT)) ?? { at: 0 };
const timeLeft = () => last.at + DOUBLE_PRESS_MILLISECONDS - Date.now();

function shield() {
  if (last.byKey || timeLeft() <= 0 || timeLeft() > DOUBLE_PRESS_MILLISECONDS) return;
  const cover = el("div.press-shield", { style: { left: `${last.x}px`, top: `${last.y}px` } });
  // Otherwise the second press would take the focus from the control.
  cover.addEventListener("mousedown", (event) => event.preventDefault());
  document.body.append(cover);
  setTimeout(() => cover.remove(), timeLeft());
}
shield();

addEventListener(
  "click",
  (event) => {
    const control = event.target.closest(CONTROLS);
    if (!event.isTrusted || !control || control.closest("[data-repeats], [role=tab]")) return;
    const byKey = event.detail === 0;
    // `detail` counts the clicks of a double click, however slow the system allows one to be.
    if (event.detail > 1 || (byKey && last.byKey && timeLeft() > 0)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    last = { at: Date.now(), x: event.clientX, y: event.clientY, byKey };
    sessionStorage.setItem(SLOT, JSON.stringify(last));
    shield();
  },
  { capture: true },
);

// A form that the browser itself posts stays on the screen until the answer comes, however long that takes.
const sent = new Set();
addEventListener(
  "submit",
  (event) => {
    if (sent.has(event.target)) event.preventDefault();
    else
      setTimeout(
        () => event.defaultPrevented || event.target.getAttribute("method") !== "post" || sent.add(event.target),
      );
  },
  { capture: true },
);
addEventListener("pageshow", () => sent.clear());
