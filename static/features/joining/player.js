// A page's end of distributed play (docs/distributed-play.md): one websocket, which reconnects by itself.

const FIRST_RETRY_MILLISECONDS = 500;
const LONGEST_RETRY_MILLISECONDS = 4000;

export class PlayerSocket {
  failures = 0;

  /** `hear` gets each message, and {type: "lost"} when the connection drops. A new one is sent the whole match again. */
  constructor(ticket, hear) {
    this.ticket = ticket;
    this.hear = hear;
    this.connect();
    // A phone that slept or changed network holds a socket that looks open and is dead.
    addEventListener("online", () => this.dismissed || this.connect());
  }

  connect() {
    this.close();
    this.dismissed = false;
    const socket = (this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/bot`));
    socket.onopen = () => this.send({ type: "hello", version: 1, token: this.ticket });
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "welcome") this.failures = 0;
      if (message.type === "goodbye" && !message.retry) this.close();
      this.hear(message);
    };
    socket.onclose = () => {
      this.hear({ type: "lost" });
      const wait = Math.min(FIRST_RETRY_MILLISECONDS * 2 ** this.failures++, LONGEST_RETRY_MILLISECONDS);
      this.retry = setTimeout(() => this.connect(), wait);
    };
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  close() {
    this.dismissed = true;
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }
}
