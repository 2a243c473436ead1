// Loads a class list in two steps: the organiser sees and corrects what will be made, and then says so.
import { post } from "/static/js/api.js";
import { el, morph } from "/static/js/dom.js";
import { onSubmit } from "/static/js/forms.js";
import { updatePage } from "/static/js/live.js";

const OUTCOMES = {
  unclear: ["bad", "Unclear"],
  changed: ["warn", "Updated"],
  new: ["good", "New"],
  same: ["plain", "Unchanged"],
};
const MEANINGS = {
  "": "Leave out",
  name: "Name",
  first: "First name",
  last: "Surname",
  id: "Id",
  email: "Email",
  team: "Team",
  account: "Username",
};

const form = document.getElementById("loading").querySelector("form");
const chooser = form.querySelector("input");
const [chosenFile, columns, preview] = ["chosen-file", "columns", "preview"].map((id) => document.getElementById(id));

function startAgain() {
  form.file.value = "";
  for (const part of [chosenFile, columns, preview]) part.replaceChildren();
}

form.querySelector("textarea").addEventListener("input", startAgain);

chooser.addEventListener("change", () => {
  const [chosen] = chooser.files;
  const reader = new FileReader();
  reader.addEventListener("load", () => {
    form.reset();
    startAgain();
    // In base64. It counts in place of the pasted text.
    form.file.value = String(reader.result).split(",")[1];
    chosenFile.append(el("b", chosen.name));
    form.requestSubmit();
  });
  if (chosen) reader.readAsDataURL(chosen);
});

columns.addEventListener("change", () => {
  preview.replaceChildren();
  form.requestSubmit();
});

preview.addEventListener("change", () => form.requestSubmit());

onSubmit(form, async (fields) => {
  const under = (prefix) =>
    [...fields].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]);
  const list = { text: fields.get("text"), file: fields.get("file"), columns: Object.fromEntries(under("column:")) };
  const answers = Object.fromEntries(under("line:").filter(([, answer]) => answer));
  if (fields.has("load")) {
    await post("/api/class", { ...list, answers });
    form.reset();
    startAgain();
    form.closest("details").open = false;
    return updatePage(document.getElementById("students"));
  }
  // The list may have been changed while a reply was on its way.
  const show = (part, content) => {
    const now = new FormData(form);
    if (now.get("file") === list.file && now.get("text") === list.text) morph(part, content);
  };
  show(columns, describeColumns(await post("/api/class/columns", list)));
  show(preview, describePeople(await post("/api/class", { ...list, answers, preview: true })));
});

const options = (choices, chosen) =>
  choices.map(([value, label]) => el("option", { value, selected: value === chosen }, label));

function describeColumns(found) {
  const fields = found.map(({ heading, meaning, example }) =>
    el(
      "label.field",
      { "data-key": heading },
      el("span", { title: heading }, heading),
      el("select", { name: `column:${heading}` }, options(Object.entries(MEANINGS), meaning)),
      el("span.hint", example || "empty"),
    ),
  );
  return [el("h3", "What each column means"), el("div.meanings", fields)];
}

function describePeople({ people, not_in_the_list: others }) {
  const count = (outcome) => people.filter((person) => person.outcome === outcome).length;
  const summary = Object.entries(OUTCOMES).filter(([outcome]) => count(outcome));
  const headings = ["Name", "Change", "Id", "Email", "Team"].map((heading) => el("th", { scope: "col" }, heading));
  const asked = (person) => Number(person.choices.length > 0);
  const rows = people.toSorted((one, other) => asked(other) - asked(one)).map(describePerson);
  const teams = new Set(people.map((person) => person.team).filter(Boolean));
  const leavesTeam = people.some(({ before, team }) => before?.team && before.team !== team);
  return [
    el("h3", summary.map(([outcome, [, word]]) => `${count(outcome)} ${word.toLowerCase()}`).join(", ")),
    count("unclear") > 0 &&
      el(
        "div.notice.warning.row.spread",
        el(
          "span",
          "Some lines have one person’s id or email, and another name. " +
            "Say who each is: they get that person’s link and bots.",
        ),
        el("button.small", { type: "button", onclick: goByNames }, "Go by their names"),
      ),
    el(
      "div.table-wrap.previewed",
      { "data-key": "people" },
      el("table", el("thead", el("tr", headings)), el("tbody", rows)),
    ),
    teams.size > 0 &&
      el(
        "p.hint",
        "Members of a team open each other’s bots, and share their marks. " +
          "If these are only seminar groups, leave that column out.",
      ),
    leavesTeam && el("p.hint", "A team that loses a member has to download its kits again."),
    others.length > 0 &&
      el(
        "p.hint",
        `${others.length} in the class ${others.length > 1 ? "are" : "is"} not in this list, and will stay.`,
      ),
    count("same") < people.length
      ? el("button.primary", { name: "load", disabled: count("unclear") > 0 }, "Load this list")
      : el("p.muted", "There is nothing to change."),
  ];
}

function describePerson(person) {
  const { line, name, outcome, before, choices, namesakes } = person;
  const detail = (key) => [
    person[key],
    before?.[key] && before[key] !== person[key] && el("small.muted", `was ${before[key]}`),
  ];
  const known = choices.map((it) => [it.id, `${it.name} (${it.number || it.email || "no id"})`]);
  const answers = options([["", "Who is this?"], ...known, [0, "Somebody new"]], before?.id);
  const byName = namesakes.length > 1 ? "" : (namesakes[0] ?? 0);
  return el(
    "tr",
    { "data-key": line },
    el("th", { scope: "row" }, detail("name")),
    el(
      "td",
      el(`span.badge.${OUTCOMES[outcome][0]}`, OUTCOMES[outcome][1]),
      choices.length > 0 &&
        el("select", { name: `line:${line}`, "aria-label": `Who ${name} is`, "data-by-name": byName }, answers),
    ),
    ["number", "email", "team"].map((key) => el("td", detail(key))),
  );
}

/** Answers each unclear line with the one person who has its name, or as somebody new if nobody has. */
function goByNames() {
  for (const select of preview.querySelectorAll("select")) select.value ||= select.dataset.byName;
  form.requestSubmit();
}
