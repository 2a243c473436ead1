// Loads a class list in two steps: the organiser sees what will be made, and then says so.
import { post } from "/static/js/api.js";
import { el } from "/static/js/dom.js";
import { go, onSubmit } from "/static/js/forms.js";

const BADGES = { new: ["good", "New"], changed: ["warn", "Updated"], same: ["plain", "Unchanged"] };

document.getElementById("print")?.addEventListener("click", () => print());

const form = document.querySelector("#loading form");
const preview = document.getElementById("preview");

form?.addEventListener("input", () => preview.replaceChildren());

form?.querySelector("[type=file]").addEventListener("change", async ({ target }) => {
  form.elements.text.value = await target.files[0].text();
  target.value = "";
  form.requestSubmit();
});

if (form)
  onSubmit(form, async (fields) => {
    const loaded = await post("/api/class", { text: fields.get("text"), preview: !fields.has("load") });
    if (fields.has("load")) await go(location.pathname);
    else preview.replaceChildren(...describe(loaded));
  });

function describe({ people, not_in_the_list: others, ignored_columns: ignored }) {
  const count = (outcome) => people.filter((person) => person.outcome === outcome).length;
  const summary = Object.entries(BADGES).filter(([outcome]) => count(outcome));
  const headings = ["Name", "Id", "Email", "Team", "Change"].map((heading) => el("th", heading));
  const rows = people.map(({ name, number, email, team, outcome }) =>
    el(
      "tr",
      el("th", { scope: "row" }, name),
      [number, email, team].map((cell) => el("td", cell)),
      el("td", el(`span.badge.${BADGES[outcome][0]}`, BADGES[outcome][1])),
    ),
  );
  return [
    el("h3", summary.map(([outcome, [, word]]) => `${count(outcome)} ${word.toLowerCase()}`).join(", ")),
    el("div.table-wrap.previewed", el("table", el("thead", el("tr", headings)), el("tbody", rows))),
    ignored.length > 0 && el("p.hint", `These columns are left out: ${ignored.join(", ")}.`),
    others.length > 0 &&
      el(
        "p.hint",
        `${others.length} in the class ${others.length > 1 ? "are" : "is"} not in this list, and will stay.`,
      ),
    count("same") < people.length
      ? el("button.primary", { name: "load" }, "Load this list")
      : el("p.muted", "There is nothing to change."),
  ].filter(Boolean);
}
