// The form with which a person picks their opponents.
import { post, submit } from "/static/js/api.js";

const form = document.getElementById("choose");

form.addEventListener("submit", (event) => submit(event, async (fields) => {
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
    settings: Object.fromEntries([...form.querySelectorAll("[data-setting]")].map(({ name, value }) => [name, value])),
  });
  location.assign(`/people/${code}`);
}));
