// What a person's seat says of the match, in words for people.
import { figure, hasEnded, nameList } from "/static/js/board-parts.js";

const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (number) => number + ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];

export function outcome({ status, note, players, ranked_by_score: byScore }, seat) {
  const { rank, score, forfeited } = players[seat];
  if (status === "void") return `No result. ${note}`;
  if (forfeited) return "You forfeited.";
  if (byScore) return `You scored ${figure(score)}.`;
  if (rank === 1) return players.filter((player) => player.rank === 1).length > 1 ? "It is a draw." : "You won!";
  return players.length === 2 ? "You lost." : `You came ${ordinal(rank)} of ${players.length}.`;
}

/** The seats that the match is waiting for, apart from this one. */
export function awaited({ waiting_for: slow, recent, players }, seat) {
  if (players.length === 2) return [1 - seat];
  return (slow.length ? slow : (recent.at(-1).to_move ?? [])).filter((other) => other !== seat);
}

export function absence(people) {
  const names = nameList(people.map(({ name }) => name));
  return `${names} ${people.length > 1 ? "are" : "is"} away from the table. Every page offers them the way back.`;
}

/** Why this seat is out or has lost. `frame` is the last round that it played, if that is known. */
export function downfall(snapshot, seat, frame, { roundName, label }) {
  const { players, status } = snapshot;
  const me = players[seat];
  if (me.forfeited)
    return me.last_fault?.phase === "start"
      ? "You did not take your seat in time."
      : "You ran out of time three moves in a row.";
  if (status === "void" || (hasEnded(snapshot) ? me.rank === 1 : !me.out)) return "";
  if (snapshot.ranked_by_score) return "";
  const winners = players.filter((player) => player.rank === 1);
  const score = players.length === 2 ? `, ${figure(winners[0].score)} to ${figure(me.score)}` : "";
  const result = hasEnded(snapshot) ? `${nameList(winners.map(({ name }) => name))} won${score}. ` : "";
  const { moves = [], winner, round } = frame ?? {};
  if (!Number.isInteger(winner) || winner === seat || (moves[winner] ?? null) === null) return result;
  const yours = moves[seat] === null ? "" : ` against your ${label(moves[seat])}`;
  const played = `${players[winner].name} played ${label(moves[winner])}`;
  return `${result}In ${roundName.toLowerCase()} ${figure(round)}, ${played}${yours}.`;
}
