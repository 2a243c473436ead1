// The grid between the two players. A new disc falls into its place, and a winning line lights up.
import { commentary, count, faultedIn, faultList, forfeitReason, topLine, verdict } from "/static/js/board-parts.js";
import { el, svg } from "/static/js/dom.js";
import { seatCard } from "/static/js/plain-board.js";

const MARKS = "XO";
const COLOURS = ["#e0402a", "#4aa8ff"];

export const styles = [new URL("board.css", import.meta.url)];
export const poster = () => [0, 1, 0].map(disc);
export const slots = [0, 1, 2, 3, 4, 5, 6];
/** Bots count the columns from 0, and people from 1. */
export const label = (column) => String(column + 1);

/** @param {Snapshot} snapshot */
export function draw(snapshot) {
  const frame = snapshot.recent.at(-1);
  const result = verdict(snapshot);
  return [
    topLine(snapshot, "Four in a Row", `Move ${frame.round}`),
    el("div.facing", side(snapshot, 0), grid(snapshot, frame), side(snapshot, 1)),
    result ? commentary(snapshot, result, ending(snapshot, frame)) : commentary(snapshot, ...story(snapshot, frame)),
    faultList(snapshot, "move"),
  ];
}

/** The two discs differ in pattern too, for those who cannot tell the colours apart. */
function disc(seat) {
  return svg(
    "svg.art",
    { viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("circle", { cx: 50, cy: 50, r: 46, fill: COLOURS[seat] }),
    svg("path", {
      d: seat ? "M50 31a19 19 0 1 0 .1 0z" : "M35 35l30 30M65 35L35 65",
      stroke: "#fff8e8",
      "stroke-width": 9,
    }),
  );
}

const moverOf = (frame) => frame.moves.findIndex((move) => move !== null);

function side(snapshot, seat) {
  const turns = snapshot.recent.filter((each) => each.moves[seat] !== null).slice(-4);
  const columns = turns.map((each) => el("li", { "data-key": each.round }, label(each.moves[seat])));
  return seatCard(
    snapshot,
    seat,
    disc(seat),
    el("ol.plain.columns.more", { "aria-label": "Its last columns" }, columns),
  );
}

function grid({ players }, frame) {
  const played = frame.moves[moverOf(frame)];
  const top = frame.grid.findIndex((marks) => MARKS.includes(marks[played]));
  const cells = frame.grid.map((marks, row) =>
    [...marks].map((mark, column) => {
      const seat = MARKS.indexOf(mark);
      const newest = row === top && column === played;
      const winning = frame.line.some(([r, c]) => r === row && c === column);
      const classes = [newest && "newest", winning && "winning"].filter(Boolean).join(" ");
      const piece = seat >= 0 && el("span.piece", { class: classes, style: { "--fall": row + 1 } }, disc(seat));
      return el("span.hole", { "data-offers": column }, piece);
    }),
  );
  const spoken = `${players[0].name} is X and ${players[1].name} is O. Rows from the top: ${frame.grid.join(", ")}`;
  return el(
    "div.rack",
    { class: frame.line.length ? "decided" : null },
    el("div.holes", { role: "img", "aria-label": spoken }, cells),
    el(
      "div.numbers",
      { "aria-hidden": "true" },
      slots.map((column) => el(column === played ? "b.played" : "b", label(column))),
    ),
  );
}

/** @returns {[string, string]} */
function story({ players }, frame) {
  if (!frame.round) return [`${players[0].name} v ${players[1].name}`, `${players[0].name} moves first.`];
  const seat = moverOf(frame);
  const [mover, other] = [players[seat], players[1 - seat]];
  const column = label(frame.moves[seat]);
  const headline = faultedIn(mover, frame.round)
    ? `A fault: ${mover.name}'s disc goes in column ${column}`
    : `${mover.name} plays column ${column}`;
  return [headline, `${other.name} is to move.`];
}

function ending({ players }, frame) {
  const quitter = players.find((player) => player.forfeited);
  if (quitter) return `${quitter.name} forfeited: ${forfeitReason(quitter)}.`;
  return frame.line.length ? `Four in a row, after ${count(frame.round, "move")}.` : "The grid is full.";
}
