// The editor's page: plays the visitor's program as their bot, and shows its matches and output.
import "/static/js/board.js";
import { el } from "/static/js/dom.js";
import { botKey, CodeArea } from "./code.js";
import { BrowserBot } from "./playing.js";
import { setUpPractice } from "./practice.js";

const CONSOLE_LINES = 300;
const FLAT_OUT_FRAME_MILLISECONDS = 600;

const { bot, ticket } = document.getElementById("editor").dataset;
const output = document.getElementById("console");
const board = document.querySelector("match-board");
const code = new CodeArea(document.getElementById("code"));
code.open(botKey(bot), code.area.defaultValue);

let unshown = [];

/** Lines are shown a frame at a time, as a match that runs flat out can write thousands a second. */
function log(text, tone = "plain") {
  if (unshown.push([text, tone]) === 1) requestAnimationFrame(showLines);
  if (unshown.length > 2 * CONSOLE_LINES) unshown = unshown.slice(-CONSOLE_LINES);
}

function showLines() {
  output.append(...unshown.splice(0).map(([text, tone]) => el(`span.${tone}`, text)));
  while (output.childElementCount > CONSOLE_LINES) output.firstChild.remove();
  output.scrollTop = output.scrollHeight;
}

function showLink(tone, words, ...more) {
  document.getElementById("link").replaceChildren(el(`span.badge.${tone}`, words), " ", ...more);
}

function showMatch(id) {
  if (board.getAttribute("match") !== String(id)) board.setAttribute("match", id);
  board.hidden = false;
  document.getElementById("no-match").hidden = true;
}

// Moves pass through this thread too, so a match that runs flat out is drawn less often, and ends sooner.
let drawing = null;
board.held = true;
board.addEventListener("snapshot", ({ detail }) => {
  if (detail.pace || detail.status !== "running") board.show(detail);
  else drawing ??= setTimeout(() => {
    drawing = null;
    if (board.latest) board.show(board.latest);
  }, FLAT_OUT_FRAME_MILLISECONDS);
});

function linkChanged(state, message) {
  if (state === "connected") showLink("good", "Connected");
  else if (state === "lost") showLink("warn", "Reconnecting");
  else if (state === "token") showLink("bad", "Disconnected", `${message} Your code is kept. `, el("a", { href: "/join" }, "Sign in with its new token"));
  else showLink("bad", "Disconnected", `${message} `, el("button.small", { onclick: () => player.socket.connect() }, "Play from this tab"));
}

// The board stays with a match that is still being played, as a tournament begins many at once.
const matchBegan = ({ match }) => player.matches.has(Number(board.getAttribute("match"))) || showMatch(match);
const player = new BrowserBot(ticket, { code: () => code.text, log, linkChanged, matchBegan });

setUpPractice(document.getElementById("practice"), showMatch);
document.getElementById("clear").addEventListener("click", () => output.replaceChildren());
