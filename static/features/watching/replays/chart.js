// A line for each player over the rounds. Lines differ in dashes as well as colour, and a click goes to that round.
import { figure } from "/static/js/board-parts.js";
import { el, svg } from "/static/js/dom.js";

const DASHES = ["none", "7 5", "1 5", "12 4 1 4"];
const SIZE = 1000;

/** A round, even number that is no less than `value`, so that half of it is a label too. */
function roundUp(value) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return (
    magnitude *
    [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find((step) => step * magnitude >= value && (step * magnitude) % 2 === 0)
  );
}

/** `points` have a `round` and a list by seat under `key`; `lines` are {seat, name, colour}. */
export function chart({ title, points, key, lines, rounds, seek }) {
  const top = roundUp(Math.max(...points.map((point) => Math.max(...lines.map(({ seat }) => point[key][seat])))));
  const stroke = (index) => ({
    "stroke-dasharray": DASHES[index % DASHES.length],
    style: { stroke: lines[index].colour },
  });
  const drawn = lines.map(({ seat }, index) =>
    svg("polyline", {
      points: points
        .map((point) => `${(SIZE * point.round) / rounds},${SIZE - (SIZE * point[key][seat]) / top}`)
        .join(" "),
      ...stroke(index),
    }),
  );
  const scrub = ({ buttons, clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    if (buttons) seek(Math.round((rounds * (clientX - left)) / width));
  };
  const cursor = el("i.cursor");
  const legend = lines.map(({ name }, index) =>
    el("li", svg("svg", svg("line", { x2: "100%", y1: "50%", y2: "50%", ...stroke(index) })), name),
  );
  const element = el(
    "figure.card.chart",
    el("h3", title),
    el(
      "div.y-axis",
      [top, top / 2, 0].map((value) => el("span", figure(value))),
    ),
    el(
      "div.plot",
      { onpointerdown: scrub, onpointermove: scrub },
      svg(
        "svg",
        { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", role: "img", "aria-label": title },
        drawn,
      ),
      cursor,
    ),
    el("div.x-axis", el("span", "0"), el("span", figure(rounds))),
    el("ul.legend.plain", legend),
  );
  return { element, pointAt: (round) => cursor.style.setProperty("translate", `${(100 * round) / rounds}%`) };
}
