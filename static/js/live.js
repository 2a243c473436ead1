// Keeps server-rendered parts of a page fresh: <div id="standings" data-live="/ws/..." data-src="/optional/url">.
// Whenever one of its sockets speaks, the part is fetched again from `data-src`, or else from the page's own address.
// A frame that carries `html` is the part itself, which spares the server a request from every viewer.
import { morph } from "./dom.js";
import { follow } from "./socket.js";

const PAUSE_MILLISECONDS = 400;
const LOOK_AGAIN_MILLISECONDS = 2000;
const PAUSE_PER_WAIT = 10;
const LONGEST_PAUSE_MILLISECONDS = 4000;

const followed = new Map();
const sources = new Map();
const latestChange = new WeakMap();

/** Starts following the live parts that are new on the page, and lets go of those that have left it. */
export function followLiveParts() {
  for (const [part, { paths, stops }] of followed) {
    if (part.isConnected && part.dataset.live === paths) continue;
    stops.forEach((stop) => stop());
    followed.delete(part);
  }
  for (const part of document.querySelectorAll("[data-live]")) {
    if (followed.has(part)) continue;
    const paths = part.dataset.live;
    const stops = paths.split(" ").filter(Boolean).map((path) => follow(path, (frame) => hear(part, frame)));
    followed.set(part, { paths, stops });
  }
}

function hear(part, { html, changed }) {
  latestChange.set(part, changed);
  // A hidden tab needs nothing: its sockets reconnect, and so speak, when it is shown again.
  if (html !== undefined) fill(part, parse(html).body);
  else if (!document.hidden) refresh(part);
}

/** Fetches a part again. Parts with one source share a request, and a burst of changes costs one more. */
export async function refresh(part) {
  const url = part.dataset.src ?? location.pathname + location.search;
  if (sources.has(url)) return void sources.get(url).add(part);
  const stale = new Set([part]);
  sources.set(url, stale);
  while (stale.size) {
    // Lets the other parts that heard the same frame join this request.
    await pause(0);
    const parts = [...stale].filter((each) => each.isConnected);
    stale.clear();
    try {
      const began = performance.now();
      if (parts.length) await redraw(parts, url);
      // The busier the server, the less often a room full of viewers asks.
      await pause(Math.min(PAUSE_MILLISECONDS + PAUSE_PER_WAIT * (performance.now() - began), LONGEST_PAUSE_MILLISECONDS));
    } catch {
      parts.forEach((each) => stale.add(each));
      await pause(LONGEST_PAUSE_MILLISECONDS);
    }
  }
  sources.delete(url);
}

async function redraw(parts, url) {
  const response = await fetch(url, { cache: "no-store" });
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  if (!response.ok) return;
  const page = parse(await response.text());
  for (const part of parts) {
    const fresh = page.getElementById(part.id) ?? (part.dataset.src && page.body);
    if (!fresh) continue;
    if (fresh.hasAttribute("data-live")) part.dataset.live = fresh.dataset.live;
    fill(part, fresh);
    // The page was made in a state that its feed never saw, and may have left again in silence: look again.
    if (fresh.dataset.changed && fresh.dataset.changed !== latestChange.get(part)) setTimeout(refresh, LOOK_AGAIN_MILLISECONDS, part);
  }
  followLiveParts();
}

function fill(part, fresh) {
  morph(part, [...fresh.childNodes]);
  part.dispatchEvent(new CustomEvent("live:updated", { bubbles: true }));
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
