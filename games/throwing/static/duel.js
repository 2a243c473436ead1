// The board of every throwing game: two corners, a race, the throws, and the last few rounds.
import {
  commentary,
  faultedIn,
  faultList,
  faultMark,
  figure,
  forfeitReason,
  picture,
  scoreline,
  topLine,
  verdict,
} from "/static/js/board-parts.js";
import { el, icon } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";

const SEATS = [0, 1];
const MOST_PIPS = 10;
const RECENT_ROUNDS = 12;
const RECENT_ROUNDS_WITH_RULES = 6;
const LONG_NAME = 16;

export const duelStyles = new URL("duel.css", import.meta.url);
export const CLASSIC_MOVES = ["ROCK", "PAPER", "SCISSORS"];

/** A function that draws a move: the classic three from here, and any other from the game's own sprite. */
export function artFrom(sprite) {
  const classic = new URL("moves.svg", import.meta.url);
  return (move) => picture(CLASSIC_MOVES.includes(move) ? classic : sprite, move.toLowerCase());
}

/**
 * `game` says what is particular to the game at this round: its `title`, `art`, `roundName`, `progress` line, the
 * `target` score and the `goal` in words, the `centre` piece, the `headline` and `detail` for a round that was played,
 * and optionally `supplies(seat)`, `worth(frame)`, a recent round's `rule(frame)` and the words for `waiting`.
 */
export function drawDuel(snapshot, game) {
  const frame = snapshot.recent.at(-1);
  const [first, second] = snapshot.players;
  const result = verdict(snapshot);
  const said = frame.round
    ? [game.headline, game.detail]
    : [`${first.name} v ${second.name}`, game.waiting ?? "Waiting for the first throw."];
  return [
    topLine(snapshot, game.title, game.progress),
    el(
      "div.corners",
      SEATS.map((seat) => corner(snapshot, frame, seat)),
    ),
    el("div.race", lane(frame, 0, game.target), el("span.goal", icon("flag"), game.goal), lane(frame, 1, game.target)),
    el(
      "div.ring",
      SEATS.map((seat) => el(`div.side.seat-${seat}`, thrown(snapshot, frame, seat, game.art), game.supplies?.(seat))),
      el("div.centre", game.centre),
    ),
    result ? commentary(snapshot, result, ending(snapshot, frame, game)) : commentary(snapshot, said[0], said[1]),
    recentRounds(snapshot, game),
    faultList(snapshot, game.roundName),
  ];
}

function ending({ players }, frame, game) {
  const quitter = players.find((player) => player.forfeited);
  if (quitter) return `${quitter.name} forfeited: ${forfeitReason(quitter)}.`;
  return game.ending ?? `${scoreline(frame.scores)}. ${game.detail}`;
}

function corner({ players, status, ranked_by_score: byScore }, frame, seat) {
  const player = players[seat];
  const won = status === "finished" && !byScore && player.rank === 1 && players[1 - seat].rank !== 1;
  return el(
    `div.corner.seat-${seat}`,
    { class: won ? "winner" : null },
    emblem(player.name),
    el(
      "div.who",
      el("b.name", { class: player.name.length > LONG_NAME ? "long" : null }, player.name),
      won && el("span.badge.gold", icon("crown"), "Winner"),
      faultMark(player),
    ),
    el("b.score", figure(frame.scores[seat])),
  );
}

function lane(frame, seat, target) {
  const score = frame.scores[seat];
  const marks =
    target <= MOST_PIPS
      ? Array.from({ length: target }, (_, index) => el(index < score ? "i.pip.won" : "i.pip"))
      : el("i.run", { style: { width: `${Math.min(100, (100 * score) / target)}%` } });
  return el(`div.lane.seat-${seat}`, { role: "img", "aria-label": `${score} of ${target}` }, marks);
}

const outcome = (frame, seat) => (frame.winner === null ? "level" : frame.winner === seat ? "won" : "lost");
const tileOf = (frame, seat, art) => (frame.moves[seat] ? art(frame.moves[seat]) : icon("warning"));

function thrown({ players }, frame, seat, art) {
  if (!frame.round) return el("figure.throw.waiting", el("div.disc", el("b", "?")), el("figcaption", "Ready"));
  const move = frame.moves[seat];
  return el(
    `figure.throw.${outcome(frame, seat)}`,
    { "data-key": frame.round, "data-move": move },
    el("div.disc", tileOf(frame, seat, art)),
    el(
      "figcaption",
      frame.winner === seat && icon("crown"),
      move ?? "No move",
      move && faultedIn(players[seat], frame.round) && " (fault)",
    ),
  );
}

function recentRounds({ recent, players }, game) {
  const most = game.rule ? RECENT_ROUNDS_WITH_RULES : RECENT_ROUNDS;
  const played = recent.filter((frame) => frame.round).slice(-most);
  const columns = played.map((frame) => {
    const throws = SEATS.map((seat) => `${players[seat].name} ${frame.moves[seat]?.toLowerCase() ?? "no move"}`);
    const rule = game.rule?.(frame);
    const story = `${game.roundName} ${frame.round}: ${throws.join(", ")}${rule ? `: ${rule}` : ""}`;
    // The pictures stand for the two moves, so the rule's verb is enough between them.
    const verb = rule ? ` ${rule.split(" ")[1]}` : "";
    const [upper, lower] = SEATS.map((seat) =>
      el(`span.tile.seat-${seat}.${outcome(frame, seat)}`, tileOf(frame, seat, game.art)),
    );
    const mark = frame.winner === null ? "=" : `${"▲▼"[frame.winner]}${game.worth?.(frame) ?? verb}`;
    return el("li", { "data-key": frame.round, title: story, "aria-label": story }, upper, el("small", mark), lower);
  });
  const unplayed = Array.from({ length: Math.max(0, most - played.length) }, () =>
    el("li.unplayed", { "aria-hidden": "true" }, el("span.tile"), el("small"), el("span.tile")),
  );
  return el(
    game.rule ? "div.recent.optional.captioned" : "div.recent.optional",
    el(
      "div.recent-who",
      players.map((player) => emblem(player.name)),
    ),
    el("ol.plain", { "aria-label": "Recent throws" }, unplayed, columns),
  );
}
