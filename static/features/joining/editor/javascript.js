// Runs JavaScript in the sandbox's worker. The function is sent there as text, so it can use nothing outside itself.

export function startJavaScript(host, { starter, moves }) {
  const TURNS_BETWEEN_CHECKS = 256;
  // Comments and strings come first, so that a loop's keyword inside one is passed over.
  const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|(["'])(?:\\.|(?!\1).)*\1|`(?:\\.|[^`])*`/;
  const LOOP = /(?<![.\w$])(?<loop>while\s*\(|for\s*\((?:[^;(){}"'`]|\([^;()"'`]*\))*;)(?=(?<empty>\s*;)?)/;
  const LOOP_CONDITION = new RegExp(`${COMMENT_OR_STRING.source}|${LOOP.source}|\\n`, "g");
  // The starter shows how this game's kit calls the function: with one object of all it may need, or with the question.
  const [, name, takesAll] = starter.match(/^function (\w+)\((\{)?/m);
  const compiled = new Map();
  let current;

  const inWords = (value) => {
    try {
      return (typeof value === "object" && !(value instanceof Error) && JSON.stringify(value)) || String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  };
  // WebKit leaves evaluated code out of the stack, but gives its errors a `line` and no `sourceURL`.
  const explain = (error) => ({
    error: inWords(error),
    line: Number(String(error?.stack).match(/your-bot\.js:(\d+)/)?.[1] ?? (error?.sourceURL ? 0 : error?.line)),
  });
  for (const level of ["log", "info", "warn", "error", "debug"]) {
    console[level] = (...values) => host.print(values.map(inWords).join(" "));
  }
  for (const type of ["error", "unhandledrejection"]) {
    addEventListener(type, (event) => {
      const { error, reason } = /** @type {any} */ (event);
      host.print(explain(error ?? reason).error);
      event.preventDefault();
    });
  }

  // Nothing can interrupt JavaScript, so each loop's condition is made to call this.
  let turns = 0;
  function $loop(line) {
    if (--turns > 0) return true;
    if (host.mustStop(() => line)) throw new Error("It was stopped.");
    turns = TURNS_BETWEEN_CHECKS;
    return true;
  }
  function withStoppableLoops(code) {
    let line = 1;
    return code.replace(LOOP_CONDITION, (text, ...rest) => {
      const { loop, empty } = rest.at(-1);
      line += text.split("\n").length - 1;
      return loop ? `${text}$loop(${line})${empty ? "" : ","}` : text;
    });
  }

  Object.assign(globalThis, { MEMORY: {}, MOVES: moves, $loop });
  const ownGlobals = new Set(Object.keys(globalThis));

  /** A variable that was never declared lands on globalThis, so each match's are put there for its calls. */
  function switchTo(globals) {
    if (globals === current) return;
    for (const key of Object.keys(globalThis)) {
      if (ownGlobals.has(key)) continue;
      if (current) current[key] = globalThis[key];
      delete globalThis[key];
    }
    current = globals;
    Object.assign(globalThis, globals);
  }

  function compile(code) {
    const found = [name, "chooseMove", "move"].map((each) => `typeof ${each} === "function" && ${each}`).join("||");
    // biome-ignore lint: An indirect eval, so that the code sees none of these variables and keeps its line numbers.
    return (0, eval)(`(() => {${withStoppableLoops(code)}\n;return ${found}})\n//# sourceURL=your-bot.js`);
  }

  function open(code, briefing) {
    const [globals, ownMoves, reports] = [{}, [], []];
    let choose;

    function load() {
      switchTo(globals);
      if (!compiled.has(code)) compiled.set(code, compile(code));
      choose ||= compiled.get(code)();
      if (!choose) throw `The program has no function named ${name}.`;
    }
    function call(question, played) {
      if (!takesAll) return choose(question);
      const [mine, theirs] = [ownMoves.slice(0, played), reports.slice(0, played)]; // The program may change these.
      return choose({ ...question, turn: question, mine, theirs, history: theirs, briefing });
    }
    async function move(question, retrace) {
      load();
      // A match that is taken up after a restart is gone through again, to bring its variables up to date.
      const giveUp = Date.now() + 1000;
      for (let played = 0; retrace && played < ownMoves.length && Date.now() < giveUp; played++) {
        try {
          await call(null, played);
        } catch {}
      }
      const value = await call(question);
      const json = JSON.stringify(value) ?? "null";
      return { json, shown: json === "null" ? String(value) : json };
    }

    return {
      learn(own, report) {
        ownMoves.push(own);
        if (report !== null) reports.push(report);
      },
      load: () => Promise.resolve().then(load).catch(explain),
      move: (question, retrace) => move(question, retrace).catch(explain),
    };
  }

  return { open, prepare: () => compiled.clear() };
}
