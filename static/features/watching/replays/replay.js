// The replay of a match that has ended: a position, and all the ways to move it.
import { drawingOf } from "/static/js/board.js";
import { figure } from "/static/js/board-parts.js";
import { copy } from "/static/js/copy.js";
import { el, icon, morph } from "/static/js/dom.js";
import { coloursOf } from "/static/js/emblem.js";
import { onKeys } from "/static/js/keys.js";
import { refresh } from "/static/js/live.js";
import { chart } from "./chart.js";
import { Edit } from "./edit.js";
import { Frames } from "./frames.js";
import { roundIn } from "./look-back.js";
import { isSaved, readPart } from "./parts.js";

const MOST_LINES = 8;
const USUAL_SECONDS = 60;
const LONG_STEP = 10;
const SETTLE_MILLISECONDS = 200;
const MOMENT_ICONS = { lead: "crown", pot: "trophy", elimination: "cross", fault: "warning", forfeit: "flag" };

const faults = document.getElementById("faults");

function showFaults(query) {
  faults.dataset.src = `${location.pathname}/faults?${query}`;
  refresh(faults);
}

faults.addEventListener("click", ({ target }) => {
  if (target.dataset.faultsFrom) showFaults(`start=${target.dataset.faultsFrom}`);
});

/** Resolves to nothing for a match that has no replay. */
export async function openReplay(page, board) {
  const final = board.latest;
  if (final.rules_changed) return null;
  const [overview, drawing] = await Promise.all([readPart(final.id, "replay"), drawingOf(final.game)]);
  return overview.rounds ? new Replay(page, board, new Frames(final, overview), drawing) : null;
}

class Replay {
  constructor(page, board, frames, drawing) {
    this.board = board;
    this.frames = frames;
    this.words = page.dataset;
    this.rounds = frames.overview.rounds;
    this.moments = frames.overview.moments;
    this.deck = page.querySelector("#replay");
    this.slider = this.deck.querySelector("input");
    this.speed = this.deck.querySelector("select");
    this.toggle = this.deck.querySelector("[data-toggle]");
    this.slider.max = this.round = this.rounds;
    this.deck.hidden = false;
    board.held = true;
    this.listen();
    this.drawMoments(page.querySelector("#moments"));
    this.drawCharts(page.querySelector("#charts"), drawing);
    this.followLink();
    frames.preload();
  }

  get link() {
    return new URL(this.round === this.rounds ? location.pathname : `#round=${this.round}`, location.href).href;
  }

  listen() {
    const step = (by) => (event) => this.jump(this.round + by * (event.shiftKey ? LONG_STEP : 1));
    const shift = (by) => () =>
      (this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, this.speed.length - 1));
    const playOrPause = () => (this.playing ? this.jump(this.round) : this.play());
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.toggle.addEventListener("click", playOrPause);
    for (const button of this.deck.querySelectorAll("[data-by]"))
      button.addEventListener("click", step(Number(button.dataset.by)));
    this.deck
      .querySelector("[data-link]")
      .addEventListener("click", () => copy(new URL(`#round=${this.round}`, location.href).href));
    addEventListener("hashchange", () => this.followLink());
    addEventListener("click", (event) => {
      const link = event.target.closest?.("a[href^='#round=']");
      if (!link) return;
      // Drawing the round may give this very link another address, which the browser would then follow.
      event.preventDefault();
      if (!link.closest("#own-bot")) this.board.scrollIntoView({ block: "nearest" });
      this.followLink(link.getAttribute("href"));
    });
    onKeys({
      " ": playOrPause,
      arrowleft: step(-1),
      arrowright: step(1),
      home: () => this.jump(0),
      end: () => this.jump(this.rounds),
      "[": () => this.jump(this.moments.findLast((moment) => moment.round < this.round)?.round ?? 0),
      "]": () => this.jump(this.moments.find((moment) => moment.round > this.round)?.round ?? this.rounds),
      "-": shift(-1),
      "+": shift(1),
      "=": shift(1),
    });
  }

  followLink(hash = location.hash) {
    this.jump(roundIn(hash) ?? this.rounds);
  }

  /** Pauses at a round. */
  jump(round) {
    this.setPlaying(false);
    this.seek(round);
  }

  play() {
    if (this.round === this.rounds) this.seek(0);
    this.setPlaying(true);
    const seconds = Math.min(USUAL_SECONDS, (this.rounds + 1) / this.words.pace);
    const edit = new Edit(
      this.rounds,
      seconds,
      this.moments.map((moment) => moment.round),
    );
    let [position, time, then] = [this.round, edit.timeOf(this.round), performance.now()];
    const advance = () => {
      const now = performance.now();
      // A tab that was hidden goes on from where it was.
      const passed = Math.min(now - then, 250) / 1000;
      then = now;
      if (this.speed.value === "auto") {
        time += passed;
        position = Math.max(position, edit.roundAt(time));
      } else {
        position += passed * this.speed.value * this.words.pace;
        time = edit.timeOf(Math.floor(position));
      }
      if (position >= this.rounds) return this.jump(this.rounds);
      if (Math.floor(position) !== this.round) this.seek(Math.floor(position));
      this.nextFrame = requestAnimationFrame(advance);
    };
    advance();
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.nextFrame);
    this.playing = playing;
    morph(this.toggle, icon(playing ? "pause" : "play"), playing ? "Pause" : "Replay");
  }

  seek(round) {
    this.slider.value = this.round = clamp(round, this.rounds);
    this.charts.forEach((each) => each.pointAt(this.round));
    for (const [moment, link] of this.links) link.ariaCurrent = moment.round === this.round;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.playing || this.settle(), SETTLE_MILLISECONDS);
    this.draw();
    this.board.dispatchEvent(new CustomEvent("seek", { detail: this.round }));
  }

  /** Draws the wanted round. While its frames are on their way, all but the last seek are skipped. */
  async draw() {
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.drawn !== this.round) {
        const round = this.round;
        await this.board.show(await this.frames.snapshotAt(round));
        this.drawn = round;
      }
    } finally {
      this.drawing = false;
    }
  }

  /** What is too costly to do for each round of a scrub. */
  settle() {
    history.replaceState(null, "", this.link);
    if (!isSaved && this.frames.hasFaultIn(this.round)) showFaults(`round=${this.round}`);
  }

  drawMoments(section) {
    this.links = this.moments.map((moment) => [
      moment,
      el(
        "a",
        { href: `#round=${moment.round}` },
        icon(MOMENT_ICONS[moment.kind] ?? "swords"),
        el("span", moment.caption),
        el("small", `${this.words.roundName} ${figure(moment.round)}`),
      ),
    ]);
    section.querySelector("ol").append(...this.links.map(([, link]) => el("li", link)));
    section.hidden = !this.links.length;
    const marks = this.moments.map(({ round, kind }) =>
      el("i", { "data-kind": kind, style: { left: `${(100 * round) / this.rounds}%` } }),
    );
    this.deck.querySelector(".marks").append(...marks);
  }

  drawCharts(section, drawing) {
    const {
      final: { players },
      overview: { samples, milliseconds },
    } = this.frames;
    const corners = players.length === 2 ? ["var(--red)", "var(--blue)"] : [];
    const everyone = players.map((player, seat) => ({
      ...player,
      seat,
      colour: drawing.colours?.(samples.at(-1))[seat] ?? corners[seat] ?? coloursOf(players)[seat],
    }));
    if (!corners.length) everyone.sort((a, b) => a.rank - b.rank);
    const drawn = (title, points, key, seats) =>
      chart({
        title: seats.length > MOST_LINES ? `${title}: the top ${MOST_LINES}` : title,
        points,
        key,
        lines: seats.slice(0, MOST_LINES),
        rounds: this.rounds,
        seek: (round) => this.jump(round),
      });
    const titles = { scores: this.words.scoreName, ...drawing.charts };
    this.charts = Object.entries(titles).map(([key, title]) => drawn(title, samples, key, everyone));
    const timed = everyone.filter((player) => player.kind !== "house");
    if (milliseconds.length) this.charts.push(drawn("Response time in ms, slowest", milliseconds, "slowest", timed));
    section.append(...this.charts.map((each) => each.element));
    section.hidden = false;
  }
}

const clamp = (value, most) => Math.max(0, Math.min(value, most));
