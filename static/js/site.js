// What every page does.
import "./announcement.js";
import { Refusal, toast } from "./api.js";
import "./call-back.js";
import { addCopyButtons, copy } from "./copy.js";
import "./countdown.js";
import "./emblem.js";
import { confirmed } from "./forms.js";
import { followLiveParts } from "./live.js";
import "./presses.js";
import "./tabs.js";

const section = (path) => path.split("/")[1];

for (const link of document.querySelector(".masthead nav")?.querySelectorAll("a") ?? []) {
  if (section(link.pathname) === section(location.pathname)) link.setAttribute("aria-current", "page");
}

addCopyButtons();
followLiveParts();
document.addEventListener("live:updated", addCopyButtons);

// What scrolls sideways must be within reach of the keyboard.
function focusScrollers() {
  for (const box of document.querySelectorAll("pre, .table-wrap, .prose table")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
}
focusScrollers();
for (const type of ["load", "resize", "live:updated"]) addEventListener(type, focusScrollers);

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-back]")) history.back();
  const copier = target.closest("[data-copy]");
  if (copier) copy(copier.dataset.copy);
});

// While capturing, so that it comes before whatever sends the form.
document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !event.defaultPrevented && !confirmed(question)) event.preventDefault();
  },
  { capture: true },
);

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
