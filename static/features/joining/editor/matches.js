// The editor's Matches tab: the board, the Step button of a debug match, and a gauntlet's summary.
import "/static/js/board.js";
import { post } from "/static/js/api.js";
import { el } from "/static/js/dom.js";
import { followLiveParts } from "/static/js/live.js";

const FLAT_OUT_FRAME_MILLISECONDS = 600;

const part = (id) => document.getElementById(id);
const board = document.querySelector("match-board");

export const shownMatch = () => Number(board.getAttribute("match"));
export const openMatchesTab = () => document.querySelector("[aria-controls=playing]").click();

export function showMatch(id) {
  if (shownMatch() !== id) board.setAttribute("match", id);
  board.hidden = false;
  part("no-match").hidden = true;
}

export function showGauntlet(id) {
  const url = `/gauntlets/${id}`;
  const summary = el("section.card.stack", { id: "gauntlet-summary", "data-live": "/ws/matches", "data-src": url });
  part("gauntlet-place").replaceChildren(summary, el("a", { href: url }, "The gauntlet, opponent by opponent"));
  part("gauntlet-place").hidden = false;
  followLiveParts();
}

// Moves pass through this thread too, so a match that runs flat out is drawn less often, and ends sooner.
let drawing = null;
board.held = true;
board.addEventListener("snapshot", (/** @type {CustomEvent<Snapshot>} */ { detail }) => {
  const ended = ["finished", "void"].includes(detail.status);
  part("step").hidden = !detail.debug || ended;
  part("replay").hidden = !ended;
  part("replay").setAttribute("href", `/matches/${detail.id}`);
  if (detail.pace || detail.status !== "running") return board.show(detail);
  if (drawing) return;
  drawing = setTimeout(() => {
    drawing = null;
    if (board.latest) board.show(board.latest);
  }, FLAT_OUT_FRAME_MILLISECONDS);
});

part("step").addEventListener("click", () =>
  post(`/api/matches/${board.latest.id}/step`, { after: board.latest.rounds_played }),
);
