// A page's end of distributed play (docs/distributed-play.md): one connection, which comes back by itself.

const FIRST_RETRY_MILLISECONDS = 500;
const LONGEST_RETRY_MILLISECONDS = 2000;
const QUIET_MILLISECONDS = 5000;
const LONGEST_POLL_MILLISECONDS = 30_000;

const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

export class PlayerSocket {
  failures = 0;

  /**
   * `hear` gets each message, and {type: "lost"} when the connection drops. A new one is sent the whole match again.
   * A `bot` has a `capacity`, the ids to go on `after()`, and says when it is `busy()`.
   * It polls if websockets are blocked.
   */
  constructor(ticket, hear, bot = null) {
    this.ticket = ticket;
    this.hear = hear;
    this.bot = bot;
    this.connect();
    // A phone that slept or changed network holds a socket that looks open and is dead.
    addEventListener("online", () => this.dismissed || this.connect());
  }

  async connect() {
    this.close();
    this.dismissed = false;
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    try {
      // If the arena answers this and the websocket brings nothing, the network blocks websockets.
      if (this.bot && this.failures) await this.request("", { method: "GET" }, signal, QUIET_MILLISECONDS);
      const heard = await this.overWebSocket(signal);
      if (!heard && this.bot && this.failures && !signal.aborted) await this.byPolling(signal);
    } catch (error) {
      if (!signal.aborted) console.debug(error);
    }
    if (signal.aborted) return;
    this.hear({ type: "lost" });
    const wait = Math.min(FIRST_RETRY_MILLISECONDS * 2 ** this.failures++, LONGEST_RETRY_MILLISECONDS);
    this.retry = setTimeout(() => this.connect(), wait);
  }

  send(...messages) {
    this.write(messages.map((message) => JSON.stringify(message)).join("\n"));
  }

  close() {
    this.dismissed = true;
    this.write = () => {};
    clearTimeout(this.retry);
    this.attempt?.abort();
  }

  receive(text) {
    for (const line of text.split("\n").filter(Boolean)) {
      const message = JSON.parse(line);
      if (message.type === "welcome") this.failures = 0;
      if (message.type === "goodbye" && !message.retry) this.close();
      this.hear(message);
    }
  }

  /** Ends when the socket does, and says whether it brought anything. */
  overWebSocket(signal) {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/bot`);
    let [heard, quietSpells] = [false, 0];
    this.write = (text) => socket.readyState === WebSocket.OPEN && socket.send(text);
    socket.onopen = () =>
      this.send({
        type: "hello",
        version: 1,
        token: this.ticket,
        capacity: this.bot?.capacity,
        after: this.bot?.after(),
      });
    socket.onmessage = ({ data }) => {
      [heard, quietSpells] = [true, 0];
      this.receive(data);
    };
    return new Promise((resolve) => {
      const end = () => {
        clearInterval(watch);
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.close();
        resolve(heard);
      };
      // A dead link is silent too, so ask for a sign of life.
      const watch = setInterval(
        () => (++quietSpells > 2 ? end() : quietSpells === 2 && this.send({ type: "ping" })),
        QUIET_MILLISECONDS,
      );
      socket.onclose = signal.onabort = end;
    });
  }

  async byPolling(signal) {
    const headers = { Authorization: `Bearer ${this.ticket}`, "Arena-Cursor": "" };
    const unsent = [];
    let wake = (_value) => {};
    this.write = (text) => wake(unsent.push(text));
    while (!signal.aborted) {
      if (this.bot.busy() && !unsent.length) await Promise.race([new Promise((done) => (wake = done)), pause(1000)]);
      const query = `?version=1&capacity=${this.bot.capacity}${this.bot.busy() ? "&wait=0" : ""}`;
      const options = { method: "POST", headers, body: unsent.splice(0).join("\n") };
      const { response, text } = await this.request(query, options, signal, LONGEST_POLL_MILLISECONDS);
      if (!response.ok) return;
      headers["Arena-Cursor"] = response.headers.get("Arena-Cursor");
      this.receive(text);
    }
  }

  async request(query, options, signal, milliseconds) {
    const limit = new AbortController();
    signal.onabort = () => limit.abort();
    const timer = setTimeout(signal.onabort, milliseconds);
    try {
      const response = await fetch(`/poll/bot${query}`, { ...options, signal: limit.signal });
      const text = await response.text();
      if (signal.aborted) throw new Error("The connection was closed.");
      return { response, text };
    } finally {
      clearTimeout(timer);
    }
  }
}
