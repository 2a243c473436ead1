// <form data-api="/api/..."> sends its fields to the API, and then reloads the page. With data-then="stay" it leaves
// that to the page's live parts, and with data-then="bot" it goes to the bot in the reply.
import { Refusal, request } from "/static/js/api.js";
import { el } from "/static/js/dom.js";

/** Runs `send` with a submitted form's fields, one at a time. A refusal is shown in the form, which keeps its input. */
export async function submit(event, send) {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector(".refused")?.remove();
  try {
    const fields = new FormData(form);
    if (event.submitter?.name) fields.set(event.submitter.name, event.submitter.value);
    await send(fields);
  } catch (error) {
    if (!(error instanceof Refusal) || form.dataset.then === "stay") throw error;
    const notice = el("p.notice.error.refused", { role: "alert" }, error.message);
    form.append(notice);
    notice.scrollIntoView({ block: "nearest" });
  } finally {
    form.ariaBusy = "false";
  }
}

// On the window, so that it comes after the document's data-confirm.
addEventListener("submit", (event) => {
  const { api, method = "POST", then } = event.target.dataset;
  if (!api || event.defaultPrevented) return;
  submit(event, async (fields) => {
    const [first, second] = [await request(method, api, Object.fromEntries(fields))].flat();
    if (then === "bot") location.assign(second ? "/bots" : `/bots/${first.id}`);
    else if (then !== "stay") location.reload();
  });
});
