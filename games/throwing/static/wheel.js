// The rules as a wheel: an arrow from each move to those it beats, with the one that decided the round picked out.
import { el, svg } from "/static/js/dom.js";

const RADIUS = 37;
const CLEARANCE = 14;

/** `moves` go clockwise, and each beats the moves an odd number of places after it. */
export function rulesWheel(moves, frame, art) {
  const places = moves.map((_, index) => {
    const angle = (2 * Math.PI * index) / moves.length;
    return { x: 50 + RADIUS * Math.sin(angle), y: 53 - RADIUS * Math.cos(angle) };
  });
  const [won, lost] = frame.winner === null ? [] : [frame.moves[frame.winner], frame.moves[1 - frame.winner]];
  const arrows = moves.flatMap((move, from) =>
    moves.map((other, to) => {
      const beats = ((to - from + moves.length) % moves.length) % 2 === 1;
      return beats && arrow(places[from], places[to], move === won && other === lost);
    }),
  );
  const stops = moves.map((move, index) =>
    el(
      frame.moves.includes(move) ? "span.stop.thrown" : "span.stop",
      { style: { left: `${places[index].x}%`, top: `${places[index].y}%` } },
      art(move),
    ),
  );
  return el("div.wheel", { "aria-hidden": "true" }, svg("svg", { viewBox: "0 0 100 100" }, arrows), stops);
}

function arrow(from, to, decisive) {
  const tip = Math.hypot(to.x - from.x, to.y - from.y) - CLEARANCE;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg(decisive ? "path.decisive" : "path", {
    d: `M${CLEARANCE} 0H${tip}m-4-3l4 3-4 3`,
    transform: `translate(${from.x} ${from.y}) rotate(${degrees})`,
  });
}
