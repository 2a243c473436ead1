// The organiser's remote. It asks for the wall's state and does not follow its feed, which would move the story on.
import { get, post, request } from "/static/js/api.js";
import { el, icon, morph } from "/static/js/dom.js";

const POLL_MILLISECONDS = 1000;
// A second press that comes this soon is a double tap, and would act on what the first one changed.
const REST_MILLISECONDS = 600;

const part = (name) => document.querySelector(`#remote [data-${name}]`);
let wall;
let pressedAt = -Infinity;

function about({ slide, content, heading }) {
  if (slide === "match") return content.names?.slice(0, 2).join(" v ") + (content.names?.length > 2 ? " and more" : "");
  if (slide === "versus") return content.sides.map(({ name }) => name).join(" v ");
  return heading;
}

function show(state) {
  wall = state;
  const [tone, words] = (wall.paused && ["paused", "Paused"]) || (wall.held && ["gold", "Held"]) || (wall.content.live && ["live", "Live"]) || [];
  morph(part("state"), words && el(`span.badge.${tone}`, words));
  morph(part("title"), wall.title);
  part("about").textContent = about(wall);
  document.querySelector("#remote progress").value = wall.seconds ? Math.min(1, (wall.elapsed ?? 0) / wall.seconds) : 0;
  part("coming").textContent = wall.next ? `Next: ${wall.next}` : wall.slide === "frozen" ? "It goes on when you reveal." : "Nothing follows yet.";
  morph(part("pause"), icon(wall.paused ? "play" : "pause"), wall.paused ? "Resume" : "Pause");
  part("pause").disabled = false;
  part("next").disabled = !wall.next;
  part("hold").checked = wall.hold_before_final;
  part("freeze").disabled = !wall.event || wall.frozen;
  part("reveal").disabled = !wall.event || !wall.frozen;
  part("freeze-hint").textContent = wall.event
    ? "Pause and Hold act on the wall alone. Freeze hides new results from every page until you reveal them."
    : "Pause and Hold act on the wall alone. To freeze the standings, open an event first.";
}

function onPress(name, act, question) {
  part(name).addEventListener("click", async (event) => {
    if (performance.now() - pressedAt < REST_MILLISECONDS || (question && !confirm(question))) return event.preventDefault();
    pressedAt = performance.now();
    await act();
    return show(await get("/api/wall"));
  });
}

onPress("pause", () => request("PATCH", "/api/wall", { paused: !wall.paused }));
onPress("hold", () => request("PATCH", "/api/wall", { hold_before_final: part("hold").checked }));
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
