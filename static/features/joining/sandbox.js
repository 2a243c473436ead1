// The only script of the sandbox frame, which has no origin and may contact nothing: see arena/features/joining/editor.py.
// It starts a worker for each port that the editor hands it. The visitor's code runs only in that worker, which has
// no document to navigate and can be stopped in the middle of a loop.

function inWorker() {
  const MOST_LINES_A_CALL = 50;
  const LONGEST_LINE = 1000;
  const SOURCE = "your-bot.js";
  let port, choose, briefing, mine, theirs;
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

  const orders = {
    load(order) {
      ({ briefing, mine, theirs } = order);
      // Indirect, so that the code sees none of these variables and its line numbers are its own.
      choose = (0, eval)(`${order.code}\n;typeof chooseMove === "function" && chooseMove\n//# sourceURL=${SOURCE}`);
      if (!choose) throw new Error("The program has no function named chooseMove.");
    },
    learn({ move, report }) {
      mine.push(move);
      theirs.push(report);
    },
    ask: ({ question }) => choose({ ...question, mine, theirs, briefing }),
  };

  onmessage = ({ ports }) => {
    [port] = ports;
    onmessage = null;
    port.onmessage = async ({ data }) => {
      lines = 0;
      try {
        const value = await orders[data.order](data);
        if (data.id) port.postMessage({ id: data.id, json: JSON.stringify(value) ?? "null" });
      } catch (error) {
        port.postMessage({ id: data.id, error: explain(error) });
      }
    };
  };
}

const program = URL.createObjectURL(new Blob([`(${inWorker})()`], { type: "text/javascript" }));
let worker;

addEventListener("message", ({ source, ports }) => {
  if (source !== parent) return;
  worker?.terminate();
  worker = ports.length ? new Worker(program) : null;
  worker?.postMessage(null, [...ports]);
});
