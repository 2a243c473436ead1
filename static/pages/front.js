import { onSubmit, post, toast } from "/static/js/api.js";
import "/static/js/board.js";
import { count, nameList } from "/static/js/board-parts.js";
import { el, morph } from "/static/js/dom.js";
import { follow } from "/static/js/socket.js";
import { setUpLauncher } from "./launcher.js";
import { Table } from "./table.js";

const [table, launcher, scan, addBot] = ["table", "launcher", "scan", "add-bot"].map((id) => document.getElementById(id));

if (table) new Table(table);
if (launcher) setUpLauncher(launcher);

document.querySelector("[data-scan]").addEventListener("click", () => post("/api/scan"));

follow("/ws/scan", ({ running, done, total, found, networks }) => {
  const covered = nameList(networks, 5);
  const words = running ? `Scanning ${covered}: ${done} of ${total}` : `Found ${count(found, "player")} on ${covered}.`;
  morph(
    scan,
    running && el("progress", { value: done, max: total, "aria-label": "Scan" }),
    el("p", networks.length ? words : "Scanning is switched off."),
  );
  // Once a scan has come back with nobody, what to check is worth the room.
  if (!running && networks.length && scan.hasAttribute("data-running")) document.querySelector(".nobody")?.setAttribute("open", "");
  scan.toggleAttribute("data-running", running);
});

if (addBot) {
  onSubmit(addBot, async (fields) => {
    const bot = await post("/api/bots", { url: fields.get("url"), game: addBot.dataset.game });
    addBot.reset();
    toast(`${bot.name} is on the roster.`, "success");
  });
}
