// The form that starts an owner's practice and debug matches.
import { post } from "/static/js/api.js";
import { onSubmit } from "/static/js/forms.js";

/** `getReady` comes first, and resolves to false to call the match off. `onStarted` gets the match's id. */
export function setUpPractice(form, getReady, onStarted) {
  const { game, player, pace } = form.dataset;
  const settings = JSON.parse(document.getElementById("settings").textContent);
  onSubmit(form, async (fields) => {
    if (!(await getReady())) return;
    const how = { paced: { pace: Number(pace) }, debug: { debug: true } }[String(fields.get("how"))];
    const { id } = await post("/api/matches", { game, players: [player, fields.get("opponent")], settings, ...how });
    await onStarted(id);
  });
}
