// The phone's side of "Check this room": tries a websocket, then has the arena try to reach this device.
import { post } from "/static/js/api.js";
import { el, icon } from "/static/js/dom.js";
import { follow } from "/static/js/socket.js";

const SOCKET_MILLISECONDS = 5000;
const findings = document.getElementById("findings");

function report(good, words) {
  const line = el(`p.notice.${good ? "success" : "warning"}`, icon(good ? "check" : "warning"), " ", words);
  document.getElementById("checking").before(line);
}

const socketWorks = await new Promise((answer) => {
  follow("/ws/room", () => answer(true));
  setTimeout(() => answer(false), SOCKET_MILLISECONDS);
});
report(socketWorks, socketWorks ? "Live updates arrive." : "Live updates do not arrive: a proxy blocks websockets.");
try {
  const { reached_back: reached } = await post("/api/room/checks", {
    code: findings.dataset.code,
    socket_works: socketWorks,
  });
  report(
    reached,
    reached ? "The arena reaches this device." : "This device did not answer the arena. Bots here should connect out.",
  );
} catch (refusal) {
  report(false, refusal.message);
}
document.getElementById("checking").remove();
