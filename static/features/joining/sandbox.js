// The only script of the sandbox frame, which has no origin and may contact nothing: see arena/features/joining/editor.py.
// It starts a worker for each port that the editor hands it. The visitor's code runs only in that worker, which has
// no document to navigate and can be stopped in the middle of a loop.

function inWorker() {
  const MOST_LINES_A_CALL = 50;
  const LONGEST_LINE = 1000;
  const SOURCE = "your-bot.js";
  const matches = new Map();
  let port, current;
  let lines = 0;

  const inWords = (value) => {
    try {
      return (typeof value === "object" && !(value instanceof Error) && JSON.stringify(value)) || String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };
  const explain = (error) => {
    const line = String(error?.stack).match(/your-bot\.js:(\d+)/)?.[1];
    return (inWords(error) + (line ? ` (line ${line})` : "")).slice(0, LONGEST_LINE);
  };
  const write = (...values) => {
    if (++lines <= MOST_LINES_A_CALL) port.postMessage({ log: values.map(inWords).join(" ").slice(0, LONGEST_LINE) });
    else if (lines === MOST_LINES_A_CALL + 1) port.postMessage({ log: "(The rest of this call's output is left out.)" });
  };
  for (const level of ["log", "info", "warn", "error", "debug"]) console[level] = write;
  onerror = (message, _file, _line, _column, error) => (write(explain(error ?? message)), true);
  onunhandledrejection = (event) => (write(explain(event.reason)), event.preventDefault());

  globalThis.MEMORY = {};
  const ownGlobals = new Set(Object.keys(globalThis));

  /** A variable that was never declared lands on globalThis, so each match's are put there for its calls. */
  function switchTo(match) {
    if (match === current) return;
    for (const name of Object.keys(globalThis)) {
      if (ownGlobals.has(name)) continue;
      if (current) current.globals[name] = globalThis[name];
      delete globalThis[name];
    }
    current = match;
    Object.assign(globalThis, match.globals);
    match.globals = {};
  }

  function load(code) {
    // Indirect, so that the code sees none of these variables and its line numbers are its own.
    const program = (0, eval)(`(() => {${code}\n;return typeof chooseMove === "function" && chooseMove})\n//# sourceURL=${SOURCE}`);
    const choose = program();
    if (!choose) throw new Error("The program has no function named chooseMove.");
    return choose;
  }

  function call({ choose, briefing, ...match }, question, played) {
    const [mine, theirs] = [match.mine.slice(0, played), match.theirs.slice(0, played)]; // The program may change these.
    return choose({ ...question, turn: question, mine, theirs, history: theirs, briefing });
  }

  async function carryOut({ key, opening, rounds, turn }) {
    if (opening) matches.set(key, { ...opening, mine: [], theirs: [], globals: {} });
    const match = matches.get(key);
    for (const [move, report] of rounds) {
      match.mine.push(move);
      if (report !== null) match.theirs.push(report);
    }
    switchTo(match);
    match.choose ??= load(match.code);
    if (!turn) return;
    // A match that is taken up after a restart is gone through again, to bring its variables up to date.
    const giveUp = Date.now() + 1000;
    for (let played = 0; turn.retrace && played < match.mine.length && Date.now() < giveUp; played++) {
      try {
        await call(match, null, played);
      } catch {}
    }
    return call(match, turn.question);
  }

  async function obey(orders) {
    for (const order of orders) {
      lines = 0;
      try {
        if (order.forget) matches.delete(order.key);
        else port.postMessage({ json: JSON.stringify(await carryOut(order)) ?? "null" });
      } catch (error) {
        port.postMessage({ error: explain(error) });
      }
    }
  }

  onmessage = ({ ports }) => {
    let done = Promise.resolve();
    [port] = ports;
    onmessage = null;
    port.onmessage = ({ data }) => (done = done.then(() => obey(data)));
  };
}

const program = URL.createObjectURL(new Blob([`(${inWorker})()`], { type: "text/javascript" }));
let worker;

/** A worker reads its whole script before it runs any, and reports a syntax error with its line. The `throw` ends it there. */
function check(code, port) {
  const script = URL.createObjectURL(new Blob([`throw "readable";${code}`], { type: "text/javascript" }));
  const reader = new Worker(script);
  reader.onerror = (event) => {
    event.preventDefault();
    port.postMessage({ message: event.message, line: event.lineno });
    reader.terminate();
    URL.revokeObjectURL(script);
  };
}

addEventListener("message", ({ source, data, ports }) => {
  if (source !== parent) return;
  if (data) return check(data.check, ports[0]);
  worker?.terminate();
  worker = ports.length ? new Worker(program) : null;
  worker?.postMessage(null, [...ports]);
});
