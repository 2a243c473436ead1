// Runs a visitor's programs in the sandbox, for many matches, and restarts it when it stops answering.
// Nothing that the sandbox says is trusted.
import { el } from "/static/js/dom.js";
import { serve } from "./worker.js";

// The worker stops a loop itself and can name its line, so it gets this much longer to do so.
const GRACE_MILLISECONDS = 400;
const MILLISECONDS_TO_START = 20_000;

/** A new sandbox frame, and a promise of its window. */
export function openFrame() {
  const frame = el("iframe", {
    src: document.getElementById("editor").dataset.sandboxUrl,
    sandbox: "allow-scripts",
    hidden: true,
    title: "Sandbox",
  });
  const loaded = new Promise((done) => frame.addEventListener("load", done));
  document.body.append(frame);
  return { frame, send: (message, port) => loaded.then(() => frame.contentWindow?.postMessage(message, "*", [port])) };
}

export class Runner {
  /** In the order asked, which is the order in which the sandbox answers. The first is being worked on. */
  calls = [];
  /** For each match that the sandbox has loaded, how many of its rounds it has been told. */
  told = new Map();
  unposted = [];
  isReady = false;
  timer = 0;

  /** `output` has `print(text)` and `slow(match, seconds, line)`. */
  constructor(language, output) {
    this.language = language;
    this.output = output;
    this.sandbox = openFrame();
    this.setup = language.setup();
    this.start();
  }

  /**
   * `match` is {key, code, briefing, rounds}. With a `turn` the program is asked for a move, and without only loaded.
   * `seconds` count from when its turn comes, and null is no limit. `done` gets {json, shown} or {error, line}, and
   * any `printed`.
   */
  ask(match, turn, seconds, done) {
    this.add({ match, order: { turn, seconds }, done });
  }

  /** Resolves once the sandbox is ready to play `code` without delay. Rejects if the language did not start. */
  async prepare(code) {
    await this.setup;
    await new Promise((done) => this.add({ order: { prepare: code }, done }));
    if (this.failure) throw new Error(this.failure);
  }

  /** Resolves to {error, line} if `code` has a syntax error. */
  check(code) {
    return new Promise((done) => this.add({ order: { check: code }, done }));
  }

  forget(match) {
    match.ended = true;
    if (this.told.delete(match)) this.post({ key: match.key, forget: true });
  }

  remove() {
    clearTimeout(this.timer);
    clearTimeout(this.starting);
    this.port.close();
    this.calls = [];
    this.sandbox.frame.remove();
  }

  add(call) {
    if (this.calls.push(call) === 1) this.watch();
    this.postCall(call);
  }

  postCall({ match, order }) {
    if (!match) return this.post(order);
    const { key, code, briefing, rounds, ended } = match;
    const opening = this.told.has(match) ? null : { code, briefing, ended };
    this.post({ ...order, key, opening, rounds: rounds.slice(this.told.get(match) ?? 0) });
    this.told.set(match, rounds.length);
  }

  /** The orders of one frame of messages go to the sandbox together. */
  post(order) {
    if (this.unposted.push(order) === 1) queueMicrotask(() => this.flush());
  }

  flush() {
    if (this.isReady && this.unposted.length) this.port.postMessage(this.unposted.splice(0));
  }

  /** A worker that never says that it is ready is replaced, and the next one gets twice as long. */
  start(patience = MILLISECONDS_TO_START) {
    const { port1, port2 } = new MessageChannel();
    this.port = port1;
    port1.onmessage = ({ data }) => this.port === port1 && this.hear(data);
    this.sandbox.send({ script: `(${serve})(${this.language.start})` }, port2);
    this.setup.then((setup) => {
      port1.postMessage(setup);
      if (this.sandbox.frame.isConnected) this.starting = setTimeout(() => this.start(2 * patience), patience);
    });
  }

  hear({ ready, failure, log, slow, ...answer }) {
    if (log !== undefined) this.output.print(String(log));
    else if (slow) this.output.slow(this.calls[0]?.match, Number(slow), Number(answer.line));
    else if (!ready) this.finish(answer);
    else {
      clearTimeout(this.starting);
      this.isReady = true;
      this.failure = failure && String(failure);
      this.flush();
      this.watch();
    }
  }

  finish({ json = "null", shown = "", error = undefined, stopped = false, line = 0, printed = "" }) {
    const call = this.calls.shift();
    this.watch();
    if (stopped)
      error = `It was stopped after ${call?.order.seconds?.toFixed(1)} s without an answer. Is there an endless loop?`;
    const outcome =
      error === undefined ? { json: String(json), shown: String(shown) } : { error: String(error), line: Number(line) };
    call?.done({ ...outcome, printed: String(printed) });
  }

  /** If the worker has to be replaced, each match is loaded again, with the rounds so far. */
  watch() {
    clearTimeout(this.timer);
    const seconds = this.calls[0]?.order.seconds;
    if (!seconds || !this.isReady) return;
    this.timer = setTimeout(
      () => {
        this.port.close();
        this.isReady = false;
        this.unposted = [];
        this.told.clear();
        this.start();
        for (const call of this.calls.slice(1)) this.postCall(call);
        this.finish({ stopped: true });
      },
      1000 * seconds + GRACE_MILLISECONDS,
    );
  }
}
