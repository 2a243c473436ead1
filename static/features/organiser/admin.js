// What the admin panel's pages share.
// Their buttons and forms call the API, so they can do nothing that a script cannot.
import "/static/js/forms.js";
import { checkTargets } from "/static/features/watching/pages/settings.js";

const tabs = [...document.querySelector(".admin-bar").querySelector("nav").querySelectorAll("a")];
const current = tabs.findLast((tab) => location.pathname.startsWith(tab.pathname));
for (const tab of tabs) if (tab !== current) tab.removeAttribute("aria-current");

// data-fill='{"a": 1}' sets the fields of a button's fieldset.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.fill) return;
  const fields = target.closest("fieldset");
  for (const [name, value] of Object.entries(JSON.parse(target.dataset.fill))) fields.elements[name].value = value;
  fields.dispatchEvent(new Event("input"));
});

for (const settings of document.querySelectorAll("fieldset[data-game]")) checkTargets(settings);

// A list is filtered as soon as an option is chosen.
document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLSelectElement && target.closest("[data-filters]")) target.form.requestSubmit();
});

// The browser may bring back earlier choices, as after Back.
for (const type of ["change", "pageshow", "live:updated"]) addEventListener(type, showWhatApplies);

/** Shows the parts of a form that belong to the chosen game and format. */
function showWhatApplies() {
  for (const name of ["game", "format"]) {
    const chosen = /** @type {HTMLInputElement} */ (document.querySelector(`input[name=${name}]:checked`));
    for (const part of chosen?.form.querySelectorAll(`[data-${name}]`) ?? []) {
      part.hidden = part.toggleAttribute("disabled", !part.dataset[name].split(" ").includes(chosen.value));
    }
    if (document.querySelector("[hidden] > [name=format]:checked"))
      /** @type {HTMLInputElement} */ (document.querySelector("[name=format]")).checked = true;
  }
}

/** The server knows only UTC. Each time is shown by the organiser's own clock, with the name of its zone. */
function showLocalTimes() {
  const format = new Intl.DateTimeFormat([], {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time")) time.textContent = format.format(new Date(time.dateTime));
  for (const label of document.querySelectorAll("[data-zone]")) {
    label.textContent = `(${format.formatToParts().find(({ type }) => type === "timeZoneName").value})`;
  }
}

showLocalTimes();
document.addEventListener("live:updated", showLocalTimes);
