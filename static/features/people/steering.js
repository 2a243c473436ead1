// Steering, for a game whose pieces keep moving: arrow keys, W A S D, swipes, or four buttons.
// The first turn waits for a direction. After that each turn goes the way that was last asked for.
import { el } from "/static/js/dom.js";

const WAYS = {
  up: { keys: ["ArrowUp", "KeyW"], sign: "↑", opposite: "down" },
  left: { keys: ["ArrowLeft", "KeyA"], sign: "←", opposite: "right" },
  down: { keys: ["ArrowDown", "KeyS"], sign: "↓", opposite: "up" },
  right: { keys: ["ArrowRight", "KeyD"], sign: "→", opposite: "left" },
};
// A quick "up, left" is a U-turn over two turns.
const MOST_QUEUED = 2;
const SWIPE_PIXELS = 22;

/** `moves` gives the game's move for each of up, down, left and right. */
export function steered({ moves }, choose) {
  const queued = [];
  let [heading, underWay, asked] = [null, false, false];
  const buttons = Object.entries(WAYS).map(([way, { sign }]) =>
    el("button", { value: way, "aria-label": way, onclick: () => steer(way) }, sign),
  );
  const hint = el("p.hint", "Steer with the arrow keys, or swipe. It starts when you do.");
  const element = el("div.steering", el("div.pad", buttons), hint);
  const inPlay = () => element.offsetParent !== null;

  function steer(way) {
    const last = queued.at(-1) ?? heading;
    // Turning straight back would be fatal, and is never meant.
    if (way === WAYS[last]?.opposite) return;
    if (way !== last && queued.length < MOST_QUEUED) queued.push(way);
    underWay = true;
    // It keeps its place, so that the buttons do not move under a finger.
    hint.style.visibility = "hidden";
    for (const button of buttons) button.ariaPressed = String(button.value === (queued.at(-1) ?? heading));
    answer();
  }

  function answer() {
    if (!asked || !underWay) return;
    [asked, heading] = [false, queued.shift() ?? heading];
    choose(moves[heading]);
  }

  addEventListener("keydown", (event) => {
    const way = Object.keys(WAYS).find((each) => WAYS[each].keys.includes(event.code));
    if (!way || !inPlay() || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    steer(way);
  });
  onSwipe((way) => inPlay() && steer(way));
  return {
    element,
    continuous: true,
    underWay: () => underWay,
    offer() {
      asked = true;
      answer();
    },
    // After a reload it waits again, and must know which way is backwards.
    watch({ recent }, seat) {
      if (!underWay) heading = Object.keys(WAYS).find((way) => moves[way] === recent.at(-1).moves[seat]) ?? null;
    },
  };
}

/** A finger need not be lifted between two turns. */
function onSwipe(act) {
  let from = null;
  addEventListener("pointerdown", (event) => {
    from = event;
  });
  addEventListener("pointermove", (event) => {
    if (!from || !event.buttons) return;
    const [across, down] = [event.clientX - from.clientX, event.clientY - from.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    from = event;
    if (Math.abs(across) > Math.abs(down)) act(across > 0 ? "right" : "left");
    else act(down > 0 ? "down" : "up");
  });
}
