import { artFrom, drawDuel, duelStyles } from "/static/games/throwing/duel.js";
import { rulesWheel } from "/static/games/throwing/wheel.js";
import { figure, scoreline } from "/static/js/board-parts.js";

const WHEEL = ["SCISSORS", "PAPER", "ROCK", "LIZARD", "SPOCK"];

export const styles = [duelStyles];
export const art = artFrom(new URL("moves.svg", import.meta.url));
export const poster = () => ["LIZARD", "SPOCK", "SCISSORS"].map(art);

/** @param {Snapshot} snapshot */
export function draw(snapshot) {
  const frame = snapshot.recent.at(-1);
  const bestOf = snapshot.settings.best_of;
  const target = Math.floor(bestOf / 2) + 1;
  const winner = snapshot.players[frame.winner]?.name;
  const rule = frame.rule ?? "a fault loses the game";
  // A forfeit awards games that were never played, so the score no longer tells how many were tied.
  const ties = snapshot.players.some((player) => player.forfeited)
    ? 0
    : frame.round - frame.scores[0] - frame.scores[1];
  return drawDuel(snapshot, {
    title: "RSPLS",
    art,
    roundName: "game",
    progress: `Best of ${figure(bestOf)} · ${figure(frame.round)} played${ties ? `, ${figure(ties)} tied` : ""}`,
    target,
    goal: `First to ${figure(target)}`,
    centre: rulesWheel(WHEEL, frame, art),
    rule: (each) => each.rule,
    headline: winner ? rule : "A tie",
    detail: winner ? `${winner} takes the game.` : "It does not count, and is played again.",
    ending: `${scoreline(frame.scores)}${winner ? `: ${rule}` : " after too many ties"}.`,
  });
}
