// The organiser's pages for a tournament.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tick]");
  if (!button) return;
  for (const box of button.form.querySelectorAll("[name=players]")) box.checked = box.matches(button.dataset.tick);
});

// The organiser types a time by their own clock, whose zone the server does not know.
document.addEventListener("formdata", ({ formData }) => {
  if (formData.get("since")) formData.set("since", new Date(formData.get("since")).toISOString());
}, true);

/** Starts the time field at the present, so that only the minutes need changing. */
function suggestTheTime() {
  const field = document.querySelector("[name=since]");
  const now = new Date();
  if (field && !field.value) field.value = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

suggestTheTime();
document.addEventListener("live:updated", suggestTheTime);
