// A shower of confetti over the nearest positioned element.
import { el, loadStyles } from "./dom.js";

export function confetti(count, delaySeconds = 0) {
  loadStyles("/static/css/confetti.css");
  const scrap = (_, index) =>
    el("i", { style: { "--x": Math.random(), "--wait": Math.random(), "--hue": (index * 47) % 360 } });
  return el(
    "div.confetti",
    { "aria-hidden": "true", style: { "--delay": `${delaySeconds}s` } },
    Array.from({ length: count }, scrap),
  );
}
