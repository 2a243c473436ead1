// The slides with no table in them: the rules, the finalists, the freeze, the podium and the demo's end.
import "/static/js/board.js";
import { count } from "/static/js/board-parts.js";
import { confetti } from "/static/js/confetti.js";
import { el, icon, morph } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { largestSize, overflows, Pages } from "./fitting.js";

const MARGIN_PIXELS = 10;
const CONFETTI = 120;
// The winner arrives last, and the headline must not name it sooner.
const SECONDS_UNTIL_THE_WINNER = 4.2;

export function rules(root) {
  return {
    draw({ content: { game, cards } }) {
      const [ofTheGame, ofTheFormat] = cards.map(([name, tagline, goal]) => [
        el("h2", name),
        el("p", tagline),
        el("p.rule-goal", goal),
      ]);
      morph(
        root,
        el("div.rule-card.rays", el("game-poster", { game }), ofTheGame),
        el("div.rule-card.rays", icon("trophy"), ofTheFormat),
      );
      largestSize(root, [1.4, 1.2, 1], () => ![...root.children].some(overflows));
    },
  };
}

export function yourTurn(root) {
  root.classList.add("rays");
  root.append(...document.getElementById("your-turn").children);
  return {};
}

export function versus(root) {
  root.classList.add("rays");
  const finalist = ({ name, seed, wins }) =>
    el(
      "div.finalist",
      emblem(name),
      el("b.display.name", name),
      el("p", [seed && `Seed ${seed}`, wins && `${count(wins, "win")} so far`].filter(Boolean).join(" · ")),
    );
  return {
    draw({
      content: {
        sides: [first, second],
        stakes,
      },
    }) {
      morph(root, finalist(first), el("b.display.v", "v"), second && finalist(second), el("p.stakes", stakes));
      largestSize(root, [1.5, 1.25, 1], () => [...root.children].every((each) => each.offsetTop >= MARGIN_PIXELS));
    },
  };
}

export function frozen(root) {
  root.classList.add("rays");
  root.append(
    el(
      "p.display.mystery",
      { "aria-hidden": "true" },
      [..."???"].map((mark) => el("span", mark)),
    ),
    el("h2", "The standings are frozen"),
    el("p", "New results stay secret for now. Stay for the reveal."),
  );
  return {};
}

export function podium(root) {
  root.classList.add("rays");
  const steps = el("ol.podium.plain", { "aria-label": "Podium" });
  root.append(steps, confetti(CONFETTI, SECONDS_UNTIL_THE_WINNER));
  let pages = [];
  return {
    draw({ content: { places } }) {
      const ranks = [...new Set(places.map(({ rank }) => rank))];
      morph(
        steps,
        ranks.map((rank) => {
          const sharing = places.filter((place) => place.rank === rank);
          const people = sharing.map(({ name }) =>
            el("div.medallist", rank === 1 && sharing.length === 1 && icon("crown"), emblem(name), el("b.name", name)),
          );
          return el(
            "li",
            { "data-rank": rank },
            el("div.medallists", { class: sharing.length > 1 ? "shared" : null }, people),
            el("span.step.display", rank),
          );
        }),
      );
      const boxes = [...steps.querySelectorAll(".medallists")];
      largestSize(steps, [1.6, 1.4, 1.2, 1], () => !boxes.some(overflows));
      pages = boxes.map((box) => new Pages(box));
    },
    tick(time, { lines }) {
      pages.forEach((each) => each.tick(time));
      return { line: time < SECONDS_UNTIL_THE_WINNER ? "" : lines[0].text };
    },
  };
}
