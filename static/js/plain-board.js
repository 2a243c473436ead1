// The board of a game that brings none of its own.
import { commentary, faultList, faultMark, figure, topLine, verdict } from "./board-parts.js";
import { el } from "./dom.js";
import { emblem } from "./emblem.js";

export function draw(snapshot) {
  const { moves, scores } = snapshot.recent.at(-1);
  const written = (move) => (typeof move === "string" ? move : JSON.stringify(move));
  const rows = snapshot.players.map((player, seat) => el(
    "tr",
    el("td", el("span.rank", { "data-rank": player.rank }, player.rank)),
    el("th", { scope: "row" }, el("span.player", emblem(player.name), player.name, faultMark(player))),
    el("td", moves[seat] === null ? "–" : written(moves[seat])),
    el("td.num.display", figure(scores[seat])),
  ));
  const heads = el("tr", el("th", "Rank"), el("th", "Player"), el("th", "Last move"), el("th.num", "Score"));
  return [
    topLine(snapshot, snapshot.game, `Round ${figure(snapshot.rounds_played)}`),
    verdict(snapshot) && commentary(snapshot, verdict(snapshot)),
    el("table", el("thead", heads), el("tbody", rows)),
    faultList(snapshot),
  ];
}
