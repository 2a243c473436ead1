// The board of a game that declares a legend: its grid as a coloured map, beside the players and a key.
import { faultMark, figure, hasEnded } from "/static/js/board-parts.js";
import { el, icon, svg } from "/static/js/dom.js";
import { coloursOf, emblem } from "/static/js/emblem.js";

const CORNERS = ["#ff6b57", "#4aa8ff"];
const NEUTRAL = {
  wall: ["#6f66a8", "#3f7fa6", "#8a6f55"],
  area: ["#c9c2ea", "#8fe0c0"],
  piece: ["#fff8e8", "#ffd166", "#8fe0c0"],
};
const SHAPES = ["area", "wall", "piece"];
/** `.wall` and `.piece` mean other things on the site. */
const CLASSES = { wall: "block", area: "area", piece: "dot" };
const BLANKS = ["", ".", " ", "null"];
/** On a wider map, an initial on each piece could not be read. */
const MOST_COLUMNS_WITH_INITIALS = 30;

/** Each shape in the cell at x, y, as part of a path. One path draws all the cells of a mark, however large the map. */
const OUTLINES = {
  wall: (x, y) => `M${x} ${y}h1v1h-1z`,
  area: (x, y) => `M${x + 0.2} ${y + 0.2}h.6v.6h-.6z`,
  piece: (x, y) => `M${x + 0.5} ${y + 0.5}h0`,
};

export const mapStyles = new URL("map.css", import.meta.url);

/** The position's largest grid, or all of them if several are as large. A grid is rows of marks, as text or lists. */
export function gridsIn(position) {
  const isRow = (row) => typeof row === "string" || Array.isArray(row);
  const grids = Object.entries(position)
    .filter(([, rows]) => Array.isArray(rows) && rows.length > 0 && rows.every(isRow))
    .map(([name, rows]) => ({ name, rows: rows.map((row) => [...row]) }))
    .filter(({ rows }) => rows.every((row) => row.length === rows[0].length && !row.some(Array.isArray)));
  const cells = ({ rows }) => rows.length * rows[0].length;
  const most = Math.max(1, ...grids.map(cells));
  return grids.filter((grid) => cells(grid) === most);
}

/**
 * @param {Snapshot} snapshot
 * @param {Record<string, any>} position
 * @param {number} [mostRows]
 */
export function mapView(snapshot, position, mostRows) {
  const { players } = snapshot;
  const colours = players.length === 2 ? CORNERS : coloursOf(players);
  const legend = snapshot.recent.at(-1).map_legend;
  const looks = looksOf(legend, players, colours);
  const grids = gridsIn(position);
  const facts = Object.entries(position).filter(([, value]) => value !== null && typeof value !== "object");
  const [columns, rows] = [grids[0].rows[0].length * grids.length, grids[0].rows.length];
  return el(
    "div.map-view",
    { style: { "--shape": columns / rows } },
    el(
      "div.maps",
      grids.map((grid) => drawMap(grid, looks)),
    ),
    el(
      "div.map-side",
      el(
        "ol.plain.map-players",
        { class: players.length > 3 ? "many" : null },
        players.slice(0, mostRows).map((_, seat) => playerRow(snapshot, seat, colours[seat])),
      ),
      facts.length > 0 &&
        el(
          "dl.map-facts.optional",
          facts.map(([name, value]) => el("div", el("dt", name.replaceAll("_", " ")), el("dd", String(value)))),
        ),
      el(
        "ul.plain.map-key.optional",
        legend.map((entry) => keyItem(entry, looks)),
      ),
    ),
  );
}

/** By mark: its shape, colour and symbol, and the initial of the player that it belongs to. */
function looksOf(legend, players, colours) {
  const looks = new Map();
  for (const entry of legend) {
    const { marks, shape, symbol } = entry;
    const owned = marks.length > 1;
    const alike = legend.filter((other) => other.shape === shape && other.marks.length === 1);
    const neutral = NEUTRAL[shape][alike.indexOf(entry) % NEUTRAL[shape].length];
    marks.slice(0, players.length).forEach((mark, seat) => {
      const initial = owned && shape === "piece" ? [...players[seat].name][0].toUpperCase() : "";
      looks.set(mark, { shape, symbol, initial, owned, colour: owned ? colours[seat] : neutral });
    });
  }
  return looks;
}

function drawMap({ name, rows }, looks) {
  const [width, height] = [rows[0].length, rows.length];
  const outlines = new Map([...looks.values()].map((look) => [look, ""]));
  const labels = [];
  rows.forEach((row, y) => {
    row.forEach((cell, x) => {
      const mark = String(cell);
      const look = looks.get(mark);
      if (look) outlines.set(look, outlines.get(look) + OUTLINES[look.shape](x, y));
      const initial = width <= MOST_COLUMNS_WITH_INITIALS && look?.initial;
      const label = look ? look.symbol || initial : !BLANKS.includes(mark) && mark;
      if (label)
        labels.push(svg("text", { x: x + 0.5, y: y + 0.5, class: look?.shape === "piece" ? "dark" : null }, label));
    });
  });
  const across = rows.map((_, y) => `M0 ${y}H${width}`).join("");
  const down = rows[0].map((_, x) => `M${x} 0V${height}`).join("");
  const layers = [...outlines].sort(([a], [b]) => SHAPES.indexOf(a.shape) - SHAPES.indexOf(b.shape));
  return svg(
    "svg.map",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${name}, ${width} cells by ${height}` },
    svg("path.lines", { d: across + down }),
    layers.map(([look, outline]) => drawMarks(look, outline)),
    labels,
  );
}

const drawMarks = ({ shape, colour, owned, symbol }, outline) =>
  svg(`path.${CLASSES[shape]}`, { d: outline, class: owned || symbol ? "large" : null, style: { color: colour } });

function keyItem({ marks, shape, name, symbol }, looks) {
  const sample = svg(
    "svg.map",
    { viewBox: "0 0 1 1", "aria-hidden": "true" },
    drawMarks(looks.get(marks[0]), OUTLINES[shape](0, 0)),
    symbol && svg("text", { x: 0.5, y: 0.5, class: shape === "piece" ? "dark" : null }, symbol),
  );
  return el("li", sample, name || shape);
}

function playerRow(/** @type {Snapshot} */ snapshot, seat, colour) {
  const player = snapshot.players[seat];
  const frame = snapshot.recent.at(-1);
  const won = snapshot.status === "finished" && player.rank === 1 && snapshot.players.some(({ rank }) => rank !== 1);
  const out = frame.seats_out.includes(seat) && !won;
  const toMove = !hasEnded(snapshot) && frame.to_move?.includes(seat);
  return el(
    "li",
    { class: won ? "won" : out ? "out" : null, style: { "--colour": colour } },
    emblem(player.name, colour),
    el(
      "span.who",
      el("b", player.name),
      won && el("span.badge.gold", icon("crown"), "Winner"),
      out && el("span.badge", "Out"),
      toMove && el("span.badge.gold", "To move"),
      faultMark(player),
    ),
    el("b.display", figure(frame.scores[seat])),
  );
}
