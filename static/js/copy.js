// Copying to the clipboard.
import { toast } from "./api.js";
import { el } from "./dom.js";

export async function copy(text) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // Browsers keep the clipboard API from plain HTTP, which is how a LAN sees the arena.
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const holder = document.body.appendChild(el("textarea.visually-hidden", { readonly: true }, text));
    holder.select();
    document.execCommand("copy");
    holder.remove();
    focused.focus();
  }
  toast("Copied.", "success");
}

/** Gives each <copy-block>, and each code block in prose, its button. */
export function addCopyButtons() {
  for (const pre of document.querySelectorAll(".prose pre:not(copy-block pre)")) {
    const block = el("copy-block");
    pre.replaceWith(block);
    block.append(pre);
  }
  for (const block of document.querySelectorAll("copy-block:not(:has(> button))")) {
    const onclick = () => copy(block.querySelector("pre").textContent.trim());
    block.append(el("button.small", { type: "button", onclick }, "Copy"));
  }
}
