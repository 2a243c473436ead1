// Shows any JSON position or move, for a game that brings no drawing of its own. The styles are in css/board.css.
import { el } from "./dom.js";

const TILE = 2.2;
const BLANKS = [null, "", ".", " "];
const spaced = (key) => key.replaceAll("_", " ");
const isSimple = (value) => value === null || typeof value !== "object";

/** {"heap": 0, "take": 2} as "heap 0, take 2". */
export function inWords(value) {
  if (isSimple(value)) return String(value ?? "–");
  if (Array.isArray(value))
    return value.map((part) => (isSimple(part) ? inWords(part) : `(${inWords(part)})`)).join(", ");
  return Object.entries(value)
    .map(([key, part]) => `${spaced(key)} ${inWords(part)}`)
    .join(", ");
}

/** With the value as it was `before`, the tiles that have changed are marked. */
export function positionView(value, before) {
  if (isSimple(value)) {
    const changed = before !== undefined && before !== value;
    return el(
      BLANKS.includes(value) ? "span.value.blank" : "span.value",
      { class: changed ? "changed" : null },
      inWords(value),
    );
  }
  if (!Array.isArray(value)) {
    return el(
      "dl.position",
      Object.entries(value).map(([key, part]) =>
        el("div", el("dt", spaced(key)), el("dd", positionView(part, before?.[key]))),
      ),
    );
  }
  const rows = asGrid(value);
  if (rows) {
    const cells = rows.map((row, y) => row.map((cell, x) => positionView(cell, before?.[y]?.[x])));
    return el("div.squares", { style: { "--columns": rows[0].length } }, cells);
  }
  return el(
    "div.list",
    (value.length ? value : [null]).map((part, index) => positionView(part, before?.[index])),
  );
}

/** About how wide and high its view is in em, if nothing wraps. */
export function extentOf(value) {
  if (isSimple(value)) return [Math.max(TILE, 1.2 + 0.7 * inWords(value).length), TILE];
  const rows = Array.isArray(value) && asGrid(value);
  if (rows) return [Math.max(...rows.map((row) => extentOf(row)[0])), TILE * rows.length];
  const parts = Object.values(value).map(extentOf);
  const caption = Array.isArray(value) ? 0 : 1.2;
  return [
    parts.reduce((sum, [width]) => sum + width + caption, 0),
    Math.max(TILE, ...parts.map(([, height]) => height)) + caption,
  ];
}

/** Rows of one length make a grid: lists of simple values, or strings of marks such as "X.O" or "..aaA". */
function asGrid(list) {
  const isText = list.every((row) => typeof row === "string");
  const inCapitals =
    isText && /^(?:[^\p{L}\p{N}]|\p{Lu})+$/u.test(list.join("")) && /[^\p{L}]|^[XO]+$/u.test(list.join(""));
  // Words and numbers do not have two dots or hashes in a row.
  const marks = inCapitals || (isText && list.some((row) => /[.#]{2}/.test(row)));
  const rows = marks ? list.map((row) => [...row]) : list;
  const even = rows.every(
    (row) => Array.isArray(row) && row.length > 1 && row.length === rows[0].length && row.every(isSimple),
  );
  return rows.length > 1 && even ? rows : null;
}
