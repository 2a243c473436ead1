// Starts a match between two chosen bots, and goes to watch it.
import { post } from "/static/js/api.js";
import { el } from "/static/js/dom.js";
import { go, onSubmit } from "/static/js/forms.js";
import { checkTargets, settingsOf } from "./settings.js";

export async function launch(match) {
  const { id } = await post("/api/matches", match);
  await go(`/matches/${id}`);
}

/** A choice from the list of paces, as the API takes it. `usual` is the game's own pace. */
export const paceOf = (choice, usual) => ({
  pace: Number(choice === "auto" ? usual : choice) || null,
  hurry: choice === "auto",
});

export function setUpLauncher(form) {
  const selects = [...form.querySelectorAll(".contender select")];
  const chosen = new Map();
  const introduce = () => {
    for (const select of selects) {
      const [option] = select.selectedOptions;
      const away = option.hasAttribute("data-away");
      const name = option.dataset.away ?? option.text;
      chosen.set(select, { value: option.value, name });
      select.setCustomValidity(away ? `${name} is not ready. Wait for it, or choose another.` : "");
      select.closest(".contender").querySelector("bot-emblem").setAttribute("name", name);
      select.closest(".contender").querySelector(".hint").textContent = select.validationMessage || option.title;
    }
  };
  introduce();
  form.addEventListener("change", introduce);
  addEventListener("pageshow", introduce);
  // A bot that restarts leaves the list for a moment. It stays chosen, and is ready again when it is back.
  form.addEventListener("live:updated", ({ target: select }) => {
    const { value, name } = chosen.get(select);
    if (![...select.options].some((option) => option.value === value))
      select.prepend(el("option", { value, "data-away": name }, `${name} (away)`));
    select.value = value;
    introduce();
  });
  checkTargets(form);
  // A browser cannot point to a bad value in a closed section, and then says nothing.
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

  onSubmit(form, (fields) =>
    launch({
      game: form.dataset.game,
      players: fields.getAll("player"),
      settings: settingsOf(form),
      ...paceOf(fields.get("pace"), form.dataset.pace),
    }),
  );
}
