// Calls the arena's JSON API as the visitor, and shows what it refuses.
import { el } from "./dom.js";

const TOAST_MILLISECONDS = 7000;

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Resolves to the reply's JSON, or to its text if it is HTML, or rejects with a Refusal. One that nobody catches is
 * shown as a toast.
 * @type {<Method extends string, Path extends string>(method: Method, path: Path, body?: object) =>
 *   Promise<Reply<Method, Path>>}
 */
export const request = async (method, path, body) => {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRFToken": document.querySelector("meta[name=csrf-token]").getAttribute("content"),
  };
  const response = await fetch(path, {
    method,
    headers,
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Refusal("The arena cannot be reached. Is it still running?", 0);
  });
  if (!response.ok) throw new Refusal(reasonIn(await response.text(), response.status), response.status);
  if (response.status === 204) return null;
  const kind = response.headers.get("Content-Type").includes("json") ? "json" : "text";
  return response[kind]();
};

/** @type {<Path extends string>(path: Path) => Promise<Reply<"GET", Path>>} */
export const get = (path) => request("GET", path);
/** @type {<Path extends string>(path: Path, body?: object) => Promise<Reply<"POST", Path>>} */
export const post = (path, body = {}) => request("POST", path, body);

/** The cause that a refused request names, whether the API or a page refused it. */
function reasonIn(text, status) {
  let reason;
  try {
    reason = JSON.parse(text).detail;
  } catch {
    reason = new DOMParser().parseFromString(text, "text/html").querySelector("[data-refusal]")?.textContent;
  }
  return typeof reason === "string" ? reason : `The arena answered with error ${status}.`;
}

/** `tone` is "error", "warning", "success" or "info". */
export function toast(message, tone = "error") {
  const shelf = document.querySelector(".toasts");
  const note = el(`p.notice.toast.${tone}`, { onclick: () => note.remove() }, message);
  shelf.querySelector(".toast")?.remove();
  shelf.append(note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
}
