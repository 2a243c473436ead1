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
    for (const stop of stops) stop();
    followed.delete(part);
  }
  for (const part of document.querySelectorAll("[data-live]")) {
    if (followed.has(part)) continue;
    const paths = part.dataset.live;
    const stops = paths
      .split(/\s+/)
      .filter(Boolean)
      .map((path) => follow(path, (frame) => hear(part, frame)));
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
export function refresh(part) {
  const url = part.dataset.src ?? location.pathname + location.search;
  if (!sources.has(url)) sources.set(url, new Source(url));
  sources.get(url).stale.add(part);
  return sources.get(url);
}

/**
 * Shows at once what a press on `control` changed: in the live part that holds it, or else in the whole page.
 * Focus and typed text stay. A script that changes the page's own markup does so again on "live:updated".
 * @param {Element} control
 */
export function updatePage(control) {
  return refresh(control.closest("[data-live]") ?? document.getElementById("main")).now();
}

/**
 * The parts that are to be fetched from one address.
 * One request at a time, so an older page never replaces a newer.
 */
class Source {
  stale = new Set();
  waiting = [];
  endPause = () => {};

  constructor(url) {
    this.run(url);
  }

  /** Skips the pause, and resolves after the next request. */
  now() {
    this.endPause();
    return new Promise((done) => this.waiting.push(done));
  }

  async run(url) {
    do {
      // Lets the other parts that heard the same frame join this request.
      await new Promise((done) => setTimeout(done));
      const waiting = this.waiting.splice(0);
      const pause = await this.fetchStale(url);
      for (const done of waiting) done();
      if (this.waiting.length) continue;
      await new Promise((done) => {
        this.endPause = () => done(null);
        setTimeout(done, pause);
      });
    } while (this.stale.size);
    sources.delete(url);
  }

  /** Returns how long to pause. The busier the server, the less often a room full of viewers asks. */
  async fetchStale(url) {
    const parts = [...this.stale].filter((part) => part.isConnected);
    this.stale.clear();
    const began = performance.now();
    try {
      if (parts.length) await redraw(parts, url);
    } catch {
      for (const part of parts) this.stale.add(part);
      return LONGEST_PAUSE_MILLISECONDS;
    }
    return Math.min(PAUSE_MILLISECONDS + PAUSE_PER_WAIT * (performance.now() - began), LONGEST_PAUSE_MILLISECONDS);
  }
}

async function redraw(parts, url) {
  const response = await fetch(url, { cache: "no-store" });
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  // The page itself has gone or is closed to this visitor now, so the browser must show what took its place.
  if ((!response.ok || response.redirected) && parts.some((part) => part.id === "main")) return location.reload();
  if (!response.ok) return;
  const page = parse(await response.text());
  for (const part of parts) {
    const fresh = page.getElementById(part.id) ?? (part.dataset.src && page.body);
    if (!fresh) continue;
    if (fresh.hasAttribute("data-live")) part.dataset.live = fresh.dataset.live;
    fill(part, fresh);
    // The page was made in a state that its feed never saw, and may have left again in silence: look again.
    if (fresh.dataset.changed && fresh.dataset.changed !== latestChange.get(part))
      setTimeout(refresh, LOOK_AGAIN_MILLISECONDS, part);
  }
  followLiveParts();
}

function fill(part, fresh) {
  // A copy, since another part may be filled from the same nodes.
  morph(part, [...fresh.cloneNode(true).childNodes]);
  part.dispatchEvent(new CustomEvent("live:updated", { bubbles: true }));
}

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
