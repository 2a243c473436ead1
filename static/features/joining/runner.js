// Runs a visitor's program in the sandbox, and stops it when it takes too long. Nothing that it says is trusted.
import { el } from "/static/js/dom.js";

export class ProgramError extends Error {}

export class Runner {
  calls = 0;
  waiting = new Map();

  constructor(log) {
    this.log = log;
    this.frame = el("iframe", { src: "/join/sandbox", sandbox: "allow-scripts", hidden: true, title: "Sandbox" });
    this.framed = new Promise((done) => this.frame.addEventListener("load", done));
    document.body.append(this.frame);
  }

  /** Forgets the last match. The program is loaded by the next call. */
  begin(code, briefing) {
    this.stop();
    this.match = { code, briefing, mine: [], theirs: [] };
  }

  learn(move, report) {
    this.match.mine.push(move);
    this.match.theirs.push(report);
    this.port?.postMessage({ order: "learn", move, report });
  }

  /** Rejects with a ProgramError, as `ask` does. */
  async load(seconds) {
    if (this.port) return;
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }) => this.hear(data);
    this.framed.then(() => this.port === port1 && this.frame.contentWindow.postMessage(null, "*", [port2]));
    try {
      await this.call({ order: "load", ...this.match }, seconds);
    } catch (error) {
      if (this.port === port1) this.stop();
      throw error;
    }
  }

  /** The program's move, as JSON. One that had to be stopped is loaded again, with the match so far. */
  async ask(question, seconds) {
    await this.load(seconds);
    return this.call({ order: "ask", question }, seconds);
  }

  stop(why = "It was stopped for another match.") {
    this.port?.close();
    this.port = null;
    this.frame.contentWindow.postMessage(null, "*");
    for (const settle of [...this.waiting.values()]) settle({ error: why });
  }

  call(order, seconds) {
    const id = ++this.calls;
    return new Promise((resolve, reject) => {
      const why = `It was stopped after ${seconds.toFixed(1)} s without an answer. Is there an endless loop?`;
      const timer = setTimeout(() => this.stop(why), 1000 * seconds);
      this.waiting.set(id, ({ json, error }) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error === undefined) resolve(String(json));
        else reject(new ProgramError(String(error)));
      });
      this.port.postMessage({ id, ...order });
    });
  }

  hear(data) {
    if (data.log !== undefined) this.log(String(data.log));
    else this.waiting.get(data.id)?.(data);
  }
}
