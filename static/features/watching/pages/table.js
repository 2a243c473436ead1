// The visitor's own table. Until the first Play it only shows who would sit there; Play makes it a match.
import { get, post } from "/static/js/api.js";
import { hasEnded, nameList } from "/static/js/board-parts.js";
import { el, morph } from "/static/js/dom.js";
import { coloursOf, emblem } from "/static/js/emblem.js";
import { Stepper } from "./stepper.js";

const BOTS_PER_CLICK = 4;
const FEWEST_SEATS = 2;
const ALIKE_ROUNDS = 3;
const WINS_IN_A_ROW = 6;

/** Whether the last rounds all went the same way, or all to one player. */
function isRepeating({ recent, status }) {
  const played = recent.slice(1).map(({ scores, winner }, index) => ({
    winner,
    change: String(scores.map((score, seat) => score - recent[index].scores[seat])),
  }));
  const agree = (rounds, key) =>
    played.length >= rounds && played.slice(-rounds).every((it) => it[key] === played.at(-1)[key]);
  const oneSided = Number.isInteger(played.at(-1)?.winner) && agree(WINS_IN_A_ROW, "winner");
  return !hasEnded({ status }) && (oneSided || agree(ALIKE_ROUNDS, "change"));
}

export class Table {
  constructor(root) {
    this.root = root;
    this.game = root.dataset.game;
    this.board = root.querySelector("match-board");
    this.stepper = new Stepper(root, () => (this.match ??= this.start()));
    this.part("reset").addEventListener("click", () => Promise.all([this.mayEnd() && this.clear(), post("/api/scan")]));
    for (const button of [this.part("more"), this.part("company")])
      button.addEventListener("click", () => this.reseat(this.extra + BOTS_PER_CLICK));
    this.part("finish").addEventListener("click", () => this.stepper.playToTheEnd());
    this.part("seats").addEventListener("change", ({ target }) => {
      if (this.mayEnd()) this.setSeated(target.value, target.checked);
      else target.checked = !target.checked;
    });
    this.part("fewer").addEventListener("click", () => this.reseat(0));
    this.board.addEventListener("click", ({ target }) => target.closest("[data-rematch]") && this.rematch());
    this.board.addEventListener("snapshot", ({ detail }) => {
      this.stepper.hear(detail);
      this.showLatecomers();
      this.showOffer();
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

  /** The seats that this visitor has unticked. */
  get without() {
    return JSON.parse(this.recall("without")) ?? [];
  }

  /** Asks who would be seated now. */
  async lookAround() {
    const query = new URLSearchParams([
      ["game", this.game],
      ["extra", this.extra],
      ...this.without.map((key) => ["without", key]),
    ]);
    const asked = get(`/api/table?${query}`);
    this.seating = asked;
    const seating = await asked;
    if (asked !== this.seating) return;
    this.present = seating.snapshot.players;
    this.part("more").disabled = seating.full;
    this.part("fewer").hidden = !this.extra;
    this.alone = !this.extra && seating.seats.every(({ key }) => key.startsWith("house:"));
    if (!this.match) this.board.show(seating.snapshot);
    this.showSeats(seating);
    this.showLatecomers();
    this.showOffer();
  }

  showSeats({ seats, players }) {
    const box = ({ key, seated }) =>
      el("input", { type: "checkbox", value: key, disabled: seated && players.length <= FEWEST_SEATS });
    const colours = coloursOf(seats.filter(({ seated }) => seated));
    const shield = ({ name, seated }) => emblem(name, seated ? colours.shift() : "#bbb");
    morph(
      this.part("seats"),
      seats.map((seat) => el("label.check", { "data-key": seat.key }, box(seat), shield(seat), el("span", seat.name))),
    );
    this.part("seats")
      .querySelectorAll("input")
      .forEach((input, index) => (input.checked = seats[index].seated));
  }

  showOffer() {
    const snapshot = this.match && this.board.latest;
    const repeating = Boolean(snapshot) && isRepeating(snapshot) && this.stepper.wanted !== Infinity;
    this.part("offer").hidden = !repeating && !this.alone;
    this.part("offer").firstElementChild.textContent = repeating
      ? "The same thing happens in every round now."
      : "Nobody else is here, and these two are predictable.";
    this.part("company").hidden = !this.alone;
    this.part("finish").hidden = !repeating;
  }

  setSeated(key, seated) {
    const others = this.without.filter((each) => each !== key);
    this.remember("without", JSON.stringify(seated ? others : [...others, key]));
    return this.clear();
  }

  async start() {
    try {
      const { players, snapshot } = await this.seating;
      const { id } = await post("/api/matches", {
        game: this.game,
        players,
        settings: snapshot.settings,
        stepped: true,
      });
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

  /** A new war that plays by itself. */
  async rematch() {
    await this.clear();
    this.stepper.autoplay(true);
    this.stepper.toggle.focus({ preventScroll: true });
  }

  /** Asks before a match that has begun is made void. */
  mayEnd() {
    const snapshot = this.match && this.board.latest;
    return (
      !snapshot?.rounds_played || hasEnded(snapshot) || confirm("End this match with no result, and start afresh?")
    );
  }

  reseat(extra) {
    if (!this.mayEnd()) return undefined;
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
    const names = nameList(late.map((player) => player.name));
    notice.textContent = `${names} arrived after the start. Reset seats everyone.`;
  }
}
