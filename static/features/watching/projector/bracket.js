// A knockout. It shows the whole bracket if that fits, and otherwise the round in hand and the next, in parts.

import { figure } from "/static/js/board-parts.js";
import { el, icon } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { largestSize, overflows, Pages } from "./fitting.js";

const SIZES = [1.6, 1.3, 1.15, 1];
const EM_BESIDE_A_NAME = 7;
const EM_A_LETTER = 0.62;
const MOST_CARDS_HIGH = 8;

const isContested = (tie) => tie && tie.status !== "bye";

/** A match or a tie. */
export function card({ sides, status, tag }) {
  return el(
    "div.tie",
    { class: status },
    sides.map(({ name, seed, figure: score, outcome }) =>
      seed
        ? el(
            "p",
            { class: outcome },
            emblem(name),
            el("span.name", name),
            outcome === "win" && icon("check"),
            score !== null && el("b", typeof score === "number" ? figure(score) : score),
          )
        : el("p.open", name === "Bye" ? name : "?"),
    ),
    tag && el("p.tag", tag),
  );
}

export function bracket(root) {
  let pages;
  return {
    draw({ content: { columns, focus } }) {
      const last = columns.length - 1;
      const longest = Math.max(
        ...columns[focus].cards.flatMap((each) => each?.sides.map(({ name }) => name.length) ?? 0),
      );
      // A long name may take two lines.
      const narrowest = EM_BESIDE_A_NAME + EM_A_LETTER * Math.max(Math.min(longest, 8), longest / 2);
      const wideEnough = (first, final) =>
        root.clientWidth / (final - first + 1) >= narrowest * parseFloat(getComputedStyle(root).fontSize);
      const layOut = (first, final) => {
        root.style.setProperty("--columns", final - first + 1);
        root.replaceChildren(
          el(
            "div.round-titles",
            columns
              .slice(first, final + 1)
              .map(({ title }, index) => el("h2", { class: first + index === focus ? "now" : null }, title)),
          ),
          el(
            "div.branches",
            columns[final].cards.map((_, index) => branch(columns, first, focus, final, index)),
          ),
        );
        return root.lastChild;
      };
      const whole = [
        ...Array.from({ length: focus + 1 }, (_, first) => [first, last]).filter(([first]) =>
          columns[first].cards.some(isContested),
        ),
        [focus, Math.min(focus + 2, last)],
        [focus, Math.min(focus + 1, last)],
      ];
      const fitsWhole = whole.some(([first, final]) => {
        if (columns[first].cards.length > 2 * MOST_CARDS_HIGH) return false;
        const box = layOut(first, final);
        return largestSize(root, SIZES, () => wideEnough(first, final) && !overflows(box));
      });
      if (!fitsWhole) {
        root.style.fontSize = "1rem";
        const next = Math.min(focus + 1, last);
        const box = layOut(focus, next);
        if (!wideEnough(focus, next) || [...box.children].some((each) => each.offsetHeight > box.clientHeight))
          layOut(focus, focus);
      }
      pages = new Pages(root.lastChild);
    },
    tick: (time, { seconds }) => ({ detail: pages.tick(time, seconds) }),
  };
}

/** A tie with those that lead to it, back to the column `first`. Byes are left out. */
function branch(columns, first, focus, column, index) {
  const own = columns[column].cards[index];
  if (column <= focus && !isContested(own)) return null;
  const halves = column > first && columns[column - 1].cards.length > columns[column].cards.length;
  const sources = column === first ? [] : halves ? [2 * index, 2 * index + 1] : [index];
  const feeders = sources.map((source) => branch(columns, first, focus, column - 1, source)).filter(Boolean);
  const drawn = card(own ?? { sides: [{ name: "Bye" }] });
  drawn.classList.toggle("filled", column === focus + 1);
  return el("div.branch", feeders.length > 0 && el("div.feeders", feeders), drawn);
}
