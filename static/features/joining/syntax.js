// Finds the first syntax error in a program without running it. The sandbox frame does the reading: see sandbox.js.
import { el } from "/static/js/dom.js";

const frame = el("iframe", { src: "/join/sandbox", sandbox: "allow-scripts", hidden: true, title: "Syntax check" });
const framed = new Promise((done) => frame.addEventListener("load", done));
document.body.append(frame);

/** Resolves to {line, message}, or to null if the program can be read. */
export async function syntaxErrorIn(code) {
  await framed;
  const { port1, port2 } = new MessageChannel();
  frame.contentWindow.postMessage({ check: code }, "*", [port2]);
  const { message, line } = await new Promise((done) => (port1.onmessage = ({ data }) => done(data)));
  port1.close();
  const words = String(message).match(/SyntaxError: (.*)/)?.[1];
  if (!words) return null;
  const hint = /end of (input|script)/.test(words) ? ". A bracket or a quote above is never closed" : "";
  return { line: Math.min(Number(line), code.trimEnd().split("\n").length), message: `${words}${hint}.` };
}
