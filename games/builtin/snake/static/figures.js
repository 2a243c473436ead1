// The pictures on the field. A cell is one unit, and a point is [x, y] with y growing downwards.
// Each is drawn where the turn leaves it, and board.css animates it from where it was.
import { svg } from "/static/js/dom.js";

export const ANGLES = { up: -90, right: 0, down: 90, left: 180 };
// A body is strokes laid on each other, which taper it: [width, cells short of the tail's tip].
const LAYERS = Array.from({ length: 9 }, (_, layer) => [0.3 + 0.05 * layer, 0.02 * layer * (layer + 2)]);
const RIM = 0.11;
// The marks along a back, by seat, for those who cannot tell the colours apart: [length, width, cap].
/** @type {[number, number, string][]} */
const MARKS = [
  [0.01, 0.26, "round"],
  [0.16, 0.5, "butt"],
  [0.45, 0.14, "round"],
  [0.3, 0.3, "butt"],
];
const STAR = "M0-9l2 5 5-4-1 6 6 0-5 4 4 5-6-1-1 6-4-5-4 5 0-6-6 1 4-5-5-4 6 0-2-6 5 4z";

const at = ([x, y]) => `translate(${x} ${y})`;

/**
 * `trail` is the points from the head back to where the tail was, and `span` the cells from head to tail.
 * The head has come `advance` cells along the trail, and `spanBefore` is the span before it did.
 */
export function snake({ trail, span, spanBefore, advance, angle, angleBefore, seat, dead, eating }) {
  const d = `M${trail.join("L")}${trail.length > 1 ? "" : "h0"}`;
  const dash = (cells) => `${Math.max(cells, 0.01)} 999`;
  const layers = (kind, extra) =>
    LAYERS.map(([width, short]) =>
      svg(`path.${kind}`, {
        d,
        "stroke-width": width + extra,
        style: { "--dash": dash(span - short), "--dash-before": dash(spanBefore - short) },
      }),
    );
  const [length, width, cap] = MARKS[seat % MARKS.length];
  const marks = `0 1 ${`${length} ${1 - length} `.repeat(Math.max(Math.ceil(span) - 1, 0))}0 999`;
  const [[x, y], [fromX, fromY]] = [trail[0], trail[1] ?? trail[0]];
  const turned = ((angleBefore - angle + 540) % 360) - 180;
  const motion = {
    "--advance": -advance,
    "--dx": `${fromX - x}px`,
    "--dy": `${fromY - y}px`,
    "--turn": `${turned}deg`,
  };
  return svg(
    "g",
    { style: motion },
    layers("rim", RIM),
    layers("skin", 0),
    span > 1 && svg("path.marks", { d, "stroke-width": width, "stroke-linecap": cap, "stroke-dasharray": marks }),
    svg(
      "g",
      { transform: at(trail[0]) },
      svg("g.slide", svg("g", { transform: `rotate(${angle})` }, head(dead, eating))),
    ),
  );
}

function head(dead, eating) {
  const eye = (y) =>
    svg(
      "g",
      { transform: at([0.08, y]) },
      svg("circle.white", { r: 0.17 }),
      dead
        ? svg("path.crossed", { d: "M-.08-.08l.16 .16m0-.16l-.16 .16" })
        : svg("circle.pupil", { cx: 0.05, r: 0.09 }),
    );
  return svg(
    "g.head",
    { class: eating ? "eating" : null },
    svg("path.tongue", { d: "M.4 0h.2l.1-.08m-.1 .08l.1 .08" }),
    svg("path.skull", { d: "M-.05-.44C.3-.44 .5-.24 .5 0S.3 .44-.05 .44-.44 .24-.44 0-.36-.44-.05-.44z" }),
    eye(-0.2),
    eye(0.2),
  );
}

export function apple(point, eaten = false) {
  return svg(
    "g",
    { transform: at(point), "data-key": `${eaten ? "eaten" : "food"} ${point}` },
    eaten && svg("circle.crumbs", { r: 0.85 }),
    svg(
      eaten ? "g.apple.eaten" : "g.apple",
      svg("path.fruit", {
        d: "M0-.22C.2-.38 .38-.2 .36 .04 .34 .28 .16 .42 0 .34-.16 .42-.34 .28-.36 .04-.38-.2-.2-.38 0-.22z",
      }),
      svg("path.leaf", { d: "M0-.24C0-.42 .1-.48 .24-.46 .22-.32 .14-.26 0-.24z" }),
      svg("path.shine", { d: "M-.22 .02q0-.12 .08-.15" }),
    ),
  );
}

export function burst(point, key) {
  return svg("g", { transform: `${at(point)} scale(0.075)`, "data-key": key }, svg("path.burst", { d: STAR }));
}
