// Runs the wall with no hands: takes the slides in turn, fits each to the stage, and rolls a long table.
// The server decides what there is to show. The slide on show is named by the body, which live updates leave alone.
import { el } from "/static/js/dom.js";
import { feature, pause } from "./feature.js";

const SECONDS = { podium: 30, frozen: 15, join: 25, closed: 8, diagram: 14 };
const SECONDS_A_SCREENFUL = 7;
const SECONDS_UNTIL_IDLE = 3;
const SMALLEST_SCALE = { match: 0.7, diagram: 0.85 };
const CONFETTI = 120;

const wall = document.getElementById("wall");
const stage = wall.querySelector(".stage");
const confetti = document.querySelector(".confetti");
const paces = JSON.parse(wall.dataset.paces);
const lastShown = new Map();
let showing = new AbortController();
let lead = "";
let celebrated = "";
let current = null;

const slides = () => [...stage.querySelectorAll(".slide")];
const offered = () => JSON.parse(stage.dataset.featured);
const leadSlide = () => stage.querySelector(".slide:not([data-slide=match], [data-slide=diagram])");

async function run() {
  for (;;) {
    showing = new AbortController();
    const { signal } = showing;
    lead = leadSlide()?.dataset.key ?? "";
    for (const slide of slides()) {
      if (signal.aborted) break;
      if (!slide.isConnected) continue;
      // A match that cannot be fetched must not stop the show.
      await show(slide, signal).catch((error) => console.info("Skipping a slide.", error));
    }
    await pause(0.1, signal);
  }
}

async function show(slide, signal) {
  const name = slide.dataset.slide;
  if (name === "match") {
    const match = nextMatch();
    if (!match) return;
    lastShown.set(match.id, Date.now());
    current = match;
    await feature(slide, match, { paces, signal, onReady: () => raise(name) }).finally(() => (current = null));
    return;
  }
  raise(name);
  if (name === "podium" && celebrated !== lead) celebrate();
  else confetti.replaceChildren();
  // Live play is not kept waiting by a bracket.
  const brief = () => name === "diagram" && offered().some((match) => match.live);
  for (let second = 0; second < SECONDS[name] && !(second >= 3 && brief()); second++) await pause(1, signal);
}

/** A live one, or else the best of those that have waited longest. */
function nextMatch() {
  const waited = (match) => (match.live ? -1 : lastShown.get(match.id) ?? 0);
  const matches = offered();
  for (const id of lastShown.keys()) if (!matches.some((match) => match.id === id)) lastShown.delete(id);
  return matches.sort((one, other) => waited(one) - waited(other))[0];
}

function raise(name) {
  document.body.dataset.showing = name;
  fit();
}

/** What would be too small to read from the back of the room runs over the stage's foot instead. */
function fit() {
  for (const part of stage.querySelectorAll(".fitted")) {
    const { slide } = part.parentElement.dataset;
    const byHeight = Math.max(stage.clientHeight / part.offsetHeight, SMALLEST_SCALE[slide]);
    const scale = Math.min(stage.clientWidth / part.offsetWidth, byHeight);
    wall.style.setProperty(`--${slide}-scale`, scale);
    wall.style.setProperty(`--${slide}-overrun`, `${Math.max(part.offsetHeight * scale - stage.clientHeight, 0)}px`);
  }
}

function celebrate() {
  celebrated = lead;
  const scrap = (_, index) => el("i", { style: { "--x": Math.random(), "--wait": Math.random(), "--hue": (index * 47) % 360 } });
  confetti.replaceChildren(...Array.from({ length: CONFETTI }, scrap));
}

let depth = 0;
/** Shows the leaders every other time, and the rest in turn between. */
function rollOn() {
  const roll = wall.querySelector(".roll");
  const step = roll.clientHeight * 0.9;
  if (!roll.scrollTop) depth = depth + roll.clientHeight < roll.scrollHeight ? depth + step : step;
  roll.scrollTo({ top: roll.scrollTop ? 0 : depth, behavior: "smooth" });
}

let idleTimer;
function wake() {
  document.body.classList.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("idle"), SECONDS_UNTIL_IDLE * 1000);
}

function fillScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// Browsers grant this only on localhost and https, and take it back when the tab is hidden.
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});

wall.addEventListener("live:updated", () => {
  fit();
  if ((leadSlide()?.dataset.key ?? "") === lead) return;
  // A match that the room is watching live gets its last moment before the podium.
  const interrupted = showing;
  setTimeout(() => interrupted.abort(), current?.live && !stage.querySelector(".suspense") ? 2500 : 0);
});
const resizes = new ResizeObserver(fit);
[stage, stage.querySelector("match-board")].forEach((part) => resizes.observe(part));
document.getElementById("full-screen").addEventListener("click", fillScreen);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "f" && !ctrlKey && !metaKey && fillScreen());
["pointermove", "keydown"].forEach((type) => addEventListener(type, wake));
document.addEventListener("visibilitychange", stayAwake);
setInterval(rollOn, SECONDS_A_SCREENFUL * 1000);
wake();
stayAwake();
run();
