// Runs a visitor's program in the sandbox, for many matches, and stops it when it takes too long.
// Nothing that the sandbox says is trusted.
import { el } from "/static/js/dom.js";

export class Runner {
  /** In the order asked, which is the order in which the sandbox answers. The first is being worked on. */
  calls = [];
  /** For each match that the sandbox has loaded, how many of its rounds it has been told. */
  told = new Map();
  unposted = [];

  constructor(log) {
    this.log = log;
    this.frame = el("iframe", { src: "/join/sandbox", sandbox: "allow-scripts", hidden: true, title: "Sandbox" });
    this.framed = new Promise((done) => this.frame.addEventListener("load", done));
    document.body.append(this.frame);
  }

  /**
   * `match` is {key, code, briefing, rounds}. With a `turn` the program is asked for a move, and without only loaded.
   * `seconds` count from when its turn comes, and null is no limit. `done` gets {json} or {error}.
   */
  ask(match, turn, seconds, done) {
    const call = { match, turn, seconds, done };
    if (this.calls.push(call) === 1) this.watch();
    this.postCall(call);
  }

  forget(match) {
    if (this.told.delete(match)) this.post({ key: match.key, forget: true });
  }

  remove() {
    this.stop();
    this.calls = [];
    this.frame.remove();
  }

  postCall({ match, turn }) {
    const { key, code, briefing, rounds } = match;
    const opening = this.told.has(match) ? null : { code, briefing };
    this.post({ key, opening, rounds: rounds.slice(this.told.get(match) ?? 0), turn });
    this.told.set(match, rounds.length);
  }

  /** The orders of one frame of messages go to the sandbox together. */
  post(order) {
    if (this.unposted.push(order) > 1) return;
    queueMicrotask(() => {
      if (!this.port) this.start();
      this.port.postMessage(this.unposted.splice(0));
    });
  }

  start() {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }) => (data.log === undefined ? this.finish(data) : this.log(String(data.log)));
    this.framed.then(() => this.port === port1 && this.frame.contentWindow.postMessage(null, "*", [port2]));
  }

  stop() {
    clearTimeout(this.timer);
    if (this.port) this.port.onmessage = null;
    this.port?.close();
    this.port = null;
    this.told.clear();
    this.frame.contentWindow?.postMessage(null, "*");
  }

  finish({ json, error }) {
    const call = this.calls.shift();
    this.watch();
    call?.done(error === undefined ? { json: String(json) } : { error: String(error) });
  }

  /** A program that had to be stopped is loaded again for each match, with the rounds so far. */
  watch() {
    clearTimeout(this.timer);
    const seconds = this.calls[0]?.seconds;
    if (!seconds) return;
    this.timer = setTimeout(() => {
      this.stop();
      for (const call of this.calls.slice(1)) this.postCall(call);
      this.finish({ error: `It was stopped after ${seconds.toFixed(1)} s without an answer. Is there an endless loop?` });
    }, 1000 * seconds);
  }
}
