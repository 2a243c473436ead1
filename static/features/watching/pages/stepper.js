// Plays a stepped match: one round for a click, or round after round on autoplay.
import { post } from "/static/js/api.js";
import { hasEnded } from "/static/js/board-parts.js";
import { onKeys } from "/static/js/keys.js";

const SPEEDS = [0.5, 1, 2, 4, 10];
// A step names the round that it follows, so asking again does no harm. That is done when no round comes.
const ASK_AGAIN_MILLISECONDS = 1500;
const DOUBLE_TAP_MILLISECONDS = 350;
const SERIES_MILLISECONDS = 600;
const ALL_THE_ROUNDS = 100_000;

/**
 * Calls `action` for each press, but for the second of a double click or tap. That one cannot be told from the
 * second of a quick series until a third follows, so it is counted then.
 */
function onEachPress(button, action) {
  let [touched, last, series] = [false, -Infinity, 0];
  button.addEventListener("pointerdown", ({ pointerType }) => {
    touched = pointerType === "touch";
  });
  button.addEventListener("click", ({ detail, timeStamp }) => {
    // The browser counts a mouse's clicks in `detail`, and gives a key 0. Not every phone counts taps.
    const gap = timeStamp - last;
    const follows = series > 1 ? gap < SERIES_MILLISECONDS : detail > 1 || (touched && gap < DOUBLE_TAP_MILLISECONDS);
    [last, series] = [timeStamp, detail && follows ? series + 1 : 1];
    if (series === 3) action();
    if (series !== 2) action();
  });
}

export class Stepper {
  /** `matchId` resolves to the match to play, which it may first have to start. */
  constructor(root, matchId) {
    this.matchId = matchId;
    this.button = root.querySelector("[data-step]");
    this.toggle = root.querySelector("[data-autoplay]");
    this.speed = root.querySelector("[data-speed]");
    onEachPress(this.button, () => this.press());
    this.toggle.addEventListener("click", () => this.autoplay(!this.running));
    this.speed.addEventListener("input", () => this.showSpeed());
    onKeys({ p: () => this.button.click(), a: () => this.toggle.click() });
    this.showSpeed();
    this.startAfresh();
  }

  startAfresh() {
    this.wanted = 0;
    this.autoplay(false);
    this.hear({ status: "ready", rounds_played: 0 });
  }

  hear(snapshot) {
    this.round = snapshot.rounds_played;
    this.button.disabled = this.toggle.disabled = hasEnded(snapshot);
    if (hasEnded(snapshot)) this.halt();
    this.schedule();
  }

  /** A press that comes while a round is being played is kept for afterwards. */
  press() {
    this.wanted = Math.max(this.wanted, this.round) + 1;
    this.schedule();
  }

  playToTheEnd() {
    this.wanted = Infinity;
    this.schedule();
  }

  async step() {
    const after = this.round;
    this.asked = { after, at: performance.now() };
    this.schedule();
    try {
      await post(`/api/matches/${await this.matchId()}/step`, {
        after,
        ...(this.wanted === Infinity && { rounds: ALL_THE_ROUNDS }),
      });
    } catch (refusal) {
      this.halt();
      throw refusal;
    }
  }

  halt() {
    this.wanted = 0;
    this.autoplay(false);
  }

  autoplay(on) {
    this.running = on;
    this.asked = null;
    this.toggle.setAttribute("aria-pressed", on);
    this.schedule();
  }

  schedule() {
    clearTimeout(this.timer);
    const owed = this.wanted > this.round;
    if (!owed && !this.running) return;
    const interval = owed
      ? this.wanted === Infinity
        ? ASK_AGAIN_MILLISECONDS / 3
        : 0
      : 1000 / SPEEDS[this.speed.value];
    const wait = this.asked?.after === this.round ? Math.max(interval, ASK_AGAIN_MILLISECONDS) : interval;
    this.timer = setTimeout(() => this.step(), this.asked ? this.asked.at + wait - performance.now() : 0);
  }

  showSpeed() {
    const words = `${SPEEDS[this.speed.value]} a second`;
    this.speed.closest("label").querySelector("[data-speed-words]").textContent = words;
    this.speed.setAttribute("aria-valuetext", words);
    this.schedule();
  }
}
