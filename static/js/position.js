// Shows any JSON position or move, for a game that brings no drawing of its own. The styles are in css/board.css.
import { el } from "./dom.js";

const BLANKS = [null, "", ".", " "];
const spaced = (key) => key.replaceAll("_", " ");
const isSimple = (value) => value === null || typeof value !== "object";

/** {"heap": 0, "take": 2} as "heap 0, take 2". */
export function inWords(value) {
  if (isSimple(value)) return String(value ?? "–");
  if (Array.isArray(value)) return value.map((part) => (isSimple(part) ? inWords(part) : `(${inWords(part)})`)).join(", ");
  return Object.entries(value).map(([key, part]) => `${spaced(key)} ${inWords(part)}`).join(", ");
}

export function positionView(value) {
  if (isSimple(value)) return el(BLANKS.includes(value) ? "span.value.blank" : "span.value", inWords(value));
  if (!Array.isArray(value)) {
    return el("dl.position", Object.entries(value).map(([key, part]) => el("div", el("dt", spaced(key)), el("dd", positionView(part)))));
  }
  const rows = asGrid(value);
  if (rows) return el("div.squares", { style: { "--columns": rows[0].length } }, rows.flat().map(positionView));
  return el("div.list", (value.length ? value : [null]).map(positionView));
}

/** Rows of one length make a grid: lists of simple values, or strings of marks such as "X.O". */
function asGrid(list) {
  const marks = list.every((row) => typeof row === "string" && /^(?:[^\p{L}\p{N}]|\p{Lu})+$/u.test(row)) && /[^\p{L}]|^[XO]+$/u.test(list.join(""));
  const rows = marks ? list.map((row) => [...row]) : list;
  const even = rows.every((row) => Array.isArray(row) && row.length > 1 && row.length === rows[0].length && row.every(isSimple));
  return rows.length > 1 && even ? rows : null;
}
