// Follows a websocket whose every frame is a whole snapshot, so that catching up is only reconnecting.

const FIRST_RETRY_MILLISECONDS = 250;
const LONGEST_RETRY_MILLISECONDS = 4000;
const FAILURES_BEFORE_TELLING = 2;

const feeds = new Map();

/** Calls `listener` with each snapshot, and returns a function that stops it. Listeners share one socket a path. */
export function follow(path, listener) {
  if (!feeds.has(path)) feeds.set(path, new Feed(path));
  const feed = feeds.get(path);
  feed.listeners.add(listener);
  if (feed.latest) queueMicrotask(() => feed.listeners.has(listener) && listener(feed.latest));
  return () => {
    if (feed.listeners.delete(listener) && !feed.listeners.size) feed.close();
  };
}

class Feed {
  listeners = new Set();
  failures = 0;

  constructor(path) {
    this.path = path;
    this.connect();
  }

  connect() {
    this.hangUp();
    this.socket = new WebSocket(new URL(this.path, location.origin.replace("http", "ws")));
    this.socket.onmessage = ({ data }) => {
      this.failures = 0;
      showConnection();
      this.latest = JSON.parse(data);
      for (const listener of [...this.listeners]) listener(this.latest);
    };
    this.socket.onclose = () => {
      const wait = Math.min(FIRST_RETRY_MILLISECONDS * 2 ** this.failures++, LONGEST_RETRY_MILLISECONDS);
      // The jitter keeps a room of phones from all coming back in one instant.
      this.retry = setTimeout(() => this.connect(), wait * (0.5 + Math.random()));
      showConnection();
    };
  }

  hangUp() {
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }

  close() {
    this.hangUp();
    feeds.delete(this.path);
    showConnection();
  }
}

function showConnection() {
  const lost = [...feeds.values()].some((feed) => feed.failures >= FAILURES_BEFORE_TELLING);
  document.getElementById("connection")?.toggleAttribute("hidden", !lost);
}

// A phone that slept or changed network holds sockets that look open and are dead.
function reconnectAll() {
  if (!document.hidden) feeds.forEach((feed) => feed.connect());
}
addEventListener("online", reconnectAll);
document.addEventListener("visibilitychange", reconnectAll);
