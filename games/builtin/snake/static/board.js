// The field, and beside it each snake's length and health, what it shouts, and how it went out.
import { commentary, count, faultList, faultMark, figure, nameList, topLine, verdict } from "/static/js/board-parts.js";
import { el, svg } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { snakeColours } from "./colours.js";
import { field } from "./field.js";
import { apple, snake } from "./figures.js";

const HUNGRY_BELOW = 25;
const TURNS_A_DEATH_IS_NEWS = 12;
const STEP_MILLISECONDS = { least: 70, usual: 250, most: 450 };

export const styles = [new URL("board.css", import.meta.url)];
export const charts = { health: "Health" };
export const colours = (frame) => snakeColours(frame.colors);
export const poster = () => [portrait(0), art(apple([1.5, 1.5]), "0.9 0.9 1.2 1.2"), portrait(1)];
export const steering = { moves: { up: "up", down: "down", left: "left", right: "right" }, milliseconds: 280 };
export const fate = ({ players, recent }, seat) => {
  const death = recent.at(-1).deaths[seat];
  return death ? `On turn ${figure(death.turn)} your snake ${deathInWords(death, players)}.` : "";
};

export function draw(snapshot) {
  const frame = snapshot.recent.at(-1);
  const palette = colours(frame);
  const [headline, detail] = story(snapshot, frame);
  const cards = snapshot.players.map((_, seat) => card(snapshot, seat, palette[seat]));
  return [
    topLine(snapshot, "Snake", `Turn ${figure(frame.round)}`),
    el(
      "div.snake-pit",
      { class: cards.length > 4 ? "crowded" : cards.length === 2 && "duel" },
      field(snapshot, palette, stepMilliseconds(snapshot.id, frame.round)),
      commentary(snapshot, headline, detail),
      el("ol.plain.snake-cards", cards),
    ),
    faultList(snapshot, "turn"),
  ];
}

const lastSteps = new Map();

/** A glide lasts as long as turns have been taking, so that the snakes never stop. It is 0 for no glide. */
function stepMilliseconds(match, round) {
  const last = lastSteps.get(match);
  if (last?.round === round) return last.glide;
  const [now, { least, usual, most }] = [performance.now(), STEP_MILLISECONDS];
  const passed = last?.round === round - 1 ? now - last.time : 0;
  const steady = passed > 2 * most ? usual : Math.min((passed + (last?.glide || passed)) / 2, most);
  const glide = passed < least ? 0 : Math.round(steady);
  lastSteps.set(match, { round, time: now, glide });
  return glide;
}

const deathInWords = ({ words }, players) => words.replace(/\{(\d+)\}/, (_, seat) => players[seat].name);

function card({ players, recent, status }, seat, colour) {
  const [player, { deaths, health, scores }] = [players[seat], recent.at(-1)];
  const death = deaths[seat];
  const shout = recent.findLast(({ shouts }) => shouts[seat])?.shouts[seat];
  const meter = {
    role: "meter",
    "aria-label": "Health",
    "aria-valuenow": health[seat],
    style: { "--health": health[seat] },
  };
  return el(
    "li",
    { class: death ? "out" : status === "finished" && player.rank === 1 && "won", style: { "--colour": colour } },
    emblem(player.name, colour),
    el("span.who", el("b", player.name), faultMark(player), !death && shout && el("q", { title: shout }, shout)),
    el("b.length", scores[seat], el(players.length > 4 ? "span.visually-hidden" : "small", " long")),
    death
      ? el("small.fate", `Turn ${figure(death.turn)}`, el("span.how", `: ${deathInWords(death, players)}`))
      : el("span.health", { ...meter, class: health[seat] < HUNGRY_BELOW ? "low" : null }),
  );
}

function story(snapshot, { round, deaths, health, scores }) {
  const { players } = snapshot;
  const names = (seats) => nameList(seats.map((seat) => players[seat].name));
  const living = [...players.keys()].filter((seat) => !deaths[seat]);
  const latest = Math.max(...deaths.map((death) => death?.turn ?? -Infinity));
  const fallen = [...players.keys()].filter((seat) => deaths[seat]?.turn === latest);
  const how =
    fallen.length > 1 && fallen.every((seat) => deaths[seat].cause === "tie")
      ? `${names(fallen)} crashed head-on at equal lengths.`
      : fallen
          .slice(0, 2)
          .map((seat) => `${players[seat].name} ${deathInWords(deaths[seat], players)}.`)
          .join(" ");
  const result = verdict(snapshot);
  if (result) return [result, living.length > 1 ? `After ${count(round, "turn")}, length decides.` : how];
  if (round - latest < TURNS_A_DEATH_IS_NEWS)
    return [fallen.length > 1 ? `${fallen.length} snakes are out` : "A snake is out", how];
  if (!round) return [count(players.length, "snake"), "The last one alive wins."];
  const longest = living.filter((seat) => living.every((other) => scores[seat] >= scores[other]));
  const hungry = living.filter((seat) => health[seat] < HUNGRY_BELOW);
  return [
    longest.length > 1 ? `Level at length ${scores[longest[0]]}` : `${names(longest)} is the longest`,
    hungry.length
      ? `${names(hungry)} must eat soon.`
      : `Turn ${figure(round)}, with ${count(living.length, "snake")} alive.`,
  ];
}

const art = (picture, viewBox) => svg("svg.art.snake-art", { viewBox, "aria-hidden": "true" }, picture);

function portrait(seat) {
  const trail = [
    [2.2, 0.6],
    [0.6, 0.6],
    [0.6, 1.55],
    [2.4, 1.55],
    [2.4, 2.5],
    [0.4, 2.5],
  ];
  const shape = {
    trail,
    span: 7,
    spanBefore: 7,
    advance: 0,
    angle: 0,
    angleBefore: 0,
    seat,
    dead: false,
    eating: false,
  };
  return art(svg("g.snake", { style: { "--colour": snakeColours(["", ""])[seat] } }, snake(shape)), "0 0 3 3");
}
