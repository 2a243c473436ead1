// <form data-api="/api/..."> sends its fields to the API, and then reloads the page. With data-then="stay" it leaves
// that to the page's live parts, and with data-then="bot" it goes to the bot in the reply.
import { request, submit } from "/static/js/api.js";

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
