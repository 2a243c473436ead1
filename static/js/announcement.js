// Keeps the organiser's announcement current on every page.
import { follow } from "./socket.js";

const banner = document.getElementById("announcement");

if (banner) {
  follow("/ws/announcement", ({ text }) => {
    if (text === banner.textContent) return;
    banner.textContent = text;
    banner.classList.add("fresh");
  });
  banner.addEventListener("animationend", () => banner.classList.remove("fresh"));
}
