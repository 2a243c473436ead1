// Signing out also tells this browser's other tabs, so that an open editor stops playing as the bot.
import { post } from "/static/js/api.js";
import { go, onSubmit } from "/static/js/forms.js";

export const signOuts = new BroadcastChannel("arena.sign-outs");

const form = document.getElementById("sign-out");
if (form) {
  onSubmit(form, async () => {
    await post(form.getAttribute("action"));
    signOuts.postMessage(null);
    await go(form.dataset.then);
  });
}
