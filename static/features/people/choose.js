// The form with which a person picks their opponents.
import { checkTargets, settingsOf } from "/static/features/watching/pages/settings.js";
import { post } from "/static/js/api.js";
import { rememberParty } from "/static/js/call-back.js";
import { go, onSubmit } from "/static/js/forms.js";

const form = document.getElementById("choose");
const hint = document.getElementById("about-opponent");

checkTargets(form);
if (hint) {
  const describe = () => (hint.textContent = form.querySelector("option:checked").title);
  form.addEventListener("change", describe);
  addEventListener("pageshow", describe);
}

onSubmit(form, async (fields) => {
  const { unfinished } = form.dataset;
  if (unfinished && !confirm("You are still in a match. End it for everyone in it, and start this one?")) return;
  const opponents = fields.getAll("opponent");
  const { code, match } = await post("/api/parties", {
    name: fields.get("name"),
    game: form.dataset.game,
    bots: opponents.filter((opponent) => opponent !== "friend"),
    friends: Number(fields.get("friends") ?? opponents.includes("friend")),
    settings: settingsOf(form),
  });
  // They may leave the next page before its scripts have run.
  rememberParty(code, null, match);
  // Only now, since the new one might have been refused. The old one may have gone on without them.
  if (unfinished) await post(`/api/parties/${unfinished}/stop`).catch(console.info);
  await go(`/people/${code}`);
});
