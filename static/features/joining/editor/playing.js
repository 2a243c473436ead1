// The editor's program as a bot: it plays all its matches at once, each with the code that was saved when it began.
import { PlayerSocket } from "../player.js";
import { Runner } from "./runner.js";

const LONGEST_MESSAGE = 500;
const LONGEST_PRINTED = 2000;
const LONGEST_SHOWN = 200;
const MOST_MATCHES = 100;
// Cutting a text can leave one, and the arena refuses JSON that holds it.
const HALF_A_CHARACTER = /\p{Surrogate}/gu;
const MOST_IDS_IN_A_HELLO = 200;
const MILLISECONDS_TO_HOLD_ANSWERS = 20;
// A program is stopped a little before its deadline, so that the reason reaches the arena in time.
const SHARE_OF_DEADLINE = 0.9;

export class BrowserBot {
  matches = new Map();
  /** By language. */
  runners = new Map();
  unsent = [];
  /** @type {PlayerSocket | null} */
  socket = null;

  /**
   * `page` has `log(text, tone)`, `mark(program, {line, error})`, `matchBegan(start)`, and
   * `linkChanged(state, message)`, where the state is "connected", "lost", or why the arena said goodbye.
   */
  constructor(page) {
    this.page = page;
    this.output = {
      print: (text) => page.log(text),
      slow: (match, seconds, line) =>
        this.report(match, { line, error: `It is still here after ${seconds} s. Is there an endless loop?` }),
    };
  }

  /**
   * Matches that begin once this has resolved are played by `program`.
   * @param {import("./languages.js").Program} program
   */
  async use(program) {
    const { language, text } = program;
    if (!this.runners.has(language)) this.runners.set(language, new Runner(language, this.output));
    await this.runners.get(language).prepare(language.runnable(text));
    this.program = program;
  }

  connect(ticket) {
    if (this.socket) this.socket.connect();
    else this.socket = new PlayerSocket(ticket, (message) => this.hear(message), this);
  }

  disconnect() {
    this.socket?.close();
    for (const match of this.matches.values()) this.end(match);
  }

  /** A program that has `MATCHES_AT_ONCE = 1`, as a kit does, plays one at a time from its next connection. */
  get capacity() {
    const asked = this.program.text.match(/^\s*(?:const |let |var )?MATCHES_AT_ONCE\s*=\s*(\d+)/m)?.[1];
    return Math.min(Number(asked) || MOST_MATCHES, MOST_MATCHES);
  }

  after() {
    return [...this.matches.values()].map((match) => match.lastId).slice(-MOST_IDS_IN_A_HELLO);
  }

  busy() {
    return [...this.matches.values()].some((match) => match.runner.calls.length);
  }

  hear(message) {
    const { type, id } = message;
    const { log, linkChanged } = this.page;
    if (type === "welcome") linkChanged("connected");
    else if (type === "lost") linkChanged("lost");
    else if (type === "goodbye") {
      if (message.retry) return;
      this.disconnect();
      linkChanged(message.reason, message.message);
    } else if (type === "refused") {
      if (message.reason === "declined") log(message.message, "error");
    } else if (type === "tournament") {
      log(`Signing up for ${message.title}.`, "note");
      this.socket.send({ type: "register", id: `t${message.tournament}`, tournament: message.tournament });
    } else if (this.matches.get(message.match)?.replies.has(id)) {
      // It was sent again, after a lost connection.
      const match = this.matches.get(message.match);
      if (match.replies.get(id)) this.send(match, match.replies.get(id));
    } else {
      if (message.message && type !== "fault") log(message.message, "note");
      if (type === "start") this.begin(message);
      if (this.matches.has(message.match)) this.play(this.matches.get(message.match), message);
    }
  }

  begin(start) {
    const earlier = this.matches.get(start.match);
    if (earlier) this.end(earlier);
    // A match that begins again keeps the code with which it started.
    const program = earlier?.program ?? this.program;
    // A debug match may stand at a breakpoint for as long as it likes, so no other match shares its sandbox.
    const alone = start.deadline === null;
    this.matches.set(start.match, {
      id: start.match,
      key: start.id,
      program,
      code: program.language.runnable(program.text),
      briefing: start.briefing,
      rounds: [],
      replies: new Map(),
      alone,
      runner: alone ? new Runner(program.language, this.output) : this.runners.get(program.language),
    });
    this.page.matchBegan(start);
  }

  play(match, message) {
    match.lastId = message.id;
    match.replies.set(message.id, null);
    if (message.type === "start" || message.type === "turn") this.ask(match, message);
    if (message.type === "result") match.rounds.push([message.move, message.report]);
    if (message.type === "fault") this.explainFault(match, message);
    if (message.type === "end") this.end(match);
  }

  explainFault({ answer }, { kind, message }) {
    if (answer?.error !== undefined) return;
    if (!answer || kind === "timeout") return this.page.log(`Fault: ${message}`, "error");
    const shown = answer.shown.slice(0, LONGEST_SHOWN);
    const cause = ["None", "undefined"].includes(shown)
      ? "Is a `return` missing?"
      : answer.json === "null"
        ? "That is not a move."
        : message;
    this.page.log(`Fault: your function returned ${shown}. ${cause}`, "error");
  }

  end(match) {
    this.matches.delete(match.id);
    if (match.alone) match.runner.remove();
    else match.runner.forget(match);
  }

  ask(match, { type, id, question, deadline }) {
    const turn = type === "turn" && { question, retrace: !match.wasAsked && question === null };
    match.wasAsked ||= Boolean(turn);
    match.answer = null;
    match.runner.ask(match, turn, deadline && deadline * SHARE_OF_DEADLINE, (answer) => {
      let { printed } = answer;
      let reply = turn ? { type: "move", id, move: readJson(answer.json) } : { type: "ready", id };
      if (answer.error !== undefined) {
        const message = this.report(match, answer);
        printed += `${message}\n`;
        reply = /** @type {any} */ ({ type: "fail", id, message });
      }
      if (printed) Object.assign(reply, { printed: printed.slice(-LONGEST_PRINTED).replace(HALF_A_CHARACTER, "") });
      match.answer = answer;
      match.replies.set(id, reply);
      this.send(match, reply);
    });
  }

  /** Shows a mistake in the console and at its line, and gives its words. */
  report(match, { error, line }) {
    const words = `${line ? `${match.program.language.filename}, line ${line}: ` : ""}${error}`.slice(
      0,
      LONGEST_MESSAGE,
    );
    if (!match.ended) this.page.log(words, "error");
    if (line) this.page.mark(match.program, { line, error });
    return words.replace(HALF_A_CHARACTER, "");
  }

  /** Answers go together, but none waits long for the rest. */
  send(match, reply) {
    const flush = () => {
      clearTimeout(this.flushing);
      this.socket.send(...this.unsent.splice(0));
    };
    this.unsent.push(reply);
    // A frame has a limit of size, which a hundred replies with printed lines could pass.
    if (!match.runner.calls.length || reply.printed) flush();
    else if (this.unsent.length === 1) this.flushing = setTimeout(flush, MILLISECONDS_TO_HOLD_ANSWERS);
  }
}

function readJson(json) {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}
