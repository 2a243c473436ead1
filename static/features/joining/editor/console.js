// The editor's console.
import { el } from "/static/js/dom.js";

const MOST_LINES = 300;
const output = document.getElementById("console");
let unshown = [];

/** Lines are shown a frame at a time, as a match that runs flat out can write thousands a second. */
export function log(text, tone = "plain") {
  if (unshown.push([text, tone]) === 1) requestAnimationFrame(showLines);
  if (unshown.length > 2 * MOST_LINES) unshown = unshown.slice(-MOST_LINES);
}

export function clearConsole() {
  unshown = [];
  output.replaceChildren();
}

function showLines() {
  output.append(...unshown.splice(0).map(([text, tone]) => el(`span.${tone}`, text || " ")));
  while (output.childElementCount > MOST_LINES) output.firstChild.remove();
  output.scrollTop = output.scrollHeight;
}

document.getElementById("clear").addEventListener("click", clearConsole);
