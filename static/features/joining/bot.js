// The owner's part of a bot's page.
import { post, Refusal, submit } from "/static/js/api.js";
import { setUpPractice } from "./practice.js";

const practice = document.getElementById("practice");
if (practice) setUpPractice(practice, (id) => location.assign(`/matches/${id}`));

for (const choice of document.querySelectorAll("#kit, #system")) {
  const show = () => {
    for (const part of document.querySelectorAll(`[data-${choice.id}]`)) part.hidden = part.dataset[choice.id] !== choice.value;
  };
  if (choice.id === "system" && navigator.userAgent.includes("Windows")) choice.value = "windows";
  choice.addEventListener("change", show);
  addEventListener("pageshow", show);
  show();
}

// Shown as text to copy, since browsers block a download over plain HTTP.
for (const details of document.querySelectorAll("details[data-text]")) {
  details.addEventListener("toggle", async () => {
    if (!details.open) return;
    const response = await fetch(details.dataset.text);
    if (!response.ok) throw new Refusal("That could not be fetched. Reload this page.", response.status);
    details.querySelector("pre").textContent = await response.text();
  });
}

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
