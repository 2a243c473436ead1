// Draws the scene that the server says is on, and keeps its clock between two frames.
//
// A slide is a function of the stage that returns {draw(frame), tick(time, frame), close()}, all optional. `draw` is
// called when the content or the stage's size changes. `tick` may return the {line, badge, detail} to show around it.
import { el, morph } from "/static/js/dom.js";
import { refresh } from "/static/js/live.js";
import { follow } from "/static/js/socket.js";
import { bracket } from "./bracket.js";
import { frozen, podium, versus } from "./ceremony.js";
import { join, signUp } from "./invitation.js";
import { match } from "./match.js";
import "./screen.js";
import { race, standings } from "./standings.js";

const SLIDES = { join, "sign-up": signUp, bracket, versus, match, race, standings, podium, frozen };
const TICK_MILLISECONDS = 80;
const SECONDS_A_LINE = 5;
const TOLERATED_DRIFT = 0.6;

const wall = document.getElementById("wall");
const codes = document.getElementById("codes");
const [stage, title, heading, status, commentary] = ["stage", "title", "heading", "status", "commentary"].map((name) =>
  wall.querySelector(`[data-${name}]`),
);

let frame;
let slide;
let clock;
let drawn;
let around;

const time = () => clock.elapsed + (frame.paused ? 0 : (performance.now() - clock.at) / 1000);

function hear(next) {
  const isNew = next.scene !== frame?.scene;
  const elapsed = next.elapsed ?? (isNew ? 0 : time());
  // The server's figure comes a little late each time, and following it exactly would make a replay stutter.
  const keepsTime = !isNew && next.paused === frame.paused && Math.abs(elapsed - time()) < TOLERATED_DRIFT;
  if (!keepsTime) clock = { elapsed, at: performance.now() };
  if (frame && next.tournament !== frame.tournament) refresh(codes);
  frame = next;
  if (isNew) {
    slide?.close?.();
    stage.replaceChildren(el(`section.slide.${frame.slide}-slide`));
    slide = SLIDES[frame.slide](stage.firstChild);
    Object.assign(wall.dataset, { slide: frame.slide, scene: frame.scene });
    drawn = null;
  }
  title.textContent = frame.title;
  heading.textContent = frame.heading;
  if (drawn !== JSON.stringify(frame.content)) draw();
  tick();
}

function draw() {
  drawn = JSON.stringify(frame.content);
  slide.draw?.(frame);
}

function tick() {
  const inTurn = frame.lines[Math.floor(time() / SECONDS_A_LINE) % frame.lines.length]?.text;
  const { line = inTurn ?? "", badge, detail } = slide.tick?.(time(), frame) ?? {};
  const badges = [
    frame.paused ? ["paused", "Paused"] : badge,
    frame.frozen && frame.slide !== "frozen" && ["gold", "Frozen"],
  ];
  const wanted = JSON.stringify([line, badges, detail, frame.ends_in]);
  if (wanted === around) return;
  around = wanted;
  morph(commentary, line && el("span", { "data-key": line }, line));
  morph(
    status,
    detail && el("span.detail", detail),
    badges.filter(Boolean).map(([tone, words]) => el(`span.badge.${tone}`, words)),
    frame.ends_in !== null && el("count-down.display", { role: "timer", seconds: frame.ends_in, done: "Time is up" }),
  );
}

hear(JSON.parse(document.getElementById("first-frame").textContent));
// What was pinned is gone when a demo is replaced by the next.
follow(wall.dataset.feed, hear, () => location.assign("/projector"));
setInterval(tick, TICK_MILLISECONDS);

function redraw() {
  draw();
  tick();
}
new ResizeObserver(() => requestAnimationFrame(redraw)).observe(stage);
document.fonts.addEventListener("loadingdone", redraw);
codes.addEventListener("live:updated", redraw);
