// The two-player board, with the table of payoffs in its centre.
import { artFrom, drawDuel, duelStyles } from "/static/games/throwing/duel.js";
import { count, figure } from "/static/js/board-parts.js";
import { el } from "/static/js/dom.js";

const MOVES = ["COOPERATE", "DEFECT"];
const PAYOFF = { COOPERATE: { COOPERATE: 3, DEFECT: 0 }, DEFECT: { COOPERATE: 5, DEFECT: 1 } };

export const styles = [duelStyles, new URL("board.css", import.meta.url)];
export const art = artFrom(new URL("moves.svg", import.meta.url));
export const poster = () => ["COOPERATE", "DEFECT", "COOPERATE"].map(art);
export const charts = { cooperated: "Rounds cooperated" };

/** A player knows at once that its own move was flipped. */
export function aside({ moves, position: { meant } }, seat) {
  return meant === moves[seat] ? null : `Noise flipped your ${meant.toLowerCase()} to ${moves[seat].toLowerCase()}.`;
}

/** @param {Snapshot} snapshot */
export function draw(snapshot) {
  const recent = snapshot.recent.map((frame) => ({ ...frame, winner: betrayer(frame) }));
  const frame = recent.at(-1);
  const { rounds, continuation, noise } = snapshot.settings;
  const names = snapshot.players.map((player) => player.name);
  const target = 3 * Math.max(rounds, frame.round);
  const length = ` of ${figure(rounds)}${continuation ? " or more" : ""}`;
  return drawDuel(
    { ...snapshot, recent },
    {
      title: "Dilemma",
      art,
      roundName: "round",
      progress: `Round ${figure(frame.round)}${frame.round > rounds ? "" : length}`,
      target,
      goal: `${figure(target)} if both cooperate`,
      centre: payoffs(frame),
      supplies: (seat) => kindness(frame, seat),
      waiting: "Waiting for the first choice.",
      headline: frame.round && headline(frame, names, noise),
      detail: frame.round && detail(frame, names, noise),
      ending: `After ${count(frame.round, "round")}, each keeps its points, whoever scored more.`,
    },
  );
}

const betrayer = ({ moves }) => (moves[0] === moves[1] ? null : moves.indexOf("DEFECT"));

/** What each meant is known only once the match is over. Until then, a defection may have been noise. */
function headline(/** @type {Frame} */ { moves, winner, private: secrets }, names, noise) {
  if (winner === null) return moves[0] === "COOPERATE" ? "Both cooperate" : "Both defect";
  if (secrets?.[winner].meant === "COOPERATE") return `Noise makes ${names[winner]} defect`;
  return secrets || !noise ? `${names[winner]} betrays ${names[1 - winner]}` : `${names[winner]}'s move is a defection`;
}

function detail(/** @type {Frame} */ { moves, winner, private: secrets }, names, noise) {
  const points = winner === null ? `${count(PAYOFF[moves[0]][moves[1]], "point")} each.` : "5 points to none.";
  if (!secrets) return winner !== null && noise ? `${points} It may have been meant, or flipped by noise.` : points;
  const flipped = names.filter((_, seat) => secrets[seat].meant !== moves[seat]);
  return points + flipped.map((name) => ` Noise flipped ${name}'s move.`).join("");
}

function payoffs({ moves }) {
  const cell = (first, second) =>
    el(
      first === moves[0] && second === moves[1] ? "span.payoff.paid" : "span.payoff",
      el("b.seat-0", PAYOFF[first][second]),
      el("b.seat-1", PAYOFF[second][first]),
    );
  const head = (seat, move) => el(`span.payoff-head.seat-${seat}`, art(move));
  return el(
    "div.payoffs",
    {
      role: "img",
      "aria-label": "Both cooperate: 3 each. Both defect: 1 each. Otherwise the defector gets 5, and the other 0.",
    },
    el("span"),
    MOVES.map((move) => head(1, move)),
    MOVES.map((first) => [head(0, first), MOVES.map((second) => cell(first, second))]),
  );
}

function kindness(/** @type {Frame} */ { round, cooperated }, seat) {
  const share = round ? Math.round((100 * cooperated[seat]) / round) : 0;
  return el(
    "p.kindness",
    el("span", el("i", { style: { width: `${share}%` } })),
    el("span", el("b", round ? `${share}%` : "–"), " cooperation"),
  );
}
