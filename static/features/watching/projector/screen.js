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
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});

const button = document.getElementById("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", fillScreen);
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "f" && !ctrlKey && !metaKey && fillScreen());
["pointermove", "pointerdown", "keydown"].forEach((type) => addEventListener(type, wake));
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
