// The field: the last turn's snakes, food and crashes, with the snakes' names at the start and when they go out.
import { el, svg } from "/static/js/dom.js";
import { ANGLES, apple, burst, snake } from "./figures.js";

const TURNS_NAMED = 8;
const LONGEST_TAG = 11;
const TURNS_A_CRASH_STAYS = 6;
// How far into its last step a snake is stopped. A wall or a body is nearer than the middle of the cell.
const LAST_STEP = { wall: 0.25, self: 0.45, body: 0.45, head: 0.6, tie: 0.6, starved: 1 };

const same = (one, other) => one[0] === other[0] && one[1] === other[1];
const spread = (body) => body.filter((cell, index) => !index || !same(cell, body[index - 1]));
const between = (from, to, share) => from.map((start, axis) => start + (to[axis] - start) * share);

export function field({ players, recent }, colours, stepMilliseconds) {
  const [frame, before] = [recent.at(-1), recent.at(-2) ?? recent.at(-1)];
  const { size, round, food, deaths } = frame;
  const point = ([x, y]) => [x + 0.5, size - y - 0.5];
  const shown = [...players.keys()].filter((seat) => !deaths[seat] || round - deaths[seat].turn < TURNS_A_CRASH_STAYS);
  const shapes = new Map(shown.map((seat) => [seat, shapeOf(recent, seat, point)]));
  const eaten = before.food.filter((cell) => !food.some((left) => same(left, cell)));
  const crashed = shown.filter((seat) => deaths[seat] && deaths[seat].cause !== "starved");
  // Those in a head-on crash share a cell, which has room for one name.
  const isFirstThere = (seat) => shown.find((other) => same(frame.bodies[other][0], frame.bodies[seat][0])) === seat;
  const named = shown.filter((seat) =>
    deaths[seat] ? deaths[seat].cause !== "tie" || isFirstThere(seat) : round < TURNS_NAMED,
  );
  const figure = (seat) =>
    svg(
      "g.snake",
      {
        class: deaths[seat] && (deaths[seat].turn < round ? "gone" : "dying"),
        "data-key": `${seat} ${deaths[seat]?.turn ?? round}`,
        style: { "--colour": colours[seat] },
      },
      snake(shapes.get(seat)),
    );
  const tag = (seat) => {
    const [x, y] = shapes.get(seat).trail[0].map((part) => part / size);
    const style = { "--x": x, "--y": y, "--colour": colours[seat] };
    const letters = [...(players[seat].you ? "You" : players[seat].name)];
    const words = letters.length > LONGEST_TAG ? `${letters.slice(0, LONGEST_TAG - 1).join("")}…` : letters.join("");
    return el("span.tag", { style, class: y < 0.2 ? "below" : null, "data-key": seat }, words);
  };
  return el(
    "div.snake-field",
    {
      class: stepMilliseconds && before !== frame ? "gliding" : null,
      style: { "--size": size, "--step": `${stepMilliseconds}ms` },
      role: "img",
      "aria-label": inWords(players, frame),
    },
    svg(
      "svg",
      { viewBox: `0 0 ${size} ${size}` },
      food.map((cell) => apple(point(cell))),
      eaten.map((cell) => apple(point(cell), true)),
      shown.filter((seat) => deaths[seat]).map(figure),
      crashed.map((seat) => burst(shapes.get(seat).nose, `crash ${seat}`)),
      shown.filter((seat) => !deaths[seat]).map(figure),
    ),
    named.map(tag),
  );
}

/** What `snake` needs to draw a seat's last step, which for a dead snake is the one that it died in. */
function shapeOf(recent, seat, point) {
  const death = recent.at(-1).deaths[seat];
  const index = death ? recent.findIndex(({ round }) => round === death.turn) : recent.length - 1;
  const [frame, before] = [recent[index] ?? recent[0], recent[index - 1]];
  const [body, old] = [frame, before ?? frame].map(({ bodies }) => spread(bodies[seat]).map(point));
  const advance = before ? (LAST_STEP[death?.cause] ?? 1) : 0;
  const angle = ANGLES[frame.moves[seat] ?? "up"];
  return {
    trail: before ? [between(old[0], body[0], advance), ...old] : body,
    nose: between(old[0], body[0], advance + 0.25),
    span: body.length - 1 - (body.length > old.length ? 1 - advance : 0),
    spanBefore: old.length - 1,
    advance,
    angle,
    angleBefore: ANGLES[before?.moves[seat]] ?? angle,
    seat,
    dead: Boolean(death),
    eating: before?.scores[seat] < frame.scores[seat],
  };
}

function inWords(players, { bodies, deaths, food }) {
  const heads = players.flatMap(({ name }, seat) =>
    deaths[seat] ? [] : `${name} is at ${bodies[seat][0].join(", ")}.`,
  );
  return `${heads.join(" ")} Food is at ${food.map((cell) => cell.join(", ")).join("; ") || "no cell"}.`;
}
