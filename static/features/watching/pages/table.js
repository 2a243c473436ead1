// The visitor's own table. Until the first Play it only shows who would sit there; Play makes it a match.
import { get, post } from "/static/js/api.js";
import { hasEnded, nameList } from "/static/js/board-parts.js";
import { Stepper } from "./stepper.js";

const BOTS_PER_CLICK = 4;

export class Table {
  constructor(root) {
    this.root = root;
    this.game = root.dataset.game;
    this.board = root.querySelector("match-board");
    this.stepper = new Stepper(root, () => (this.match ??= this.start()));
    this.part("reset").addEventListener("click", () => Promise.all([this.clear(), post("/api/scan")]));
    this.part("more").addEventListener("click", () => this.reseat(this.extra + BOTS_PER_CLICK));
    this.part("fewer").addEventListener("click", () => this.reseat(0));
    this.board.addEventListener("snapshot", ({ detail }) => {
      this.stepper.hear(detail);
      this.showLatecomers();
    });
    const { match } = root.dataset;
    if (match && match !== this.recall("cleared")) this.watch(match);
    this.lookAround();
    document.getElementById("roster").addEventListener("live:updated", () => this.lookAround());
  }

  part(name) {
    return this.root.querySelector(`[data-${name}]`);
  }

  recall(what) {
    return localStorage.getItem(`table/${this.game}/${what}`);
  }

  remember(what, value) {
    localStorage.setItem(`table/${this.game}/${what}`, value);
  }

  get extra() {
    return Number(this.recall("extra"));
  }

  /** Asks who would be seated now. */
  async lookAround() {
    const asked = (this.seating = get(`/api/table?${new URLSearchParams({ game: this.game, extra: this.extra })}`));
    const seating = await asked;
    if (asked !== this.seating) return;
    this.present = seating.snapshot.players;
    this.part("more").disabled = seating.full;
    this.part("fewer").hidden = !this.extra;
    if (!this.match) this.board.show(seating.snapshot);
    this.showLatecomers();
  }

  async start() {
    try {
      const { players, snapshot } = await this.seating;
      const { id } = await post("/api/matches", { game: this.game, players, settings: snapshot.settings, stepped: true });
      this.watch(id);
      return id;
    } catch (refusal) {
      this.match = null;
      this.lookAround();
      throw refusal;
    }
  }

  watch(id) {
    this.match = id;
    this.board.setAttribute("match", id);
    Object.assign(this.part("link"), { href: `/matches/${id}`, hidden: false });
  }

  reseat(extra) {
    this.remember("extra", extra);
    return this.clear();
  }

  async clear() {
    const id = await this.match;
    const open = id && !(this.board.latest && hasEnded(this.board.latest));
    if (id) this.remember("cleared", id);
    this.match = null;
    this.board.removeAttribute("match");
    this.part("link").hidden = true;
    this.stepper.startAfresh();
    await Promise.all([this.lookAround(), open && post(`/api/matches/${id}/stop`)]);
  }

  showLatecomers() {
    const seated = this.board.latest?.players.map((player) => player.bot);
    const late = (this.present ?? []).filter(({ bot, kind }) => seated && kind !== "house" && !seated.includes(bot));
    const notice = this.part("latecomers");
    notice.hidden = !late.length;
    notice.textContent = `${nameList(late.map((player) => player.name))} arrived after the start. Reset seats everyone.`;
  }
}
