import { commentary, count, faultList, faultMark, figure, nameList, topLine, verdict } from "/static/js/board-parts.js";
import { el, icon } from "/static/js/dom.js";
import { coloursOf, emblem } from "/static/js/emblem.js";
import { field, soldier } from "./field.js";

// A larger war keeps full rows for its leaders and gives each of the others a small card.
const MOST_ROWS = 14;
const ROWS_IN_A_CROWD = 6;
const LONG_NAME = 11;
const LONGEST_LIST = 48;

export const styles = [new URL("board.css", import.meta.url)];
export const poster = () => ["#ff6b57", "#f5c030", "#4aa8ff"].map(soldier);
export const range = ({ soldiers }) => ({ label: "Soldiers to send", least: 1, most: soldiers });

/** @param {Snapshot} snapshot */
export function draw(snapshot, { mostRows = undefined } = {}) {
  const frame = snapshot.recent.at(-1);
  const armies = armiesOf(snapshot, frame);
  const rows = mostRows ?? (armies.length > MOST_ROWS ? ROWS_IN_A_CROWD : armies.length);
  const living = armies.filter((army) => army.soldiers).length;
  const progress = frame.round
    ? `Battle ${figure(frame.round)} · ${living} of ${armies.length} standing`
    : `${armies.length} armies`;
  const [headline, detail] = story(snapshot, frame, armies);
  const result = verdict(snapshot, "the war");
  // The verdict has just named the war's winner.
  const ending = armies[0].won && armies[1].rank > 1 ? detail : `${headline}. ${detail}`;
  const longest = Math.max(...armies.map(({ name }) => name.length));
  const looks = [armies.length <= 5 && ".few", longest > LONG_NAME && ".long-names"].filter(Boolean).join("");
  return [
    topLine(snapshot, "Attrition", progress),
    field(snapshot, frame),
    result ? commentary(snapshot, result, frame.round ? ending : "") : commentary(snapshot, headline, detail),
    el(
      `table.armies${looks}`,
      { style: { "--longest": longest } },
      heads(),
      el("tbody", armies.slice(0, rows).map(row)),
    ),
    armies.length > rows &&
      (mostRows
        ? el("p.more-armies", `and ${armies.length - rows} more`)
        : el("ol.crowd.plain", armies.slice(rows).map(card))),
    faultList(snapshot, "battle"),
  ];
}

/** Best first. */
function armiesOf({ players, recent, status }, frame) {
  const before = recent.at(-2)?.scores ?? frame.scores;
  const longest = Math.max(1, ...frame.scores, ...before);
  const colours = coloursOf(players);
  const armies = players.map((player, seat) => ({
    ...player,
    seat,
    colour: colours[seat],
    rank: status === "finished" ? player.rank : frame.ranks[seat],
    medal: frame.round > 0,
    soldiers: frame.scores[seat],
    change: frame.scores[seat] - before[seat],
    wager: frame.moves[seat],
    survived: frame.survived[seat],
    won: frame.winner === seat,
    style: { "--colour": colours[seat], "--now": frame.scores[seat] / longest, "--before": before[seat] / longest },
  }));
  return armies.sort((a, b) => a.rank - b.rank || a.seat - b.seat);
}

/** Their number, where the names would take lines of their own. */
const named = (names) =>
  names.length > 1 && nameList(names).length > LONGEST_LIST ? `${names.length} armies` : nameList(names);

function story({ settings }, frame, armies) {
  if (!frame.round)
    return [
      "The armies are ready",
      `Each has ${count(settings.soldiers, "soldier")}. The largest wager wins the battle.`,
    ];
  const fallen = armies.filter((army) => army.change && !army.soldiers).map((army) => army.name);
  const obituary = fallen.length ? ` ${named(fallen)} fell.` : "";
  const winner = armies.find((army) => army.won);
  if (winner) {
    const kept = count(frame.survivors, "survivor");
    const spoils = `It sent ${figure(winner.wager)}, kept ${kept} and claimed ${count(frame.claimed, "soldier")}.`;
    return [`${winner.name} wins battle ${figure(frame.round)}`, spoils + obituary];
  }
  const largest = Math.max(...frame.moves);
  const tied = armies.filter((army) => army.wager === largest).map((army) => army.name);
  return [
    `Nobody wins battle ${figure(frame.round)}`,
    `${named(tied)} tied on ${figure(largest)}, so all who were sent died.${obituary}`,
  ];
}

function heads() {
  const titles = [
    el("th", "Rank"),
    el("th", "Player"),
    el("th.num", "Last wager"),
    el("th.num", "Soldiers"),
    el("th.num", "Battles survived"),
  ];
  return el("thead", el("tr", titles));
}

const rank = (army) => el("span.rank", { "data-rank": army.medal && army.rank }, army.rank);
const bar = () => el("span.army-bar", el("i.lost"), el("i.alive"));
const wager = (army) => (army.wager === null ? "–" : figure(army.wager));

function row(army) {
  const change = army.change ? `${army.change > 0 ? "+" : "−"}${figure(Math.abs(army.change))}` : "";
  const name = el(
    "span.army-name",
    el("b", army.name),
    faultMark(army),
    !army.soldiers && !army.forfeited && el("small", "(fallen)"),
  );
  return el(
    army.soldiers ? "tr" : "tr.fallen",
    { "data-key": army.seat, "data-glide": true, style: army.style },
    el("td", rank(army)),
    el("th", { scope: "row" }, el("span.army", emblem(army.name, army.colour), name, bar())),
    el("td.num", el(army.won ? "span.wager.won" : "span.wager", army.won && icon("crown"), wager(army))),
    el(
      "td.num",
      el("b.soldiers", figure(army.soldiers)),
      el(army.change > 0 ? "small.change.gain" : "small.change", change),
    ),
    el("td.num.survived", figure(army.survived)),
  );
}

function card(army) {
  return el(
    army.soldiers ? "li" : "li.fallen",
    { "data-key": army.seat, style: army.style },
    rank(army),
    emblem(army.name, army.colour),
    el("span.army-name", el("b", army.name), faultMark(army)),
    el("b.soldiers", figure(army.soldiers)),
    el("small", army.won && icon("crown"), `wager ${wager(army)} · survived ${figure(army.survived)}`),
    bar(),
  );
}
