// The battle as a picture: the two largest wagers meet, and only what the larger has over the other stays standing.
import { figure, picture } from "/static/js/board-parts.js";
import { el } from "/static/js/dom.js";
import { coloursOf, emblem } from "/static/js/emblem.js";

const MOST_FIGURES = 12;

export function soldier(colour) {
  return el("span.soldier", { style: { color: colour } }, picture(new URL("army.svg", import.meta.url), "soldier"));
}

export function field({ players }, frame) {
  // Before the first battle the armies stand in for the wagers.
  const sizes = frame.round ? frame.moves.map((wager) => wager ?? 0) : frame.scores;
  const largest = sizes
    .map((_, seat) => seat)
    .sort((a, b) => sizes[b] - sizes[a])
    .slice(0, 2);
  const scale = Math.min(1, MOST_FIGURES / sizes[largest[0]]);
  const figures = (soldiers) => Math.ceil(soldiers * scale - 1e-9) || 0;
  const squads = largest
    .sort((a, b) => a - b)
    .map((seat) => {
      const standing = frame.round ? (seat === frame.winner ? frame.survivors : 0) : sizes[seat];
      return squad(
        players[seat].name,
        coloursOf(players)[seat],
        sizes[seat],
        figures(sizes[seat]),
        figures(standing),
        frame.round,
      );
    });
  return el("div.battlefield", { "data-key": frame.round, "aria-hidden": "true" }, squads);
}

function squad(name, colour, size, figures, standing, sent) {
  const ranks = Array.from({ length: figures }, (_, index) => {
    const one = soldier(colour);
    one.classList.toggle("down", index >= standing);
    return one;
  });
  return el(
    "div.squad",
    el("div.standard", emblem(name, colour), el("b", figure(size)), el("small", sent ? "sent" : "strong")),
    el("div.troops", ranks),
  );
}
