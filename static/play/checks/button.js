import { onSubmit, post } from "../../js/api.js";
import { addCopyButtons } from "../../js/copy.js";

const form = document.querySelector("#bot-check form");
onSubmit(form, async () => {
  document.getElementById("bot-check-report").innerHTML = await post(form.action);
  addCopyButtons();
});
