// Starts a match between two chosen bots, and goes to watch it.
import { onSubmit, post } from "/static/js/api.js";

export async function launch(match) {
  const { id } = await post("/api/matches", match);
  location.assign(`/matches/${id}`);
}

export function setUpLauncher(form) {
  const introduce = () => {
    for (const contender of form.querySelectorAll(".contender")) {
      const [chosen] = contender.querySelector("select").selectedOptions;
      contender.querySelector("bot-emblem").setAttribute("name", chosen.text);
      contender.querySelector(".hint").textContent = chosen.title;
    }
  };
  introduce();
  form.addEventListener("live:updated", introduce);
  form.addEventListener("change", introduce);
  addEventListener("pageshow", introduce);

  onSubmit(form, (fields) => launch({
    game: form.dataset.game,
    players: fields.getAll("player"),
    settings: Object.fromEntries([...form.querySelectorAll("[data-setting]")].map(({ name, value }) => [name, value])),
    pace: Number(fields.get("pace")) || null,
  }));
}
