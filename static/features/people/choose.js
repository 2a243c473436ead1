// The form with which a person picks their opponents.
import { post } from "/static/js/api.js";
import { go, onSubmit } from "/static/js/forms.js";

const form = document.getElementById("choose");

onSubmit(form, async (fields) => {
  const { unfinished } = form.dataset;
  if (unfinished) {
    if (!confirm("You are still in a match. End it for everyone in it, and start this one?")) return;
    await post(`/api/parties/${unfinished}/stop`);
  }
  const opponents = fields.getAll("opponent");
  const { code } = await post("/api/parties", {
    name: fields.get("name"),
    game: form.dataset.game,
    bots: opponents.filter((opponent) => opponent !== "friend"),
    friends: Number(fields.get("friends") ?? opponents.includes("friend")),
    settings: Object.fromEntries(
      [...form.querySelectorAll("input")].filter((it) => "setting" in it.dataset).map((it) => [it.name, it.value]),
    ),
  });
  await go(`/people/${code}`);
});
