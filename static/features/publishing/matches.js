// A published event has one list of matches. "#tournament=3&bot=7&bot=8" keeps to the rows that have all of these.

/** @type {[number, number, number][]} For each seat: its match, tournament and bot. */
const seating = JSON.parse(document.getElementById("seating").textContent);
const chosen = document.getElementById("chosen");
const rows = [...document.querySelectorAll("tr")].filter((row) => row.dataset.key);
const facts = new Set(
  seating.flatMap(([match, tournament, bot]) => [`${match} tournament ${tournament}`, `${match} bot ${bot}`]),
);

function choose() {
  const wanted = [...new URLSearchParams(location.hash.slice(1))].filter(([, id]) => id);
  for (const row of rows) row.hidden = !wanted.every(([kind, id]) => facts.has(`${row.dataset.key} ${kind} ${id}`));
  const shown = rows.filter((row) => !row.hidden).length;
  chosen.hidden = shown === rows.length;
  chosen.firstElementChild.textContent = `${shown} of ${rows.length} matches`;
}

choose();
addEventListener("hashchange", choose);
