// The editor's program as a bot: it plays all its matches at once, each with the code as it stood at the match's start.
import { PlayerSocket } from "./player.js";
import { Runner } from "./runner.js";

const LONGEST_MOVE = 1000;
const MOST_IDS_IN_A_HELLO = 200;
const MILLISECONDS_TO_HOLD_ANSWERS = 20;
// A program is stopped a little before its deadline, so that the reason reaches the arena in time.
const SHARE_OF_DEADLINE = 0.9;

export class BrowserBot {
  matches = new Map();
  unsent = [];

  /**
   * `page` has `code()`, `log(text, tone)`, `matchBegan(start)`, and `linkChanged(state, message)`, where the state is
   * "connected", "lost", "replaced" (by another connection) or "token" (which no longer works).
   */
  constructor(ticket, page) {
    this.page = page;
    this.runner = new Runner(page.log);
    this.socket = new PlayerSocket(ticket, (message) => this.hear(message), this);
  }

  /** A program that has `const MATCHES_AT_ONCE = 1`, as a kit does, plays one at a time from its next connection. */
  get capacity() {
    return Math.min(Number(this.page.code().match(/^\s*(?:const|let|var)\s+MATCHES_AT_ONCE\s*=\s*(\d+)/m)?.[1]) || 100, 100);
  }

  after() {
    return [...this.matches.values()].map((match) => match.lastId).slice(-MOST_IDS_IN_A_HELLO);
  }

  busy() {
    return this.runner.calls.length > 0 || [...this.matches.values()].some((match) => match.runner.calls.length);
  }

  hear(message) {
    const { type, id } = message;
    const { log, linkChanged } = this.page;
    if (type === "welcome") linkChanged("connected");
    else if (type === "lost") linkChanged("lost");
    else if (type === "goodbye") message.retry || linkChanged(message.reason, message.message);
    else if (type === "refused") message.reason === "declined" && log(message.message, "error");
    else if (type === "tournament") {
      log(`Signing up for ${message.title}.`, "note");
      this.socket.send({ type: "register", id: `t${message.tournament}`, tournament: message.tournament });
    } else if (this.matches.get(message.match)?.replies.has(id)) {
      // It was sent again, after a lost connection.
      const reply = this.matches.get(message.match).replies.get(id);
      if (reply) this.send(reply);
    } else {
      if (message.message && type !== "fault") log(message.message, "note");
      if (type === "start") this.begin(message);
      if (this.matches.has(message.match)) this.play(this.matches.get(message.match), message);
    }
  }

  begin(start) {
    const earlier = this.matches.get(start.match);
    if (earlier) this.end(earlier);
    this.matches.set(start.match, {
      id: start.match,
      key: start.id,
      // A match that begins again must not bring in an edit that is half made.
      code: earlier?.code ?? this.page.code(),
      briefing: start.briefing,
      rounds: [],
      replies: new Map(),
      // A debug match may stand at a breakpoint for as long as it likes, so no other match shares its sandbox.
      runner: start.deadline === null ? new Runner(this.page.log) : this.runner,
    });
    this.page.matchBegan(start);
  }

  play(match, message) {
    match.replies.set((match.lastId = message.id), null);
    if (message.type === "start" || message.type === "turn") this.ask(match, message);
    if (message.type === "result") match.rounds.push([message.move, message.report]);
    if (message.type === "end") this.end(match);
    if (message.type === "fault") {
      if (!match.explained) this.page.log(`Fault: ${message.message}`, "error");
      match.explained = false;
    }
  }

  end(match) {
    this.matches.delete(match.id);
    if (match.runner === this.runner) this.runner.forget(match);
    else match.runner.remove();
  }

  ask(match, { type, id, question, deadline }) {
    const turn = type === "turn" && { question, retrace: !match.wasAsked && question === null };
    match.wasAsked ||= Boolean(turn);
    match.runner.ask(match, turn, deadline && deadline * SHARE_OF_DEADLINE, ({ json, error }) => {
      if (json?.length > LONGEST_MOVE) error = `A move is at most ${LONGEST_MOVE} characters of JSON.`;
      let reply;
      if (error === undefined) reply = turn ? { type: "move", id, move: readJson(json) } : { type: "ready", id };
      else {
        this.page.log(error, "error");
        match.explained = true;
        reply = { type: "fail", id, message: error.slice(0, LONGEST_MOVE) };
      }
      match.replies.set(id, reply);
      this.send(reply);
    });
  }

  /** Answers go together, but none waits long for the rest. */
  send(reply) {
    const flush = () => {
      clearTimeout(this.flushing);
      this.socket.send(...this.unsent.splice(0));
    };
    this.unsent.push(reply);
    if (!this.runner.calls.length) flush();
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
