// While a match is live, a link to one of its rounds shows that round until the viewer goes back or the match ends.
import { figure } from "/static/js/board-parts.js";
import { Frames } from "./frames.js";
import { readPart } from "./parts.js";

export const roundIn = (hash) => (/^#round=\d+$/.test(hash) ? Number(hash.slice("#round=".length)) : null);

export class LookBack {
  listening = new AbortController();

  constructor(page, board) {
    this.board = board;
    this.roundName = page.dataset.roundName;
    this.notice = page.querySelector("#looking-back");
    const { signal } = this.listening;
    this.notice.querySelector("button").addEventListener("click", () => this.goLive());
    page.addEventListener("click", (event) => this.follow(event), { signal });
    const linked = roundIn(location.hash);
    if (linked !== null) board.addEventListener("snapshot", () => this.show(linked), { once: true, signal });
  }

  follow(event) {
    const link = event.target.closest("a[href^='#round=']");
    if (!link) return;
    event.preventDefault();
    this.show(roundIn(link.hash));
  }

  async show(wanted) {
    const latest = this.board.latest;
    const overview = await readPart(latest.id, "replay");
    const round = Math.min(wanted, overview.rounds);
    const snapshot = await new Frames(latest, overview).snapshotAt(round);
    if (this.listening.signal.aborted) return;
    this.board.held = true;
    this.board.show(snapshot);
    this.board.dispatchEvent(new CustomEvent("seek", { detail: round }));
    const words = `This is ${this.roundName} ${figure(round)}. The match goes on meanwhile.`;
    this.notice.firstElementChild.textContent = words;
    this.notice.hidden = false;
    this.notice.scrollIntoView({ block: "center" });
  }

  goLive() {
    this.notice.hidden = true;
    this.board.held = false;
    this.board.show(this.board.latest);
    this.board.dispatchEvent(new CustomEvent("seek", { detail: this.board.latest.rounds_played }));
    // Otherwise the replay would open at that round, in place of the result.
    history.replaceState(null, "", location.pathname);
  }

  close() {
    this.listening.abort();
    if (!this.notice.hidden) this.goLive();
  }
}
