// The organiser's remote. It asks for the wall's state and does not follow its feed, which would move the story on.
import { get, post, request } from "/static/js/api.js";
import { el, icon, morph } from "/static/js/dom.js";

const POLL_MILLISECONDS = 1000;
// A second press that comes this soon is a double tap, and would act on what the first one changed.
const REST_MILLISECONDS = 600;
// A busy arena is slow to note that a wall is open.
const POLLS_UNTIL_UNWATCHED = 4;
// A round's bracket, its finalists and its matches all have the round's title.
const KINDS = { bracket: "bracket", versus: "finalists", match: "match" };
const WAITS = {
  frozen: "It goes on when you reveal.",
  join: "It goes on when something is played.",
  "sign-up": "It goes on when play starts.",
  match: "It goes on when this match ends.",
};

/** @type {(name: string) => HTMLInputElement} */
const part = (name) => document.querySelector(`#remote [data-${name}]`);
/** @type {Api["WallRecord"]} */
let wall;
let pollsUnwatched = 0;
let pressedAt = -Infinity;

function about({ slide, content, heading }) {
  const [first, second, ...others] = content.names ?? content.sides?.map(({ name }) => name) ?? [];
  if (!second) return [slide === "bracket" && el("b", "The bracket"), el("span", heading)];
  return [el("b", first), el("span", "v ", el("b", second), others.length > 0 && ` and ${others.length} more`)];
}

function coming({ slide, next, next_slide: kind }) {
  if (pollsUnwatched >= POLLS_UNTIL_UNWATCHED) return "No wall is open, so it waits.";
  if (!next) return WAITS[slide] ?? "It goes on when more is played.";
  return `Next: ${next}${KINDS[kind] ? ` (${KINDS[kind]})` : ""}`;
}

function show(state) {
  pollsUnwatched = state.watched ? 0 : pollsUnwatched + 1;
  part("coming").textContent = coming(state);
  wall = state;
  const match = wall.slide === "match" && (wall.content.live ? ["live", "Live"] : ["info", "Replay"]);
  const [tone, words] = (wall.paused && ["paused", "Paused"]) || (wall.held && ["gold", "Held"]) || match || [];
  morph(part("state"), words && el(`span.badge.${tone}`, words));
  morph(part("title"), wall.title);
  morph(part("about"), about(wall));
  document.getElementById("remote").querySelector("progress").value = wall.seconds
    ? Math.min(1, (wall.elapsed ?? 0) / wall.seconds)
    : 0;
  morph(part("pause"), icon(wall.paused ? "play" : "pause"), wall.paused ? "Resume" : "Pause");
  part("pause").disabled = false;
  part("next").disabled = !wall.next;
  part("hold").checked = wall.hold_before_final;
  part("rounds").checked = wall.round_by_round;
  part("too-late").hidden = !wall.too_late;
  morph(part("too-late"), wall.too_late);
  part("freeze").disabled = !wall.event || wall.frozen;
  part("reveal").disabled = !wall.event || !wall.frozen;
  part("freeze-hint").textContent = wall.event
    ? "Pause stops only the wall. Freeze hides new results from every page until you reveal them."
    : "Pause stops only the wall. To freeze the standings, open an event first.";
}

function onPress(name, act, question) {
  part(name).addEventListener("click", async (event) => {
    if (performance.now() - pressedAt < REST_MILLISECONDS || (question && !confirm(question)))
      return event.preventDefault();
    pressedAt = performance.now();
    await act();
    return show(await get("/api/wall"));
  });
}

onPress("pause", () => request("PATCH", "/api/wall", { paused: !wall.paused }));
onPress("hold", () => request("PATCH", "/api/wall", { hold_before_final: part("hold").checked }));
onPress("rounds", () => request("PATCH", "/api/wall", { round_by_round: part("rounds").checked }));
onPress("next", () => post("/api/wall/next", { after: wall.scene }));
onPress("restart", () => post("/api/wall/restart"), "Tell this tournament again from its start?");
onPress("freeze", () => post(`/api/events/${wall.event}/freeze`));
onPress("reveal", () => post(`/api/events/${wall.event}/reveal`), "Reveal the results to everyone?");

async function poll() {
  const askedAt = performance.now();
  const state = document.hidden ? null : await get("/api/wall").catch(() => undefined);
  document.getElementById("connection").hidden = state !== undefined;
  if (state && askedAt > pressedAt + REST_MILLISECONDS) show(state);
  setTimeout(poll, POLL_MILLISECONDS);
}
poll();
