// The one way to submit a form. It calls the API, and then updates the page in place.
//
//   <form data-call="PATCH /api/room">                     sends its fields, and its button's name and data-add
//   <button data-call="POST /api/…" data-send='{"a": 1}'>  or data-send alone, inside a data-route
//   onSubmit(form, async (fields) => …)                    for a form that needs a script
//
// More attributes of the form or button:
//   data-then="/bots/0"  goes there afterwards; the 0 stands for the id in the reply
//   data-id="entrant"    names the field whose value replaces the 0 in data-call
//   data-confirm="…"     asks first; data-preview asks in the words of the route's own preview
//   data-ask="key"       asks data-question for one more value, and suggests data-answer
//   data-show="key"      shows that secret from the reply, under data-show-title
//   data-done="…"        says so, and leaves the page as it is
//   data-clear           empties the form afterwards
//   data-inline-error    shows a refusal in the form, where it would be a toast
import { Refusal, request, toast } from "./api.js";
import { addCopyButtons } from "./copy.js";
import { el } from "./dom.js";
import { bodyOf } from "./fields.js";
import { updatePage } from "./live.js";

const LONGEST_PAGE_LOAD_MILLISECONDS = 10_000;

/** @type {WeakMap<HTMLElement, {signature: string, done: Promise<void>}>} */
const pending = new WeakMap();

/**
 * Runs `send` once for a press. A press that repeats the one under way is dropped, and one that differs waits its turn.
 * @param {HTMLElement} control
 * @param {unknown} values what the press sends
 * @param {() => Promise<unknown>} send
 */
function submit(control, values, send) {
  const signature = JSON.stringify(values);
  const before = pending.get(control);
  if (before?.signature === signature) return;
  const done = (async () => {
    await before?.done;
    control.ariaBusy = "true";
    control.querySelector(".refused")?.remove();
    await send().catch((error) => showRefusal(control, error));
    control.ariaBusy = null;
    if (pending.get(control).signature === signature) pending.delete(control);
  })();
  pending.set(control, { signature, done });
}

function showRefusal(control, error) {
  if (!(error instanceof Refusal)) return reportError(error);
  if (!("inlineError" in control.dataset)) return toast(error.message);
  const notice = el("p.notice.error.refused", { role: "alert" }, error.message);
  control.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

/**
 * Submits `form` through `send`, which should return `go(url)` or `updatePage(form)` if it changes what is shown.
 * @param {HTMLElement} form
 * @param {(fields: FormData) => Promise<unknown>} send
 */
export function onSubmit(form, send) {
  form.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    event.preventDefault();
    const fields = new FormData(/** @type {HTMLFormElement} */ (form), event.submitter);
    submit(form, [...fields], () => send(fields));
  });
}

/** Opens another page. It resolves only if this one is still shown later, so the form takes no press meanwhile. */
export function go(url) {
  location.assign(url);
  return new Promise((done) => {
    addEventListener("pageshow", done, { once: true });
    setTimeout(done, LONGEST_PAGE_LOAD_MILLISECONDS);
  });
}

// With this key the server takes a request that creates something only once, even if its reply was lost.
let visit = Math.random();
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) visit = Math.random();
});

/** A template may wrap a long question, and the browser's dialog would show the line breaks. */
export const confirmed = (question) => confirm(question.trim().replace(/\s+/g, " "));

const withId = (url, id) => url.replace(/\/0(?=\/|$)/, `/${id}`);

async function call(control, route, body) {
  const { id, then, done, show, showTitle, preview, clear } = control.dataset;
  const [method, pattern] = route.split(/\s+/);
  const path = id ? withId(pattern, body[id]) : pattern;
  if (preview !== undefined && !confirm((await request(method, `${path}?preview=true`, body)).effect)) return;
  const reply = await request(method, then ? `${path}?once=${visit}` : path, body);
  if (clear !== undefined) control.reset();
  if (show) await showOnce(showTitle, reply[show]);
  if (then) await go(withId(then, reply?.id));
  else if (done) toast(done, "success");
  else await updatePage(control);
}

function showOnce(title, secret) {
  const dialog = el(
    "dialog",
    el(
      "form.stack",
      { method: "dialog" },
      el("h2", title),
      el("copy-block", el("pre.wrap", secret)),
      el("p.muted", "It is shown only this once."),
      el("button.primary", "Done"),
    ),
  );
  document.body.append(dialog);
  addCopyButtons();
  dialog.showModal();
  return new Promise((done) => dialog.addEventListener("close", () => done(dialog.remove())));
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.call || event.defaultPrevented) return;
  event.preventDefault();
  const { name, value, dataset } = /** @type {HTMLButtonElement} */ (submitter) ?? {};
  const body = { ...bodyOf(form), ...(name && { [name]: value }), ...JSON.parse(dataset?.add ?? "{}") };
  const route = form.dataset.call;
  submit(form, [route, body], () => call(form, route, body));
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button:is([data-call], [data-send])");
  if (!button) return;
  const { send = "{}", confirm: sure, ask, question, answer } = button.dataset;
  if (sure && !confirmed(sure)) return;
  const body = JSON.parse(send);
  if (ask) body[ask] = prompt(question, answer);
  if (ask && body[ask] === null) return;
  const route = button.dataset.call ?? button.closest("[data-route]").dataset.route;
  submit(button, [route, body], () => call(button, route, body));
});
