import { post, toast } from "/static/js/api.js";
import { onSubmit } from "/static/js/forms.js";
import "/static/js/board.js";
import { el, morph } from "/static/js/dom.js";
import { follow } from "/static/js/socket.js";
import { setUpLauncher } from "./launcher.js";
import { Table } from "./table.js";

const [table, launcher, scan] = ["table", "launcher", "scan"].map((id) => document.getElementById(id));
/** @type {HTMLFormElement} */
const addBot = document.querySelector("#add-bot");

const picked = document.querySelector(".game-picker [aria-current]");
picked.parentElement.scrollLeft = picked.offsetLeft - picked.parentElement.offsetLeft - picked.offsetWidth;

if (table) new Table(table);
if (launcher) setUpLauncher(launcher);

document.querySelector("[data-scan]").addEventListener("click", () => post("/api/scan"));

follow("/ws/scan", ({ status, probed, total, found, networks, advice }) => {
  const words = {
    off: "Scanning is switched off.",
    idle: "No scan has run yet.",
    scanning: `Scanning: ${probed} of ${total} tried.`,
    done: found || document.querySelector("#roster li") ? "The scan is done." : "The scan found nobody.",
    failed: "The scan failed.",
  };
  const list = (tag, items) =>
    el(
      tag,
      items.map((item) => el("li", item)),
    );
  morph(
    scan,
    status === "scanning" && el("progress", { value: probed, max: total, "aria-label": "Scan" }),
    el("p", el("b", words[status])),
    list("ul.networks.plain", networks),
    advice.length > 0 &&
      el(
        "details.advice",
        { open: status === "failed" },
        el("summary", status === "failed" ? "What went wrong" : "Expected a bot here?"),
        list("ul", advice),
      ),
  );
});

// The event shapes the whole page. A table is none the worse for a reload.
let shownRoom;
follow("/ws/room", ({ event, guest_play: guestPlay, advertised_host: host }) => {
  const room = JSON.stringify([
    event?.id,
    event?.name,
    event?.game,
    event?.settings,
    event?.ends_at,
    event?.countdown_plan,
    guestPlay,
    host,
  ]);
  shownRoom ??= room;
  if (shownRoom !== room) location.reload();
});

if (addBot) {
  onSubmit(addBot, async (fields) => {
    const [bot] = await post("/api/bots/by-url", { url: fields.get("url"), game: addBot.dataset.game });
    addBot.reset();
    toast(`${bot.name} is on the roster.`, "success");
  });
}
