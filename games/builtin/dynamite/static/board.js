import { artFrom, drawDuel, duelStyles } from "/static/games/throwing/duel.js";
import { count, figure } from "/static/js/board-parts.js";
import { el } from "/static/js/dom.js";

const STICKS = 10;
const HOT_STAKE = 3;

export const styles = [duelStyles, new URL("board.css", import.meta.url)];
export const art = artFrom(new URL("moves.svg", import.meta.url));
export const poster = () => ["WATERBOMB", "DYNAMITE", "ROCK"].map(art);
export const spent = ({ dynamite }, seat) => (dynamite[seat] ? [] : ["DYNAMITE"]);
export const charts = { dynamite: "Dynamite left" };

/** @param {Snapshot} snapshot */
export function draw(snapshot) {
  const frame = snapshot.recent.at(-1);
  const { points_to_win: target, max_rounds: rounds, dynamite_count: issued } = snapshot.settings;
  const names = snapshot.players.map((player) => player.name);
  const over = snapshot.status === "finished";
  return drawDuel(snapshot, {
    title: "Dynamite",
    art,
    roundName: "round",
    progress: `Round ${figure(frame.round)} of ${figure(rounds)}`,
    target,
    goal: figure(target),
    centre:
      frame.winner !== null
        ? stake(frame.pot, "won")
        : over
          ? stake(frame.pot, "unclaimed")
          : stake(frame.stake, frame.round ? "at stake next" : "at stake"),
    supplies: (seat) => sticks(frame.dynamite[seat], issued),
    worth: ({ pot }) => pot,
    headline:
      frame.winner === null ? "A draw: the stake rises" : `${names[frame.winner]} takes ${count(frame.pot, "point")}`,
    detail: frame.round && story(frame, names),
    ending:
      Math.max(...frame.scores) < target ? `Nobody reached ${figure(target)} in ${count(rounds, "round")}.` : null,
  });
}

function story(/** @type {Frame} */ { moves, winner, substituted }, names) {
  const said = moves.map((move) => move.toLowerCase());
  const clash = winner === null ? `Both threw ${said[0]}.` : `${said[winner]} beats ${said[1 - winner]}.`;
  // Kept short, since a second line makes the board jump.
  const duds = names.filter((_, seat) => substituted[seat]);
  const dud = ["", ` ${duds[0]} had no dynamite left.`, " Neither had any dynamite left."][duds.length];
  return clash[0].toUpperCase() + clash.slice(1) + dud;
}

function stake(points, label) {
  return el(
    points >= HOT_STAKE ? "p.stake.hot" : "p.stake",
    el("b", { "data-key": points }, figure(points)),
    el("span", label),
  );
}

function sticks(left, issued) {
  const shown = Math.min(STICKS, issued);
  const marks = Array.from({ length: shown }, (_, index) => el(index < (shown * left) / issued ? "i" : "i.spent"));
  return el(
    "p.sticks",
    el("span", { "aria-hidden": "true" }, marks),
    el("span", el("b", figure(left)), " dynamite left"),
  );
}
