// The organiser's pages for a tournament.

// These run before admin.js hears the click, and sends what they have put in `data-send`.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { tick, shuffle, moveUp } = button?.dataset ?? {};
  if (tick) for (const box of button.form.querySelectorAll("[name=players]:enabled")) box.checked = box.matches(tick);
  if (shuffle === undefined && moveUp === undefined) return;
  const entrants = [...document.getElementById("seeds").rows].map((row) => Number(row.dataset.key));
  const swap = (a, b) => ([entrants[a], entrants[b]] = [entrants[b], entrants[a]]);
  const place = button.closest("tr")?.sectionRowIndex;
  if (place) swap(place, place - 1);
  else entrants.forEach((_, index) => swap(index, Math.floor(Math.random() * (index + 1))));
  button.dataset.send = JSON.stringify({ entrants });
}, true);

document.addEventListener("change", ({ target }) => {
  if (target.name === "game") target.form.elements.by_score.checked = "byScore" in target.dataset;
});

/** Starts the time field at the present, so that only the minutes need changing. */
function suggestTheTime() {
  const field = document.querySelector("[name=since]");
  const now = new Date();
  if (field && !field.value) field.value = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

suggestTheTime();
document.addEventListener("live:updated", suggestTheTime);
