import { post } from "/static/js/api.js";
import "/static/js/board.js";
import { LookBack } from "/static/features/watching/replays/look-back.js";
import { OwnBot } from "/static/features/watching/replays/own-bot.js";
import { isSaved, readPart } from "/static/features/watching/replays/parts.js";
import { openReplay } from "/static/features/watching/replays/replay.js";
import { hasEnded } from "/static/js/board-parts.js";
import { copy } from "/static/js/copy.js";
import { onKeys } from "/static/js/keys.js";
import { refresh } from "/static/js/live.js";
import { launch, paceOf } from "./launcher.js";
import { Stepper } from "./stepper.js";

const page = document.getElementById("match");
const board = page.querySelector("match-board");
const faults = document.getElementById("faults");
const api = `/api/matches/${page.dataset.match}`;
const stepper = page.querySelector("[data-step]") && new Stepper(page, () => page.dataset.match);
const lookBack = "ended" in page.dataset ? null : new LookBack(page, board);
const ownBot = document.getElementById("own-bot") && new OwnBot(page, board);

const on = (part, type, action) => page.querySelector(`[data-${part}]`)?.addEventListener(type, action);

const fillScreen = () => (document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen?.());
page.querySelector("[data-full-screen]").hidden = !document.fullscreenEnabled;
on("full-screen", "click", fillScreen);
onKeys({ f: fillScreen });

on("share", "click", () => copy(replay?.link ?? location.href));
on("set-pace", "change", ({ target }) => post(`${api}/pace`, paceOf(target.value, page.dataset.pace)));
on("rerun", "click", async () => location.assign(`/matches/${(await post(`${api}/rerun`)).id}`));
page.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-rematch]")) return;
  const { game, settings, stepped, pace, hurries } = board.latest;
  // A visitor has one table, so a stepped rematch would void the one that they are at now.
  const pacing = stepped ? paceOf("auto", page.dataset.pace) : { pace, hurry: hurries };
  return launch({ game, settings, players: page.dataset.players.split(" "), ...pacing });
});

let faultsSeen = "";
let endedWith;
let replay;

// A link to a round must not show the result while the replay loads.
board.held = "ended" in page.dataset && location.hash.startsWith("#round=");

async function hear(snapshot) {
  const names = JSON.stringify(snapshot.players.map((player) => player.name));
  stepper?.hear(snapshot);
  ownBot?.hear(snapshot);
  const count = snapshot.players.reduce((sum, player) => sum + player.faults, 0);
  faults.hidden = !count;
  // Faults are stored a little after they show, and at the latest when the status changes.
  if (count && !isSaved && faultsSeen !== `${count} ${snapshot.status}`) refresh(faults);
  faultsSeen = `${count} ${snapshot.status}`;
  if (!hasEnded(snapshot)) {
    // A match that the organiser has played again starts from nothing.
    if (endedWith) location.replace(location.pathname);
  } else if (endedWith) {
    // A name that the organiser hides or changes is also in the moments and the charts.
    if (endedWith !== names) location.reload();
  } else {
    endedWith = names;
    page.querySelector("[data-while-open]")?.remove();
    for (const part of page.querySelectorAll("[data-once-ended]")) part.hidden = false;
    lookBack?.close();
    if (!isSaved) refresh(document.getElementById("facts"));
    replay = await openReplay(page, board);
    if (!replay) board.show(snapshot);
  }
}

board.addEventListener("snapshot", () => hear(board.latest));
if (isSaved) readPart(page.dataset.match, "snapshot").then((snapshot) => board.hear(snapshot));
else if (board.latest) hear(board.latest);
