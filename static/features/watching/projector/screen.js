// Full screen, staying awake, and hiding the pointer and buttons when the mouse rests.

const IDLE_MILLISECONDS = 3000;

let idleTimer;
function wake() {
  document.body.classList.remove("idle");
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => document.body.classList.add("idle"), IDLE_MILLISECONDS);
}

function fillScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// Browsers grant this only on localhost and https, and take it back when the tab is hidden.
// Safari grants it only during a press, so each press asks again until the page has it.
let lock;
async function stayAwake() {
  if (lock && !lock.released) return;
  lock = await navigator.wakeLock?.request().catch(() => null);
}

const button = document.getElementById("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", fillScreen);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "f" && !ctrlKey && !metaKey && fillScreen());
for (const type of ["pointermove", "pointerdown", "keydown"]) addEventListener(type, wake);
for (const type of ["visibilitychange", "click", "keydown"]) document.addEventListener(type, stayAwake);
stayAwake();
