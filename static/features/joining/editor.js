// The editor's page: plays the visitor's program as their bot, and shows its matches and output.
import "/static/js/board.js";
import { post, request, submit } from "/static/js/api.js";
import { copy } from "/static/js/copy.js";
import { el } from "/static/js/dom.js";
import { followLiveParts } from "/static/js/live.js";
import { CodeArea } from "./code.js";
import { BrowserBot } from "./playing.js";
import { setUpPractice } from "./practice.js";

const CONSOLE_LINES = 300;
const FLAT_OUT_FRAME_MILLISECONDS = 600;

const part = (id) => document.getElementById(id);
const { bot, ticket, online, hasPlayed } = part("editor").dataset;
const output = part("console");
const board = document.querySelector("match-board");
const code = new CodeArea(part("code"), `arena.code.bot.${bot}`, part("mistake"));

let unshown = [];

/** Lines are shown a frame at a time, as a match that runs flat out can write thousands a second. */
function log(text, tone = "plain") {
  const [, message, line] = (tone === "error" && text.match(/^(.*) \(line (\d+)\)$/s)) || [];
  if (line && part("mistake").hidden) code.point({ line: Number(line), message });
  if (unshown.push([text, tone]) === 1) requestAnimationFrame(showLines);
  if (unshown.length > 2 * CONSOLE_LINES) unshown = unshown.slice(-CONSOLE_LINES);
}

function showLines() {
  output.append(...unshown.splice(0).map(([text, tone]) => el(`span.${tone}`, text)));
  while (output.childElementCount > CONSOLE_LINES) output.firstChild.remove();
  output.scrollTop = output.scrollHeight;
}

function showLink(tone, words, ...more) {
  part("link").replaceChildren(el(`span.badge.${tone}`, words), " ", ...more);
}

function showMatch(id) {
  if (board.getAttribute("match") !== String(id)) board.setAttribute("match", id);
  board.hidden = false;
  part("no-match").hidden = true;
}

// Moves pass through this thread too, so a match that runs flat out is drawn less often, and ends sooner.
let drawing = null;
board.held = true;
board.addEventListener("snapshot", ({ detail }) => {
  part("step").hidden = !detail.debug || ["finished", "void"].includes(detail.status);
  if (detail.pace || detail.status !== "running") board.show(detail);
  else drawing ??= setTimeout(() => {
    drawing = null;
    if (board.latest) board.show(board.latest);
  }, FLAT_OUT_FRAME_MILLISECONDS);
});

function linkChanged(state, message) {
  if (state === "replaced") sessionStorage.removeItem(PLAYS_HERE);
  if (state === "connected") showLink("good", "Connected");
  else if (state === "lost") showLink("warn", "Reconnecting");
  else if (state === "token") showLink("bad", "Disconnected", `${message} Your code is kept. `, el("a", { href: "/join" }, "Sign in with its new token"));
  else showLink("bad", "Disconnected", `${message} `, playHere());
}

// The board stays with a match that is still being played, as a tournament begins many at once.
const matchBegan = ({ match }) => player.matches.has(Number(board.getAttribute("match"))) || showMatch(match);
const PLAYS_HERE = `arena.editor.plays.${bot}`;
const playHere = () => el("button.small", { onclick: connect }, "Play from this tab");
let player;

function connect() {
  code.save();
  sessionStorage.setItem(PLAYS_HERE, "yes");
  if (player) player.socket.connect();
  else player = new BrowserBot(ticket, { code: () => code.text, log, linkChanged, matchBegan });
  request("PATCH", `/api/bots/${bot}`, { in_editor: true });
}

// Connecting takes the bot over from wherever it runs, so this tab asks first unless that is plainly what is wanted.
const starterNote = code.isSaved ? "" : "Its code is not in this browser, so this is only the starter. ";
if (sessionStorage.getItem(PLAYS_HERE)) connect();
else if (online !== undefined) showLink("warn", "Playing from somewhere else", starterNote, playHere());
else if (hasPlayed !== undefined && !code.isSaved) showLink("warn", "Not connected", starterNote, playHere());
else connect();

const practice = part("practice");
setUpPractice(practice, showMatch);

part("gauntlet-form").addEventListener("submit", (event) => submit(event, async () => {
  const settings = JSON.parse(part("settings").textContent);
  const { id } = await post("/api/gauntlets", { game: practice.dataset.game, player: practice.dataset.player, settings });
  const summary = el("section.card.stack", { id: "gauntlet-summary", "data-live": "/ws/matches", "data-src": `/gauntlets/${id}` });
  part("gauntlet-place").replaceChildren(summary, el("a", { href: `/gauntlets/${id}` }, "The gauntlet, opponent by opponent"));
  part("gauntlet-place").hidden = false;
  followLiveParts();
}));

part("step").addEventListener("click", () => post(`/api/matches/${board.latest.id}/step`, { after: board.latest.rounds_played }));
part("clear").addEventListener("click", () => output.replaceChildren());
part("copy-code").addEventListener("click", () => copy(code.text));
part("download-code").addEventListener("click", () => {
  el("a", { href: URL.createObjectURL(new Blob([code.text], { type: "text/javascript" })), download: "bot.js" }).click();
});

// Leaving this page would take the bot out of its matches.
part("editor").addEventListener("click", ({ target }) => target.closest("a[href]")?.setAttribute("target", "_blank"));
