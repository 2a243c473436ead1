// <match-board match="7"> follows a match and draws it. Without `match`, it draws what `show` is given.
// With seat="0", that player is marked as the viewer's own.
// With actions="ID", that <template> goes in the banner that ends the match.
//
// The drawing is the game's own, in /static/games/SLUG/board.js, which exports:
//   draw(snapshot, {mostRows})  the board's elements, built afresh; only what differs reaches the page
//   styles          optional: its stylesheets' URLs
//   art(move)       optional: a picture of a move
//   label(move)     optional: a move in words, for its button
//   slots           optional: the moves that always have a button, legal or not
//   range(question) optional: what a person may choose, where a move is a number
//   spent(frame, seat) optional: the moves that a person has run out of
//   poster()        optional: pictures that stand for the game
//   charts          optional: {key: title} for each per-seat list in a frame that a replay should chart
// A click on an element with data-offers="MOVE AS JSON" makes that move for a person whose turn it is.
import { confetti } from "./confetti.js";
import { el, loadStyles, morph } from "./dom.js";
import * as plainBoard from "./plain-board.js";
import { follow } from "./socket.js";

// Rounds that come faster than this are not animated: nobody could follow it.
const HURRIED_MILLISECONDS = 200;
const CONFETTI = 70;
const GLIDE = { duration: 350, easing: "ease-in-out" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const drawings = new Map();

export function drawingOf(game) {
  if (!drawings.has(game)) drawings.set(game, load(game));
  return drawings.get(game);
}

async function load(game) {
  const frameStyles = loadStyles("/static/css/board.css");
  const drawing = await import(`/static/games/${game}/board.js`).catch((error) => {
    console.info(`Drawing ${game} on the plain board.`, error);
    return plainBoard;
  });
  await Promise.all([frameStyles, ...(drawing.styles ?? []).map(loadStyles)]);
  return drawing;
}

/** A picture of a move, or its name where the game has no picture. */
export async function moveArt(game, move) {
  return (await drawingOf(game)).art?.(move) ?? el("span.display", String(move));
}

export class MatchBoard extends HTMLElement {
  static observedAttributes = ["match"];
  drawsItself = true;
  /** While set, the match's snapshots are announced but not drawn, so that a replay can use the board. */
  held = false;
  /** Set where a table of all the players would not fit. */
  mostRows = undefined;
  /** @type {HTMLElement} */
  surface;
  /** @type {Snapshot} */
  latest;

  connectedCallback() {
    this.surface ??= this.appendChild(el("div.board"));
    this.listen();
  }

  disconnectedCallback() {
    this.listen();
  }

  attributeChangedCallback() {
    if (this.surface) this.listen();
  }

  listen() {
    this.stop?.();
    cancelAnimationFrame(this.nextDraw);
    this.latest = null;
    const match = this.isConnected && this.getAttribute("match");
    this.stop = match
      ? follow(
          `/ws/matches/${match}`,
          (snapshot) => this.hear(snapshot),
          () => this.conceal(),
        )
      : null;
  }

  conceal() {
    const note = "This match is hidden for now. It comes back here when the organiser reveals it.";
    if (this.latest) this.show({ ...this.latest, status: "paused", stepped: false, note });
  }

  /** @param {Snapshot} snapshot */
  hear(snapshot) {
    this.latest = snapshot;
    if (this.hasAttribute("seat")) snapshot.players[this.getAttribute("seat")].you = true;
    // Snapshots can come faster than a phone draws them, so only the latest at each of its frames is drawn.
    cancelAnimationFrame(this.nextDraw);
    if (!this.held) this.nextDraw = requestAnimationFrame(() => this.held || this.show(snapshot));
    this.dispatchEvent(new CustomEvent("snapshot", { detail: snapshot, bubbles: true }));
  }

  /** @param {Snapshot} snapshot */
  async show(snapshot) {
    cancelAnimationFrame(this.nextDraw);
    this.wanted = snapshot;
    const own = await drawingOf(snapshot.game);
    const drawing = snapshot.rules_changed ? plainBoard : own;
    if (this.wanted !== snapshot) return;
    if (this.dataset.round !== String(snapshot.rounds_played)) {
      const rounds = Math.max(snapshot.rounds_played - Number(this.dataset.round), 1);
      this.hurried = performance.now() - this.drawnAt < HURRIED_MILLISECONDS * rounds;
      this.drawnAt = performance.now();
    }
    this.celebrate(snapshot);
    Object.assign(this.dataset, { game: snapshot.game, status: snapshot.status, round: snapshot.rounds_played });
    this.surface.classList.toggle("hurried", this.hurried);
    const gliders = this.hurried || calm.matches ? [] : [...this.querySelectorAll("[data-glide]")];
    const tops = gliders.map((glider) => glider.offsetTop);
    const fresh = el("div", drawing.draw(snapshot, { mostRows: this.mostRows }));
    const actions = /** @type {HTMLTemplateElement} */ (document.getElementById(this.getAttribute("actions")));
    if (actions) fresh.querySelector(".commentary.final")?.append(actions.content.cloneNode(true));
    morph(this.surface, [...fresh.childNodes]);
    // All are measured before any moves, or each would cost a layout.
    const moves = gliders.map((glider, index) => glider.isConnected && tops[index] - glider.offsetTop);
    gliders.forEach((glider, index) => {
      if (moves[index]) glider.animate({ translate: [`0 ${moves[index]}px`, "0 0"] }, GLIDE);
    });
  }

  /** Only a win that happens while the board is watched, and not one that a page opens on or that beats the viewer. */
  celebrate(/** @type {Snapshot} */ { status, players, ranked_by_score: byScore }) {
    const isWon = status === "finished" && !byScore && players.filter((player) => player.rank === 1).length === 1;
    if (!isWon || players.some((player) => player.you && player.rank !== 1)) this.querySelector(".confetti")?.remove();
    else if (this.dataset.status && this.dataset.status !== "finished") this.append(confetti(CONFETTI));
  }
}
customElements.define("match-board", MatchBoard);

customElements.define(
  "game-poster",
  class extends HTMLElement {
    drawsItself = true;

    async connectedCallback() {
      this.replaceChildren(...((await drawingOf(this.getAttribute("game"))).poster?.() ?? []));
    }
  },
);
