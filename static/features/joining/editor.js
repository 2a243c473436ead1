// The editor's page: plays the visitor's program as their bot, and shows its matches and output.
import "/static/js/board.js";
import { el } from "/static/js/dom.js";
import { botKey, CodeArea } from "./code.js";
import { PlayerSocket } from "./player.js";
import { setUpPractice } from "./practice.js";
import { ProgramError, Runner } from "./runner.js";

const CONSOLE_LINES = 300;
const FLAT_OUT_FRAME_MILLISECONDS = 600;
const LONGEST_MOVE = 1000;
// A program is stopped a little before its deadline, so that the reason reaches the arena in time.
const SHARE_OF_DEADLINE = 0.9;
const SECONDS_WITHOUT_A_DEADLINE = 30;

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

const runner = new Runner(log);
let current = {};

const secondsFor = ({ deadline }) => (deadline ?? SECONDS_WITHOUT_A_DEADLINE) * SHARE_OF_DEADLINE;

async function answer({ id }, reply) {
  const asked = current;
  try {
    socket.send({ id, ...(await reply()) });
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error;
    if (asked !== current) return;
    log(error.message, "error");
    asked.explained = true;
    socket.send({ type: "fail", id, message: error.message.slice(0, LONGEST_MOVE) });
  }
}

function readMove(json) {
  if (json.length > LONGEST_MOVE) throw new ProgramError(`A move is at most ${LONGEST_MOVE} characters of JSON.`);
  return JSON.parse(json);
}

const handlers = {
  welcome: () => showLink("good", "Connected"),
  lost: () => showLink("warn", "Reconnecting"),
  start(message) {
    // A reconnection begins a match again, and must not bring in an edit that is half made.
    current = { match: message.match, code: message.replayed && current.match === message.match ? current.code : code.text };
    runner.begin(current.code, message.briefing);
    showMatch(message.match);
    current.loaded = answer(message, () => runner.load(secondsFor(message)).then(() => ({ type: "ready" })));
  },
  async turn(message) {
    const asked = current;
    await asked.loaded;
    if (asked !== current) return;
    answer(message, async () => ({ type: "move", move: readMove(await runner.ask(message.question, secondsFor(message))) }));
  },
  result: ({ move, report }) => runner.learn(move, report),
  fault({ message }) {
    if (!current.explained) log(`Fault: ${message}`, "error");
    current.explained = false;
  },
  end({ message }) {
    current = {};
    runner.stop();
    if (message) log(message, "note");
  },
  tournament({ tournament, title }) {
    log(`Signing up for ${title}.`, "note");
    socket.send({ type: "register", id: `t${tournament}`, tournament });
  },
  standings: ({ title, standings }) => log(`${title}: ${standings.map(({ rank, name }) => `${rank}. ${name}`).join(", ")}`, "note"),
  refused: ({ reason, message }) => reason === "declined" && log(message, "error"),
  goodbye({ message, retry }) {
    if (!retry) showLink("bad", "Disconnected", `${message} `, el("button.small", { onclick: () => socket.connect() }, "Play from this tab"));
  },
};

const socket = new PlayerSocket(ticket, (message) => handlers[message.type]?.(message));

setUpPractice(document.getElementById("practice"), showMatch);
document.getElementById("clear").addEventListener("click", () => output.replaceChildren());
