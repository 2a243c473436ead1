// The board of a game that brings none of its own: its position, between two players or above a table of more.
import { gridsIn, mapStyles, mapView } from "/static/games/general/map.js";
import {
  commentary,
  faultList,
  faultMark,
  figure,
  forfeitReason,
  hasEnded,
  nameList,
  topLine,
  verdict,
} from "./board-parts.js";
import { el, icon } from "./dom.js";
import { emblem } from "./emblem.js";
import { extentOf, inWords, positionView } from "./position.js";

const LONG_NAME = 16;
const LONGEST_HEADLINE = 70;

export const styles = [mapStyles];

export function draw(snapshot, { mostRows = undefined } = {}) {
  const { players, recent } = snapshot;
  const title = snapshot.game[0].toUpperCase() + snapshot.game.slice(1).replace(/[-_]/g, " ");
  const top = topLine(snapshot, title, `Round ${figure(snapshot.rounds_played)}`);
  const position = positionIn(recent.at(-1), players);
  if (recent.at(-1).map_legend && gridsIn(position).length) {
    return [top, mapView(snapshot, position, mostRows), commentary(snapshot, ...story(snapshot)), faultList(snapshot)];
  }
  const card = (seat) =>
    seatCard(snapshot, seat, null, [
      el("b.score", figure(recent.at(-1).scores[seat])),
      el("p.more.last-move.muted", `Last move: ${inWords(lastMove(snapshot, seat))}`),
    ]);
  return [
    top,
    players.length === 2 ? el("div.facing", card(0), middle(snapshot) || el("div"), card(1)) : middle(snapshot),
    (players.length === 2 || verdict(snapshot)) && commentary(snapshot, ...story(snapshot)),
    players.length !== 2 && table(snapshot, mostRows),
    faultList(snapshot),
  ];
}

/**
 * One of two players who face each other, lit up on its turn and when it has won.
 * `token` is a picture of its pieces.
 */
export function seatCard(snapshot, seat, token, more) {
  const { players, status } = snapshot;
  const player = players[seat];
  const won = status === "finished" && player.rank === 1 && players[1 - seat].rank !== 1;
  const toMove = seatsToMove(snapshot).includes(seat);
  return el(
    `div.seat-card.seat-${seat}`,
    { class: toMove || won ? "active" : null },
    el("div.tokens", emblem(player.name), token),
    el("b.name", { class: player.name.length > LONG_NAME ? "long" : null }, player.name),
    el(
      "p.state",
      won ? el("span.badge.gold", icon("crown"), "Winner") : toMove && el("span.turn", "To move"),
      faultMark(player),
    ),
    more,
  );
}

const seatsToMove = (snapshot) => (hasEnded(snapshot) ? [] : (snapshot.recent.at(-1).to_move ?? []));

/** In a game of turns it may be some rounds old. */
function lastMove({ recent }, seat) {
  const frames = recent.at(-1).to_move ? recent : recent.slice(-1);
  return frames.findLast((frame) => frame.moves[seat] !== null)?.moves[seat] ?? null;
}

function positionIn(
  { round, moves, scores, to_move: toMove, private: secrets, map_legend, seats_out, ...position },
  players,
) {
  // What each player alone saw comes with the match's end.
  const named = (own, seat) => Object.entries(own).map(([key, value]) => [`${players[seat].name}'s ${key}`, value]);
  return { ...position, ...Object.fromEntries((secrets ?? []).flatMap(named)) };
}

function middle({ players, recent }) {
  const [position, before] = recent
    .slice(-2)
    .reverse()
    .map((frame) => positionIn(frame, players));
  if (!Object.keys(position).length) return null;
  const [across, down] = extentOf(position);
  return el("div.plain-position", { style: { "--across": across, "--down": down } }, positionView(position, before));
}

/**
 * The commentary's headline and detail.
 * @returns {[string, string]}
 */
function story(snapshot) {
  const { players, recent } = snapshot;
  const { moves } = recent.at(-1);
  const quitter = players.find((player) => player.forfeited);
  if (verdict(snapshot)) return [verdict(snapshot), quitter && `${quitter.name} forfeited: ${forfeitReason(quitter)}.`];
  const next = seatsToMove(snapshot).map((seat) => players[seat].name);
  const detail = next.length === 1 ? `${next[0]} is to move.` : null;
  const played = players.flatMap(({ name }, seat) =>
    moves[seat] === null ? [] : `${name} plays ${inWords(moves[seat])}`,
  );
  const [before, now] = [recent.at(-2), recent.at(-1)].map((frame) => frame?.seats_out ?? []);
  const fallen = now.filter((seat) => !before.includes(seat)).map((seat) => players[seat].name);
  if (fallen.length) return [`${nameList(fallen)} ${fallen.length === 1 ? "is" : "are"} out`, detail];
  const told = played.join(" · ");
  return [told && told.length <= LONGEST_HEADLINE ? told : standing(snapshot), detail];
}

/** For a round whose moves are too long to tell. */
function standing({ players, recent }) {
  const { round, scores } = recent.at(-1);
  if (!round) return players.length === 2 ? `${players[0].name} v ${players[1].name}` : `${players.length} players`;
  const leaders = players.filter((_, seat) => scores[seat] === Math.max(...scores));
  return leaders.length === 1 ? `${leaders[0].name} leads` : "The lead is shared";
}

function table(snapshot, mostRows) {
  const rows = snapshot.players
    .slice(0, mostRows)
    .map((player, seat) =>
      el(
        "tr",
        el("td", el("span.rank", { "data-rank": player.rank }, player.rank)),
        el("th", { scope: "row" }, el("span.player", emblem(player.name), player.name), faultMark(player)),
        el(
          "td",
          inWords(lastMove(snapshot, seat)),
          " ",
          seatsToMove(snapshot).includes(seat) && el("span.badge.gold", "To move"),
        ),
        el("td.num.display", figure(snapshot.recent.at(-1).scores[seat])),
      ),
    );
  const heads = el("tr", el("th", "Rank"), el("th", "Player"), el("th", "Last move"), el("th.num", "Score"));
  return el("table.plain-seats", el("thead", heads), el("tbody", rows));
}
