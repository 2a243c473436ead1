// The organiser's pages for a tournament.

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-tick]");
  if (!button) return;
  for (const box of button.form.querySelectorAll("[name=players]:enabled")) box.checked = box.matches(button.dataset.tick);
});

/** Shows the parts of the planning form that belong to the chosen game and format. */
function showWhatApplies(form) {
  for (const name of ["game", "format"]) {
    const chosen = form.elements[name]?.value;
    if (!chosen) continue;
    for (const part of form.querySelectorAll(`[data-${name}]`)) {
      part.hidden = part.disabled = !part.dataset[name].split(" ").includes(chosen);
    }
    if (form.querySelector("[hidden] > [name=format]:checked")) form.elements.format[0].checked = true;
  }
}

const plan = document.getElementById("plan");
if (plan) {
  plan.addEventListener("change", () => showWhatApplies(plan));
  // The browser may bring back earlier choices, as after Back.
  addEventListener("pageshow", () => showWhatApplies(plan));
}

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
