// The board of a game that brings none of its own: its position, and each player's last move and score.
import { commentary, faultList, faultMark, figure, hasEnded, topLine, verdict } from "./board-parts.js";
import { el } from "./dom.js";
import { emblem } from "./emblem.js";
import { inWords, positionView } from "./position.js";

export function draw(snapshot, { mostRows } = {}) {
  const { round, moves, scores, to_move: toMove, private: secrets, ...position } = snapshot.recent.at(-1);
  // In a game of turns, a seat's last move may be some rounds old.
  const lastMove = (seat) => (toMove ? snapshot.recent.findLast((frame) => frame.moves[seat] !== null)?.moves[seat] : moves[seat]);
  const rows = snapshot.players.map((player, seat) => el(
    "tr",
    el("td", el("span.rank", { "data-rank": player.rank }, player.rank)),
    el("th", { scope: "row" }, el("span.player", emblem(player.name), player.name, faultMark(player))),
    el("td", inWords(lastMove(seat) ?? null), " ", toMove?.includes(seat) && !hasEnded(snapshot) && el("span.badge.gold", "To move")),
    el("td.num.display", figure(scores[seat])),
  ));
  const heads = el("tr", el("th", "Rank"), el("th", "Player"), el("th", "Last move"), el("th.num", "Score"));
  // What each player alone saw comes with the match's end.
  const named = (own, seat) => Object.fromEntries(Object.entries(own).map(([key, value]) => [`${snapshot.players[seat].name}'s ${key}`, value]));
  const views = [position, ...(secrets ?? []).map(named)].filter((view) => Object.keys(view).length);
  const title = snapshot.game[0].toUpperCase() + snapshot.game.slice(1).replace(/[-_]/g, " ");
  return [
    topLine(snapshot, title, `Round ${figure(snapshot.rounds_played)}`),
    views.length > 0 && el("div.plain-position", views.map(positionView)),
    verdict(snapshot) && commentary(snapshot, verdict(snapshot)),
    el("table", el("thead", heads), el("tbody", rows.slice(0, mostRows))),
    faultList(snapshot),
  ];
}
