// Draws the scene that the server says is on, and keeps its clock between two frames.
//
// A slide is a function of the stage that returns {draw(frame), tick(time, frame), close()}, all optional. `draw` is
// called when the content or the stage's size changes. `tick` may return the {line, badge, detail, aside} to show
// around it. A line that `isUrgent` does not wait until the one before has been read.
import { get } from "/static/js/api.js";
import { el, morph } from "/static/js/dom.js";
import { refresh } from "/static/js/live.js";
import { follow } from "/static/js/socket.js";
import { bracket } from "./bracket.js";
import { frozen, podium, rules, versus, yourTurn } from "./ceremony.js";
import { join, signUp } from "./invitation.js";
import { match } from "./match.js";
import "./screen.js";
import { race, standings } from "./standings.js";

const SLIDES = {
  join,
  "sign-up": signUp,
  rules,
  bracket,
  versus,
  match,
  race,
  standings,
  podium,
  frozen,
  "your-turn": yourTurn,
};
const TICK_MILLISECONDS = 80;
const SECONDS_A_LINE = 5;
const TOLERATED_DRIFT = 1.5;
const DOOR_CHECK_MILLISECONDS = 3000;
const secondsToRead = (line) => Math.min(1 + line.length / 22, 4.5);

const wall = document.getElementById("wall");
const codes = document.getElementById("codes");
const parts = ["stage", "title", "heading", "status", "commentary", "aside"];
const [stage, title, heading, status, commentary, asides] = parts.map((name) => wall.querySelector(`[data-${name}]`));

let frame;
let slide;
let clock;
let drawn;
let around;
let said;

const time = () => clock.elapsed + (frame.paused ? 0 : (performance.now() - clock.at) / 1000);

function hear(next) {
  const isNew = next.scene !== frame?.scene;
  const elapsed = next.elapsed ?? (isNew ? 0 : time());
  // The server's figure comes a little late each time, and following it exactly would make a replay stutter.
  const keepsTime = !isNew && next.content.live === frame.content.live && Math.abs(elapsed - time()) < TOLERATED_DRIFT;
  clock = { elapsed: keepsTime ? time() : elapsed, at: performance.now() };
  if (frame && next.tournament !== frame.tournament) refresh(codes);
  frame = next;
  if (isNew) {
    slide?.close?.();
    stage.replaceChildren(el(`section.slide.${frame.slide}-slide`));
    slide = SLIDES[frame.slide](stage.firstChild);
    Object.assign(wall.dataset, { slide: frame.slide, scene: frame.scene });
    drawn = said = null;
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

/** A line stays until it can have been read, and none begins that the scene's end would cut short. */
function lineToShow(line, isUrgent) {
  const now = performance.now() / 1000;
  const isTooLate = frame.next && frame.seconds && frame.seconds - time() < secondsToRead(line);
  const mayChange = !said?.line || frame.paused || isUrgent || (now > said.until && !isTooLate);
  if (line !== said?.line && mayChange) said = { line, until: now + secondsToRead(line) };
  return said.line;
}

function tick() {
  const inTurn = frame.lines[Math.floor(time() / SECONDS_A_LINE) % frame.lines.length]?.text;
  const { line: latest = inTurn ?? "", isUrgent, badge, detail, aside } = slide.tick?.(time(), frame) ?? {};
  const line = lineToShow(latest, isUrgent);
  const badges = [
    frame.paused ? ["paused", "Paused"] : badge,
    frame.frozen && !frame.too_late && frame.slide !== "frozen" && ["gold", "Frozen"],
  ];
  if (asides.firstChild !== (aside ?? null)) asides.replaceChildren(...(aside ? [aside] : []));
  const wanted = JSON.stringify([line, badges, detail, frame.ends_in, frame.ends_with]);
  if (wanted === around) return;
  around = wanted;
  morph(commentary, line && el("span", { "data-key": line }, line));
  morph(
    status,
    detail && el("span.detail", detail),
    badges.filter(Boolean).map(([tone, words]) => el(`span.badge.${tone}`, words)),
    frame.ends_in === 0 && frame.slide === "join" && el("span.badge.gold", "Time is up"),
    frame.ends_in > 0 &&
      frame.slide !== "match" &&
      el("span.time-left", frame.ends_with, el("count-down.display", { role: "timer", seconds: frame.ends_in })),
  );
}

const wait = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));

/** Each newcomer sees the demo from its start, so this page keeps the time itself. */
async function showDemo() {
  let frames = [];
  const opening = wait(frame.seconds);
  while (!frames.length) [frames] = await Promise.all([get("/api/wall/demo").catch(() => []), wait(1)]);
  await opening;
  for (const next of frames.slice(1)) {
    hear(next);
    await wait(next.slide === "podium" ? next.seconds / 3 : next.seconds);
  }
  hear({ ...frame, scene: "your-turn", slide: "your-turn", title: "Your turn", lines: [], content: {} });
}

/** A new door code shuts the feed, and a browser is not told why. The page itself then asks for the code. */
async function checkTheDoor() {
  if (document.getElementById("connection").hidden) return;
  const response = await fetch("/api/room").catch(() => null);
  if (response?.status === 403) location.reload();
}

hear(JSON.parse(document.getElementById("first-frame").textContent));
if (wall.dataset.feed) follow(wall.dataset.feed, hear, () => location.assign("/projector"));
else showDemo();
setInterval(tick, TICK_MILLISECONDS);
setInterval(checkTheDoor, DOOR_CHECK_MILLISECONDS);

function redraw() {
  draw();
  tick();
}
new ResizeObserver(() => requestAnimationFrame(redraw)).observe(stage);
document.fonts.addEventListener("loadingdone", redraw);
codes.addEventListener("live:updated", redraw);
