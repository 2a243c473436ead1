// What every game's board says in the same way.
import { el, icon, svg } from "./dom.js";

const STATUS_WORDS = {
  ready: "Ready",
  replay: "Replay",
  queued: "Waiting",
  running: "Live",
  paused: "Paused",
  finished: "Finished",
  void: "Void",
};

const numbers = new Intl.NumberFormat("en");
const lists = new Intl.ListFormat("en-GB");

export const figure = (number) => numbers.format(number);
export const count = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** "ada, bob and 7 more" */
export function nameList(names, most = 3) {
  return lists.format(names.length > most ? [...names.slice(0, most - 1), `${names.length - most + 1} more`] : names);
}

/** A symbol of a game's sprite, drawn with the pen that all the artwork shares. */
export function picture(sprite, symbol) {
  return svg("svg.art", { viewBox: "0 0 100 100", "aria-hidden": "true" }, svg("use", { href: `${sprite}#${symbol}` }));
}

/** The board's top line: the game, how far the match is, and its status. */
export function topLine(/** @type {Snapshot} */ snapshot, title, progress) {
  // Between two clicks a stepped match is paused, but to those who watch it is live.
  const status = snapshot.stepped && snapshot.status === "paused" ? "running" : snapshot.status;
  return [
    el(
      "header.board-top",
      el("b.display", title),
      el("span", progress),
      el(`span.badge.${status}`, STATUS_WORDS[status]),
    ),
    snapshot.note &&
      el(`p.board-note.notice.${status === "void" ? "error" : "warning"}`, { role: "status" }, snapshot.note),
  ].filter(Boolean);
}

/** "5 – 3", with the higher first. */
export const scoreline = (scores) =>
  [...scores]
    .sort((one, other) => other - one)
    .map(figure)
    .join(" – ");

/**
 * Who won a finished match, or null while it goes on. The wall brings its own `verdict` for a match that ends a tie.
 * @param {Snapshot & {verdict?: string}} snapshot
 */
export function verdict({ status, players, verdict: given, ranked_by_score: byScore }, prize = "the match") {
  if (status !== "finished") return null;
  if (given) return given;
  if (byScore && players.length === 2) {
    const [first, second] = [...players].sort((one, other) => other.score - one.score);
    return `${first.name} scores ${figure(first.score)}, and ${second.name} ${figure(second.score)}`;
  }
  const winners = players.filter((player) => player.rank === 1).map((player) => player.name);
  if (winners.length === 1) return `${winners[0]} wins ${prize}!`;
  if (!winners.length) return "Nobody wins: all forfeited";
  return winners.length === players.length ? "A draw" : `${nameList(winners)} share first place`;
}

/** What the board says happened. Screen readers hear it only when a person sets the pace, or at the end. */
export function commentary(/** @type {Snapshot} */ snapshot, headline, detail) {
  const spoken = snapshot.stepped || snapshot.status === "finished";
  return el(
    "div.commentary",
    { class: snapshot.status === "finished" ? "final" : null, "aria-live": spoken ? "polite" : "off" },
    el("p.headline", snapshot.status === "finished" && !snapshot.ranked_by_score && icon("trophy"), headline),
    el("p.detail", detail),
  );
}

/** Whether a player's move in this round was a fault. */
export const faultedIn = (player, round) => player.last_fault?.round === round && player.last_fault.phase === "move";

/** A short mark for the viewer's own seat, and for a fault or forfeit. `faultList` has the details. */
export function faultMark(/** @type {Player} */ player) {
  const kind = player.kind === "human" ? "missed a move" : (player.last_fault?.kind ?? "fault");
  const trouble = player.forfeited ? [icon("flag"), "forfeit"] : player.faults > 0 && [icon("warning"), kind];
  return [player.you && el("span.badge.gold.you", "You"), trouble && el("span.fault-mark", trouble)];
}

/** Why a player forfeited, to follow "forfeited: ". */
export function forfeitReason(/** @type {Player} */ { kind, forfeit_reason: reason, last_fault: fault }) {
  if (kind !== "human") return reason;
  return fault?.phase === "start" ? "they did not take their seat in time" : "they missed three moves in a row";
}

/** Each troubled player's latest fault by name, the newest first. */
export function faultList(/** @type {Snapshot} */ { players }, roundName = "round", most = 4) {
  const troubled = players.filter((player) => player.last_fault || player.forfeited);
  troubled.sort((a, b) => (b.last_fault?.round ?? 0) - (a.last_fault?.round ?? 0));
  return (
    troubled.length > 0 &&
    el(
      "ul.fault-list.plain",
      troubled
        .slice(0, most)
        .map((player) => el("li", icon("warning"), el("span", el("b", player.name), faultStory(player, roundName)))),
      troubled.length > most && el("li", `${count(troubled.length - most, "more player")} faulted.`),
    )
  );
}

function faultStory(/** @type {Player} */ player, roundName) {
  const { forfeited, faults, last_fault: fault } = player;
  const forfeit = forfeited ? ` forfeited: ${forfeitReason(player)}.` : "";
  if (!fault) return forfeit;
  if (player.kind === "human")
    return (
      forfeit ||
      ` missed ${faults > 1 ? `${count(faults, "move")}, the last` : "a move"} in ${roundName} ${figure(fault.round)}.`
    );
  const when = fault.phase === "start" ? "at the start" : `in ${roundName} ${figure(fault.round)}`;
  const tally = faults > 1 ? `${figure(faults)} faults, the last` : "a fault";
  return `${forfeit}${forfeited ? " It" : ""} had ${tally} ${when} (${fault.kind}). ${fault.message}`;
}

export const hasEnded = ({ status }) => status === "finished" || status === "void";
