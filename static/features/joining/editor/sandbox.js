// The only script of the sandbox frame, which has no origin and may contact nothing: see joining/editor.py.
// It starts a worker for each script that the editor hands it. The visitor's code runs only in that worker, which has
// no document to navigate and can be stopped in the middle of a loop.

/** @type {Worker | null} */
let running = null;

/** @param {string} source */
function startWorker(source) {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return { worker: new Worker(url), free: () => URL.revokeObjectURL(url) };
}

/**
 * A worker reads its whole script before it runs any, and reports a syntax error with its line.
 * The `throw` ends it there.
 */
function checkSyntax(code, port) {
  const { worker, free } = startWorker(`throw "readable";${code}`);
  worker.onerror = (event) => {
    event.preventDefault();
    port.postMessage({ message: event.message, line: event.lineno });
    worker.terminate();
    free();
  };
}

addEventListener("message", ({ source, data, ports }) => {
  if (source !== parent) return;
  if ("check" in data) return checkSyntax(data.check, ports[0]);
  running?.terminate();
  const { worker, free } = startWorker(data.script);
  worker.onmessage = free;
  worker.postMessage(null, [...ports]);
  running = worker;
});
