import { post } from "../../js/api.js";
import { addCopyButtons } from "../../js/copy.js";
import { onSubmit } from "../../js/forms.js";

const form = document.querySelector("#bot-check form");
onSubmit(form, async () => {
  document.getElementById("bot-check-report").innerHTML = await post(form.getAttribute("action"));
  addCopyButtons();
});
