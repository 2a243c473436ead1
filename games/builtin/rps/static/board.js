import { artFrom, CLASSIC_MOVES, drawDuel, duelStyles } from "/static/games/throwing/duel.js";
import { rulesWheel } from "/static/games/throwing/wheel.js";
import { count, figure, scoreline } from "/static/js/board-parts.js";

export const styles = [duelStyles];
export const art = artFrom();
export const poster = () => CLASSIC_MOVES.map(art);

/** @param {Snapshot} snapshot */
export function draw(snapshot) {
  const frame = snapshot.recent.at(-1);
  const { throws } = snapshot.settings;
  const [won, lost] = [frame.winner, 1 - frame.winner].map((seat) => frame.moves[seat]?.toLowerCase() ?? "a fault");
  const lead = Math.abs(frame.scores[0] - frame.scores[1]);
  return drawDuel(snapshot, {
    title: "RPS",
    art,
    roundName: "throw",
    progress: `Throw ${figure(frame.round)} of ${figure(throws)}`,
    target: throws,
    goal: `${figure(frame.throws_left)} to go`,
    centre: rulesWheel(["ROCK", "SCISSORS", "PAPER"], frame, art),
    headline: frame.winner === null ? "A draw" : `${won} beats ${lost}`,
    detail: lead
      ? `${snapshot.players[Number(frame.scores[1] > frame.scores[0])].name} is ${count(lead, "point")} ahead.`
      : "The score is level.",
    ending: `${scoreline(frame.scores)} after ${count(throws, "throw")}.`,
  });
}
