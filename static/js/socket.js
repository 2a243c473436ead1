// Follows a websocket whose every frame is a whole snapshot, so that catching up is only reconnecting.

const FIRST_RETRY_MILLISECONDS = 250;
const LONGEST_RETRY_MILLISECONDS = 4000;
const FAILURES_BEFORE_TELLING = 2;
// The server closes with this code when what was followed is hidden or deleted.
const GONE = 4404;

const feeds = new Map();

/**
 * Calls `listener` with each snapshot, and `onGone` while the server has none to give. Returns a function that stops
 * both. Listeners share one socket a path.
 */
export function follow(path, listener, onGone) {
  if (!feeds.has(path)) feeds.set(path, new Feed(path));
  const feed = feeds.get(path);
  feed.listeners.set(listener, onGone);
  if (feed.latest) queueMicrotask(() => feed.listeners.has(listener) && listener(feed.latest));
  return () => {
    if (feed.listeners.delete(listener) && !feed.listeners.size) feed.close();
  };
}

class Feed {
  listeners = new Map();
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
      for (const listener of [...this.listeners.keys()]) listener(this.latest);
    };
    this.socket.onclose = ({ code }) => {
      this.gone = code === GONE;
      if (this.gone) this.listeners.forEach((onGone) => onGone?.());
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
  const lost = [...feeds.values()].some((feed) => !feed.gone && feed.failures >= FAILURES_BEFORE_TELLING);
  document.getElementById("connection")?.toggleAttribute("hidden", !lost);
}

// A phone that slept or changed network holds sockets that look open and are dead.
function reconnectAll() {
  if (!document.hidden) feeds.forEach((feed) => feed.connect());
}
addEventListener("online", reconnectAll);
document.addEventListener("visibilitychange", reconnectAll);
