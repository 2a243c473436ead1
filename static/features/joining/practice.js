// The form that starts an owner's practice and debug matches.
import { post, submit } from "/static/js/api.js";

export function setUpPractice(form, onStarted) {
  const { game, player, pace } = form.dataset;
  const settings = JSON.parse(document.getElementById("settings").textContent);
  form.addEventListener("submit", (event) => submit(event, async (fields) => {
    const how = { paced: { pace: Number(pace) }, debug: { debug: true } }[fields.get("how")];
    const { id } = await post("/api/matches", { game, players: [player, fields.get("opponent")], settings, ...how });
    onStarted(id);
  }));
}
