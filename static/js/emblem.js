// <bot-emblem name="ada">: a robot's face on a shield. The name alone decides it, so it is the same everywhere.
import { el, svg } from "./dom.js";

const INK = "#1d1640";
const FACE = "#fff8e8";
const COLOURS = [
  "#ff6b57",
  "#ff9a3d",
  "#f5c030",
  "#a5cf3c",
  "#3cc483",
  "#2cc5c9",
  "#4aa8ff",
  "#7d8cff",
  "#b07cff",
  "#ec74dc",
  "#ff7aa8",
  "#c9a27a",
];
const SHIELDS = [
  "M3 3h42v24c0 10-10 16-21 19C13 43 3 37 3 27z",
  "M15 2h18l13 13v18L33 46H15L2 33V15z",
  "M3 45V23a21 21 0 0 1 42 0v22z",
  "M3 3h42v33L24 46 3 36z",
  "M24 2a22 22 0 1 0 0 44 22 22 0 0 0 0-44z",
  "M3 3h42v42l-21-3-21 3z",
];
const CRESTS = [
  "M24 16v-5M24 7a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  "M13 20l-1-10 8 6zM35 20l1-10-8 6z",
  "M16 17V9l4 3 4-5 4 5 4-3v8z",
  "M19 16l-3-6M29 16l3-6",
  "M21 17V8h6v9z",
  "M7 22h5v8H7zM36 22h5v8h-5z",
  "M24 16V7l8 2.5-8 2.5",
];
const HEADS = [
  "M14 16h20a3 3 0 0 1 3 3v14a3 3 0 0 1-3 3H14a3 3 0 0 1-3-3V19a3 3 0 0 1 3-3z",
  "M11 36V26a13 11 0 0 1 26 0v10z",
  "M16 15h16l5 5v11l-6 6H17l-6-6V20z",
  "M11 16h26v10a13 12 0 0 1-26 0z",
];
// Strokes, with their widths.
const EYES = [
  ["M19 24v.1M29 24v.1", 5],
  ["M18 24h12", 5],
  ["M16 22l5 3M32 22l-5 3", 3],
  ["M19 22v3M29 22v3", 3.5],
  ["M24 23.5v.1", 8],
  ["M16 25l3-3 3 3M26 25l3-3 3 3", 2.2],
  ["M17 24v.1M24 24v.1M31 24v.1", 4],
];
const MOUTHS = ["M20 31h8", "M19 30q5 4 10 0", "M20 30v3M24 30v3M28 30v3", "M18 32l3-2 3 2 3-2 3 2", "M21 32l7-2"];

/** A function that picks from lists, always the same way for one name. */
function pickerFor(name) {
  let state = 1689;
  for (const letter of name) state = Math.imul(state ^ letter.codePointAt(0), 16777619);
  return (options) => {
    state = Math.imul(state ^ (state >>> 15), 2246822507) + 1;
    return options[(state >>> 8) % options.length];
  };
}

/** The colour of a name's shield. */
export const colourOf = (name) => pickerFor(name)(COLOURS);

/** A different colour for each player in a match: its shield's own, unless an earlier seat has that. */
export function coloursOf(players) {
  const own = players.map(({ name }) => colourOf(name));
  const spare = COLOURS.filter((colour) => !own.includes(colour));
  const another = (seat) =>
    spare.splice(spare.length >> 1, 1)[0] ?? `oklch(${62 + 11 * (seat % 3)}% 0.12 ${(seat * 137.5) % 360})`;
  return own.map((colour, seat) => (own.indexOf(colour) === seat ? colour : another(seat)));
}

/** `colour` is optional, in place of the name's own. */
export const emblem = (name, colour) => el("bot-emblem", { name, colour });

function draw(element) {
  const name = element.getAttribute("name") ?? "";
  const pick = pickerFor(name);
  const [colour, shield, crest, head, [eyes, eyeWidth], mouth] = [COLOURS, SHIELDS, CRESTS, HEADS, EYES, MOUTHS].map(
    pick,
  );
  const pen = { fill: "none", stroke: INK, "stroke-width": 2, "stroke-linecap": "round", "stroke-linejoin": "round" };
  return svg(
    "svg",
    { viewBox: "0 0 48 48", display: "block", "aria-hidden": "true", ...pen },
    svg("path", { d: shield, fill: element.getAttribute("colour") ?? colour }),
    svg("path", { d: crest, fill: INK }),
    svg("path", { d: head, fill: FACE }),
    svg("path", { d: eyes, "stroke-width": eyeWidth }),
    svg("path", { d: mouth }),
  );
}

customElements.define(
  "bot-emblem",
  class extends HTMLElement {
    static observedAttributes = ["name", "colour"];

    // Boards build many emblems only to compare them with the page, so one is drawn only once it is shown.
    connectedCallback() {
      if (!this.shadowRoot) this.attachShadow({ mode: "open" }).append(draw(this));
    }

    attributeChangedCallback() {
      this.shadowRoot?.replaceChildren(draw(this));
    }
  },
);
