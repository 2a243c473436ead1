// The organiser's pages for a tournament.

// These run before admin.js hears the click, and sends what they have put in `data-send`.
document.addEventListener(
  "click",
  ({ target }) => {
    const button = target.closest("button");
    const { tick, shuffle, moveUp } = button?.dataset ?? {};
    if (tick)
      for (const box of button.form.querySelectorAll("input"))
        if (box.matches("[name=players]:enabled")) box.checked = box.matches(tick);
    if (shuffle === undefined && moveUp === undefined) return;
    const entrants = [...document.getElementById("seeds").querySelectorAll("tr")].map((row) => Number(row.dataset.key));
    const swap = (a, b) => ([entrants[a], entrants[b]] = [entrants[b], entrants[a]]);
    const place = button.closest("tr")?.sectionRowIndex;
    if (place) swap(place, place - 1);
    else entrants.forEach((_, index) => swap(index, Math.floor(Math.random() * (index + 1))));
    button.dataset.send = JSON.stringify({ entrants });
  },
  true,
);

// Choosing a game also chooses how it is usually played.
document.addEventListener("change", ({ target }) => {
  const { name, form, dataset } = /** @type {HTMLInputElement} */ (target);
  if (name !== "game") return;
  form.by_score.checked = "byScore" in dataset;
  form.format.value = dataset.usualFormat;
});

/** Starts the time field at the present, so that only the minutes need changing. */
function suggestTheTime() {
  const field = /** @type {HTMLInputElement} */ (document.querySelector("[name=since]"));
  const now = new Date();
  if (field && !field.value)
    field.value = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

suggestTheTime();
document.addEventListener("live:updated", suggestTheTime);
