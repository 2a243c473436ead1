// The standings, alone or in a round robin's race. The leaders stay in view while the rest go by in pages.
import { count, figure } from "/static/js/board-parts.js";
import { el, morph, svg } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { card } from "./bracket.js";
import { fitList, largestSize, Pages } from "./fitting.js";

const LEADERS = 3;
const SIZES = [1.7, 1.4, 1.2, 1];
const CELLS = {
  W: "won",
  L: "lost",
  D: "level",
  w: "won.playing",
  l: "lost.playing",
  d: "level.playing",
  ".": "to-come",
};
const KEY = { won: "Won", lost: "Lost", level: "Drew", "level.playing": "In play" };
const KEY_BY_SCORE = { won: "Above average", lost: "Below", "level.playing": "In play" };
const GLIDE = { duration: 400, easing: "ease-in-out" };
const calm = matchMedia("(prefers-reduced-motion: reduce)");

const row = ({ name, rank, figure: points, gain, byes }) =>
  el(
    "li",
    { "data-key": name },
    el("span.rank", { "data-rank": rank }, rank ?? "–"),
    emblem(name),
    el("span.name", name, byes > 0 && el("span.byes", ` ${count(byes, "bye")}`)),
    gain && el("span.gain", gain),
    el("b.display", points),
  );

export function standings(root) {
  const [headings, list] = [el("div.ranking.headings"), el("ol.ranking.plain", { "aria-label": "Standings" })];
  root.append(headings, list);
  let pages;
  return {
    draw({ content: { rows, measure } }) {
      const heading = () =>
        el("p", el("span", "Bot"), rows[0]?.gain && el("span.gain", "This round"), el("b", measure));
      morph(headings, heading());
      morph(list, rows.map(row));
      list.style.setProperty("--widest-figure", `${Math.max(...rows.map((each) => String(each.figure).length))}ch`);
      fitList(list, rows, SIZES);
      // The heading of the gains stands above them only if the one beside it is as wide as its column.
      root.style.setProperty("--figure-column", `${list.querySelector("b")?.offsetWidth ?? 0}px`);
      const across = getComputedStyle(list).gridTemplateColumns.split(" ").length;
      morph(headings, Array.from({ length: across }, heading));
      Object.assign(headings.style, { width: `${list.offsetWidth}px`, gridTemplateColumns: `repeat(${across}, 1fr)` });
      pages = new Pages(list, across * Math.ceil(LEADERS / across));
    },
    tick: (time, { seconds }) => ({ detail: pages.tick(time, seconds) }),
  };
}

export function race(root) {
  const [caption, list, grid, closest] = [el("h2"), el("ol.ranking.plain"), el("div.results-grid"), el("div.closest")];
  const [key, highlights] = [el("p.grid-key"), el("h2")];
  root.append(
    el("div.part", caption, list),
    el("div.part", el("h2", "Every match"), key, grid),
    el("div.part", highlights, closest),
  );
  let pages;
  let finishes;
  let now = 0;
  return {
    draw({ content }) {
      const tops = new Map([...list.children].filter((item) => !item.hidden).map((item) => [item, item.offsetTop]));
      caption.textContent = content.measure + (content.provisional ? ", if it ended now" : "");
      highlights.textContent = content.by_score ? "Highest scores" : "Closest finishes";
      morph(
        key,
        Object.entries(content.by_score ? KEY_BY_SCORE : KEY).map(([look, words]) => el(`span.${look}`, words)),
      );
      morph(list, content.rows.map(row));
      largestSize(list, SIZES.slice(1));
      pages = new Pages(list, LEADERS);
      pages.tick(now);
      for (const [item, top] of calm.matches ? [] : tops) {
        if (!item.hidden && top !== item.offsetTop)
          item.animate({ translate: [`0 ${top - item.offsetTop}px`, "0 0"] }, GLIDE);
      }
      morph(grid, resultsGrid(content.grid, content.rows));
      morph(closest, content.closest.map(card));
      // A card that is taller than the whole box is left out.
      [...closest.children].filter((each) => each.offsetHeight > closest.clientHeight).forEach((each) => each.remove());
      finishes = new Pages(closest);
      finishes.tick(now);
    },
    tick(time, { content: { played, expected, provisional } }) {
      now = time;
      pages.tick(now);
      finishes.tick(now);
      return { detail: `${figure(played)} of ${figure(expected)} played`, badge: provisional && ["live", "Live"] };
    },
  };
}

/** A row and a column for each bot, best first. Each square is the row's result against the column. */
function resultsGrid(letters, rows) {
  const edge = Math.max(1, letters.length / 16);
  const size = letters.length + edge;
  const squares = letters.map((line, y) =>
    [...line].map(
      (letter, x) =>
        x !== y &&
        svg(`rect.${CELLS[letter]}`, { x: edge + x + 0.06, y: edge + y + 0.06, width: 0.88, height: 0.88, rx: 0.18 }),
    ),
  );
  const place = (name, x, y) =>
    el("bot-emblem", {
      name,
      style: { left: `${(100 * x) / size}%`, top: `${(100 * y) / size}%`, "--emblem": `${92 / size}%` },
    });
  const emblems = rows
    .slice(0, letters.length)
    .map(({ name }, index) => [place(name, 0, edge + index), place(name, edge + index, 0)]);
  return el(
    "div",
    svg("svg", { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "The result of each pair" }, squares),
    emblems,
  );
}
