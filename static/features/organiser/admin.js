// The admin panel's buttons and forms call the API, so the panel can do nothing that a script cannot.
//
//   <form data-call="PATCH /api/room" [data-then="/next/{id}"]>   sends its fields, and its button's data-add
//   <button data-call="POST /api/..." [data-send='{"a": 1}']>     or data-send alone, inside a data-route
//   data-confirm asks first; data-ask="key" asks data-question for one more value; data-show="key" shows the reply's;
//   data-preview asks first, in the words of the route's own preview; data-clear empties the form afterwards;
//   data-fill='{"a": 1}' sets the fields of its fieldset; data-done is said in place of showing the page afresh.
import { request, toast } from "/static/js/api.js";
import { addCopyButtons } from "/static/js/copy.js";
import { el } from "/static/js/dom.js";
import { refresh } from "/static/js/live.js";

const tabs = [...document.querySelectorAll(".admin-bar a")];
const current = tabs.findLast((tab) => location.pathname.startsWith(tab.pathname));
current?.setAttribute("aria-current", "page");
current?.scrollIntoView({ block: "nearest", inline: "center" });

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button:is([data-call], [data-send])");
  if (!button) return;
  const { call, send = "{}", confirm: sure, ask, question, answer } = button.dataset;
  if (sure && !confirm(sure)) return;
  const body = JSON.parse(send);
  if (ask && (body[ask] = prompt(question, answer)) === null) return;
  perform(button, call ?? button.closest("[data-route]").dataset.route, body);
});

document.addEventListener("click", ({ target }) => {
  const { fill = "{}" } = target.dataset ?? {};
  for (const [name, value] of Object.entries(JSON.parse(fill))) target.closest("fieldset").elements[name].value = value;
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.call || event.defaultPrevented) return;
  event.preventDefault();
  perform(form, form.dataset.call, { ...fieldsOf(form), ...JSON.parse(event.submitter?.dataset.add ?? "{}") });
});

// The browser may bring back earlier choices, as after Back.
for (const type of ["change", "pageshow"]) addEventListener(type, showWhatApplies);

/** Shows the parts of a form that belong to the chosen game and format. */
function showWhatApplies() {
  for (const name of ["game", "format"]) {
    const chosen = document.querySelector(`input[name=${name}]:checked`);
    for (const part of chosen?.form.querySelectorAll(`[data-${name}]`) ?? []) {
      part.hidden = part.disabled = !part.dataset[name].split(" ").includes(chosen.value);
    }
    if (document.querySelector("[hidden] > [name=format]:checked")) document.querySelector("[name=format]").checked = true;
  }
}

function fieldsOf(form) {
  const body = {};
  for (const field of form.querySelectorAll("[name]:enabled:not([type=radio]:not(:checked))")) {
    const { name, type, value, checked, dataset } = field;
    const holder = "setting" in dataset ? (body.settings ??= {}) : "option" in dataset ? (body.options ??= {}) : body;
    if (name === "players") (body.players ??= []).push(...value.split("\n").filter((line) => line.trim() && (type !== "checkbox" || checked)));
    else if (type === "checkbox") holder[name] = holder === body ? checked : Number(checked);
    else if (type === "number") holder[name] = value ? value * (dataset.times ?? 1) : null;
    // The organiser types a time by their own clock, whose zone the server does not know.
    else holder[name] = type === "datetime-local" ? lastTimeItWas(value).toISOString() : value;
  }
  return body;
}

/** When summer time ends an hour comes twice, and `Date` takes the first. This takes the second once it has come. */
function lastTimeItWas(localTime) {
  const first = new Date(localTime);
  const setBack = new Date(+first + 3 * 3_600_000).getTimezoneOffset() - first.getTimezoneOffset();
  const second = new Date(+first + setBack * 60_000);
  return setBack > 0 && second.getTimezoneOffset() !== first.getTimezoneOffset() && second <= Date.now() ? second : first;
}

let visit = Math.random();
addEventListener("pageshow", ({ persisted }) => persisted && (visit = Math.random()));

async function perform(control, route, body) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  const live = control.closest("[data-live]");
  try {
    const [method, pattern] = route.split(" ");
    const path = pattern.replace(/\{(\w+)\}/, (_, key) => body[key]);
    if ("preview" in control.dataset && !confirm((await request(method, `${path}?preview=true`, body)).effect)) return;
    // A press that leads to another page counts once, however long the reply or that page takes to come.
    const reply = await request(method, control.dataset.then ? `${path}?once=${visit}` : path, body);
    if ("clear" in control.dataset) control.reset();
    if (control.dataset.show) await showOnce(control.dataset.showTitle, reply[control.dataset.show]);
    if (control.dataset.then) location.assign(control.dataset.then.replace("{id}", reply?.id));
    else if (control.dataset.done) toast(control.dataset.done, "success");
    else if (live) refresh(live);
    else location.reload();
  } finally {
    control.ariaBusy = null;
  }
}

/** The server knows only UTC. Each time is shown by the organiser's own clock, with the name of its zone. */
function showLocalTimes() {
  const format = new Intl.DateTimeFormat([], { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });
  for (const time of document.querySelectorAll("time[datetime]")) time.textContent = format.format(new Date(time.dateTime));
  for (const label of document.querySelectorAll("[data-zone]")) {
    label.textContent = `(${format.formatToParts().find(({ type }) => type === "timeZoneName").value})`;
  }
}

showLocalTimes();
document.addEventListener("live:updated", showLocalTimes);

function showOnce(title, secret) {
  const dialog = el("dialog", el("form.stack", { method: "dialog" },
    el("h2", title),
    el("copy-block", el("pre.wrap", secret)),
    el("p.muted", "It is shown only this once."),
    el("button.primary", "Done"),
  ));
  document.body.append(dialog);
  addCopyButtons();
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.remove())));
}
