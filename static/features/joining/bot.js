// The owner's part of a bot's page.
import { get, post, Refusal, toast } from "/static/js/api.js";
import { go, onSubmit } from "/static/js/forms.js";
import { updatePage } from "/static/js/live.js";
import { setUpPractice } from "./practice.js";

const LARGEST_HAND_IN = 1_000_000;
const part = (id) => document.getElementById(id);

async function isOnlineOrWanted() {
  /** @type {Api["BotDetails"]} */
  const { name, online } = await get(part("practice").dataset.botUrl);
  return online || confirm(`${name} is offline, so it will forfeit unless you start it at once. Play anyway?`);
}

async function handIn(fields) {
  const form = /** @type {HTMLFormElement} */ (part("hand-in-form"));
  const file = fields.get("code");
  if (file.size > LARGEST_HAND_IN)
    throw new Refusal(`A hand-in has at most 1 MB; this has ${file.size.toLocaleString("en")} bytes.`, 413);
  const { filename, version } = await post(`${form.action}?${new URLSearchParams({ filename: file.name })}`, file);
  form.reset();
  toast(`The arena keeps ${filename} as version ${version}.`, "success");
  await updatePage(form);
}

async function showSignInCode() {
  const form = part("code-request");
  const { code, seconds } = await post(form.getAttribute("action"));
  form.querySelector("output").textContent = code;
  form.querySelector("count-down").setAttribute("seconds", seconds);
  form.querySelector("[role=status]").hidden = false;
}

function showChosenKit() {
  for (const choice of /** @type {HTMLSelectElement[]} */ ([part("kit"), part("system")].filter(Boolean))) {
    for (const each of document.querySelectorAll(`[data-${choice.id}]`))
      each.hidden = each.dataset[choice.id] !== choice.value;
  }
}

const SET_UPS = {
  practice: (form) => setUpPractice(form, isOnlineOrWanted, (id) => go(`/matches/${id}`)),
  "hand-in-form": (form) => onSubmit(form, handIn),
  "code-request": (form) => onSubmit(form, showSignInCode),
  system(choice) {
    if (navigator.userAgent.includes("Windows")) choice.value = "windows";
    showChosenKit();
  },
};
const seen = new WeakSet();

/** Parts come and go as the page is updated, as when the bot is retired and brought back. */
function setUpNewParts() {
  for (const [id, setUp] of Object.entries(SET_UPS)) {
    if (!part(id) || seen.has(part(id))) continue;
    seen.add(part(id));
    setUp(part(id));
  }
}
setUpNewParts();
document.addEventListener("live:updated", setUpNewParts);
document.addEventListener("change", showChosenKit);
addEventListener("pageshow", showChosenKit);

// Shown as text to copy, since browsers block a download over plain HTTP.
document.addEventListener(
  "toggle",
  async (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!target.matches("details[data-text][open]")) return;
    target.querySelector("pre").textContent = await get(target.dataset.text);
  },
  { capture: true },
);

document.addEventListener("click", ({ target }) => {
  if (target.matches("a[href='#move']")) part("move").closest("details").open = true;
});
