// Shows the rules and the docs beside the code, so that reading takes the bot out of no match.
import { get } from "/static/js/api.js";
import { addCopyButtons } from "/static/js/copy.js";
import { el } from "/static/js/dom.js";

const pane = document.getElementById("reading");
const { rulesUrl, docsUrl } = pane.dataset;
let shown = { path: "", source: null };
let language;

/** An example is shown only in the chosen language, if the page has it in both. */
export function readIn(chosen) {
  if (chosen === language) return;
  language = chosen;
  if (shown.source) draw();
  else open(new URL(rulesUrl, location.href));
}

async function open({ pathname, hash }) {
  if (pathname !== shown.path) {
    const page = new DOMParser().parseFromString(String(await get(pathname)), "text/html");
    shown = { path: pathname, source: page.querySelector("article") ?? page.querySelector("main") };
    draw();
  }
  const heading = hash && document.getElementById(`reading-${decodeURIComponent(hash.slice(1))}`);
  pane.scrollTop = heading ? heading.offsetTop : 0;
}

function draw() {
  const page = el("div.prose", ...shown.source.cloneNode(true).childNodes);
  // A heading's id could be that of a part of the editor.
  for (const heading of page.querySelectorAll("[id]")) heading.id = `reading-${heading.id}`;
  const other = language.name === "python" ? "javascript" : "python";
  const isRules = shown.path === rulesUrl;
  const hasOwn = page.querySelector(`.language-${language.name}`);
  for (const example of page.querySelectorAll(`.language-${other}`)) {
    if (hasOwn && isRules) example.parentElement.remove();
  }
  if (isRules && !hasOwn)
    page.append(
      el("h2", `An example in ${language.title}`),
      el("pre", el(`code.language-${language.name}`, language.starter)),
    );
  // These may scroll sideways, so the keyboard must reach them.
  for (const box of page.querySelectorAll("pre, table")) box.setAttribute("tabindex", "0");
  pane.replaceChildren(...(isRules ? [] : [el("a", { href: rulesUrl }, "Back to the rules")]), page);
  addCopyButtons();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const url = new URL(link.getAttribute("href"), pane.contains(link) ? location.origin + shown.path : location.href);
  if (url.origin !== location.origin || !url.pathname.startsWith(docsUrl)) return;
  event.preventDefault();
  document.querySelector(".masthead .menu").removeAttribute("open");
  document.querySelector("[aria-controls=reading]").click();
  pane.scrollIntoView({ block: "nearest" });
  open(url);
});
