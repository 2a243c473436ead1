// The owner's part of a bot's page.
import { post, submit } from "/static/js/api.js";
import { setUpPractice } from "./practice.js";

const practice = document.getElementById("practice");
if (practice) setUpPractice(practice, (id) => location.assign(`/matches/${id}`));

const kit = document.getElementById("kit");
function showKit() {
  for (const part of document.querySelectorAll("[data-kit]")) part.hidden = part.dataset.kit !== kit.value;
}
kit?.addEventListener("change", showKit);
addEventListener("pageshow", showKit);

const codeRequest = document.getElementById("code-request");
codeRequest?.addEventListener("submit", (event) => submit(event, async () => {
  const { code, seconds } = await post(`/api/bots/${codeRequest.dataset.bot}/code`);
  codeRequest.querySelector("output").textContent = code;
  codeRequest.querySelector("count-down").setAttribute("seconds", seconds);
  codeRequest.querySelector("[role=status]").hidden = false;
}));

document.querySelector("a[href='#move']")?.addEventListener("click", () => {
  document.getElementById("move").closest("details").open = true;
});
