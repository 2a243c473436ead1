// Finds the first syntax error in a program without running it. It has sandboxes of its own, so no match waits for it.
import { openFrame, Runner } from "./runner.js";

let javaScriptReader, pythonReader;

/**
 * Resolves to {line, error}, or to null if the program can be read.
 * @param {import("./languages.js").Program} program
 */
export async function syntaxErrorIn({ language, text }) {
  const code = language.runnable(text);
  const { line, error } = await (language.name === "python" ? inPython(code, language) : inJavaScript(code));
  return error ? { line: Math.min(line || 1, code.trimEnd().split("\n").length), error } : null;
}

function inPython(code, language) {
  pythonReader ??= new Runner(language, { print() {} });
  return pythonReader.check(code);
}

async function inJavaScript(code) {
  javaScriptReader ??= openFrame();
  const { port1, port2 } = new MessageChannel();
  javaScriptReader.send({ check: code }, port2);
  const { message, line } = await new Promise((done) => {
    port1.onmessage = ({ data }) => done(data);
  });
  port1.close();
  const words = String(message).match(/SyntaxError: .*/)?.[0];
  const hint = /end of (input|script)/.test(words) ? ". A bracket or a quote above is never closed." : "";
  return { line: Number(line), error: words && words + hint };
}
