// The join form: shows what the chosen game and way to connect need, and registers the bot.
import { post } from "/static/js/api.js";
import { el } from "/static/js/dom.js";
import { go, onSubmit } from "/static/js/forms.js";

function setUp(form) {
  const { name, game, way, url, dialect } = form.elements;
  let shownGame;

  const follow = () => {
    form.querySelector("bot-emblem").setAttribute("name", name.value.trim() || "?");
    for (const part of form.querySelectorAll("[data-way]")) part.hidden = part.dataset.way !== way.value;
    if (shownGame === game.value) return;
    shownGame = game.value;
    for (const part of form.querySelectorAll("[data-game]")) part.hidden = part.dataset.game !== game.value;
    dialect.replaceChildren(...game.selectedOptions[0].dataset.dialects.split(" ").map((each) => el("option", each)));
  };
  follow();
  form.addEventListener("input", follow);
  addEventListener("pageshow", follow);

  onSubmit(form, async () => {
    // A dialect in the URL's fragment stands unless another was picked.
    const picked = dialect.selectedIndex ? dialect.value : null;
    const connection = way.value === "http" ? { kind: "http", url: url.value, dialect: picked } : { kind: "socket" };
    const { id } = await post("/api/bots", { name: name.value, game: game.value, ...connection });
    await go(way.value === "editor" ? `/bots/${id}/editor` : `/bots/${id}`);
  });
}

const form = document.getElementById("join");
if (form) setUp(form);
