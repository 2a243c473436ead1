// Beside the board, for a bot's owner: what it printed in this round, what it was asked, and what its code says today.
import { get, post, Refusal } from "/static/js/api.js";
import { figure, hasEnded } from "/static/js/board-parts.js";
import { el, morph } from "/static/js/dom.js";
import { isSaved, readPart } from "./parts.js";

const SETTLE_MILLISECONDS = 150;
const READ_AGAIN_MILLISECONDS = 1500;
const WIDEST_LINE = 44;

/** JSON with a line for each part that is too long to share one, so that the rows of a grid stay under each other. */
function laidOut(value, indent = "") {
  const flat = JSON.stringify(value);
  if (value === null || typeof value !== "object" || indent.length + flat.length <= WIDEST_LINE) return flat;
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  if (isList && value.every((part) => typeof part === "number")) return flat;
  const lines = Object.entries(value).map(
    ([key, part]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${laidOut(part, inner)}`,
  );
  return `${isList ? "[" : "{"}\n${lines.join(",\n")}\n${indent}${isList ? "]" : "}"}`;
}

const moveInWords = (move) => (move === null ? "no move" : el("code", JSON.stringify(move)));

export class OwnBot {
  printed = [];
  round = 0;
  shownSeat = -1;

  constructor(page, board) {
    this.match = page.dataset.match;
    this.roundName = page.dataset.roundName;
    this.board = board;
    this.panel = document.getElementById("own-bot");
    this.part("seat").addEventListener("change", () => this.goTo(this.round));
    this.part("ask")?.addEventListener("click", () => this.ask());
    board.addEventListener("seek", ({ detail }) => this.goTo(detail));
  }

  part(name) {
    return this.panel.querySelector(`[data-${name}]`);
  }

  get seat() {
    return Number(this.panel.querySelector("select").value);
  }

  turnPath(round) {
    return `/api/matches/${this.match}/seats/${this.seat}/turns/${round}`;
  }

  /** Rounds are stored about once a second while a match runs, and at once when it pauses or ends. */
  hear(snapshot) {
    if (!this.board.held) this.round = snapshot.rounds_played;
    if (snapshot.status === "paused" || hasEnded(snapshot)) this.read();
    else this.reading ??= setTimeout(() => this.read(), READ_AGAIN_MILLISECONDS);
  }

  async read() {
    clearTimeout(this.reading);
    this.reading = null;
    this.printed = await readPart(this.match, "printed");
    if (isSaved) this.panel.hidden = !this.printed.length;
    this.goTo(this.round);
  }

  goTo(round) {
    if (round !== this.round || this.seat !== this.shownSeat) this.part("answer")?.replaceChildren();
    [this.round, this.shownSeat] = [round, this.seat];
    this.drawPrinted();
    clearTimeout(this.settling);
    if (!isSaved) this.settling = setTimeout(() => this.drawTurn(), SETTLE_MILLISECONDS);
  }

  named(round) {
    return round ? `${this.roundName} ${figure(round)}` : "the start";
  }

  drawPrinted() {
    const own = this.printed.filter((each) => each.seat === this.seat);
    const now = own.filter((each) => each.round === this.round);
    const link = (words, each) =>
      each && el("a", { href: `#round=${each.round}`, "data-repeats": true }, words(this.named(each.round)));
    const nothing = own.length
      ? "Nothing this time."
      : "It printed nothing. What a bot prints or raises during a move shows here.";
    morph(
      this.part("printed"),
      el("h3", own.length ? `Printed at ${this.named(this.round)}` : "Printed"),
      now.length
        ? el("pre.wrap", { tabindex: 0 }, now.map((each) => each.text.replace(/\n$/, "")).join("\n"))
        : el("p.muted.small", nothing),
      own.length > 0 &&
        el(
          "p.row.spread.small",
          el(
            "span",
            link(
              (name) => `← ${name}`,
              own.findLast((each) => each.round < this.round),
            ),
          ),
          el(
            "span",
            link(
              (name) => `${name} →`,
              own.find((each) => each.round > this.round),
            ),
          ),
        ),
    );
  }

  async drawTurn() {
    const path = this.turnPath(this.round);
    const turn = await get(path).catch((refusal) => {
      if (refusal.status !== 404) throw refusal;
    });
    if (path !== this.turnPath(this.round)) return;
    this.part("turn").hidden = !turn;
    if (!turn) return;
    this.turn = turn;
    morph(this.part("played"), `At ${this.named(turn.round)} it returned `, moveInWords(turn.move), ".");
    this.part("question").textContent =
      turn.question === null ? "Only for its move, with no question." : laidOut(turn.question);
    this.part("briefing").textContent = laidOut(turn.briefing);
    this.part("report").textContent = laidOut(turn.last_report);
    this.part("report").closest("details").hidden = turn.last_report === null;
  }

  async ask() {
    const [button, turn, path] = [this.panel.querySelector("button"), this.turn, this.turnPath(this.round)];
    const show = (...parts) => path === this.turnPath(this.round) && morph(this.part("answer"), parts);
    button.disabled = true;
    show(el("p.muted", "Asking…"));
    try {
      const { move, problem, printed } = await post(`${this.turnPath(turn.round)}/ask`);
      const same = JSON.stringify(move) === JSON.stringify(turn.move);
      show(
        problem
          ? el("p.notice.error", problem)
          : el("p", "Today it returns ", moveInWords(move), same ? ", as it did then." : " instead."),
        printed ? el("pre.wrap", { tabindex: 0 }, printed) : null,
      );
      // A kit may print for the earlier rounds too, as it catches up.
      this.part("answer").querySelector("pre")?.scrollTo(0, 1e6);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      show(el("p.notice.warning", error.message));
    } finally {
      button.disabled = false;
    }
  }
}
