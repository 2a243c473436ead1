// Plays a stepped match: one round for a click, or round after round on autoplay.
import { post } from "/static/js/api.js";
import { hasEnded } from "/static/js/board-parts.js";
import { onKeys } from "/static/js/keys.js";

const SPEEDS = [0.5, 1, 2, 4, 10];
// A step names the round that it follows, so asking again does no harm. Autoplay does so when none comes.
const ASK_AGAIN_MILLISECONDS = 1500;
const DOUBLE_TAP_MILLISECONDS = 350;

/** Leaves out the second half of a double click or a double tap. */
function onSinglePress(button, action) {
  // The browser counts a mouse's clicks in `detail`, and gives a key 0. Not every phone counts taps.
  button.addEventListener("click", ({ detail }) => {
    if (detail === 0 || detail % 2 === 1) action();
  });
  let lastTap = -Infinity;
  button.addEventListener("touchend", (event) => {
    if (event.timeStamp - lastTap < DOUBLE_TAP_MILLISECONDS) event.preventDefault();
    else lastTap = event.timeStamp;
  });
}

export class Stepper {
  /** `matchId` resolves to the match to play, which it may first have to start. */
  constructor(root, matchId) {
    this.matchId = matchId;
    [this.button, this.toggle, this.speed] = ["step", "autoplay", "speed"].map((name) => root.querySelector(`[data-${name}]`));
    onSinglePress(this.button, () => this.step());
    this.toggle.addEventListener("click", () => this.autoplay(!this.running));
    this.speed.addEventListener("input", () => this.showSpeed());
    onKeys({ p: () => this.button.click(), a: () => this.toggle.click() });
    this.showSpeed();
    this.startAfresh();
  }

  startAfresh() {
    this.autoplay(false);
    this.hear({ status: "ready", rounds_played: 0 });
  }

  hear(snapshot) {
    this.round = snapshot.rounds_played;
    this.button.disabled = this.toggle.disabled = hasEnded(snapshot);
    if (hasEnded(snapshot)) this.autoplay(false);
    this.schedule();
  }

  async step() {
    const after = this.round;
    this.asked = { after, at: performance.now() };
    this.schedule();
    try {
      await post(`/api/matches/${await this.matchId()}/step`, { after });
    } catch (refusal) {
      this.autoplay(false);
      throw refusal;
    }
  }

  autoplay(on) {
    this.running = on;
    this.asked = null;
    this.toggle.setAttribute("aria-pressed", on);
    this.schedule();
  }

  schedule() {
    clearTimeout(this.timer);
    if (!this.running) return;
    const interval = 1000 / SPEEDS[this.speed.value];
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
