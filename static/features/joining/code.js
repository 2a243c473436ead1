// A text area made fit for code: line numbers, indentation, mistakes shown at their line, and a copy in the browser's storage after every key.
import { toast } from "/static/js/api.js";
import { el } from "/static/js/dom.js";
import { syntaxErrorIn } from "./syntax.js";

const INDENT = "  ";
const MILLISECONDS_BEFORE_A_CHECK = 350;

export class CodeArea {
  /** `key` names its place in the browser's storage, and `notice` is where a mistake is described. */
  constructor(area, key, notice) {
    Object.assign(this, { area, key, notice, gutter: area.previousElementSibling });
    this.show(localStorage.getItem(key) ?? area.defaultValue);
    area.addEventListener("input", () => {
      this.save();
      this.changed();
    });
    area.addEventListener("scroll", () => (this.gutter.scrollTop = area.scrollTop));
    area.addEventListener("keydown", (event) => this.indent(event));
    // Otherwise a key pressed in a second tab would save its older text over this one's.
    addEventListener("storage", ({ key, newValue }) => key === this.key && newValue !== null && this.show(newValue));
  }

  get text() {
    return this.area.value;
  }

  get isSaved() {
    return localStorage.getItem(this.key) !== null;
  }

  save() {
    try {
      localStorage.setItem(this.key, this.text);
    } catch {
      toast("This browser would not save your code. Copy it somewhere before you leave the page.");
    }
  }

  show(text) {
    this.area.value = text;
    this.changed();
  }

  changed() {
    this.point(null);
    clearTimeout(this.checking);
    this.checking = setTimeout(async () => {
      const checked = this.text;
      const mistake = await syntaxErrorIn(checked);
      if (checked === this.text) this.point(mistake);
    }, MILLISECONDS_BEFORE_A_CHECK);
  }

  /** Draws the line numbers, and marks a mistake's {line, message} until the next edit. */
  point(mistake) {
    const numbers = this.text.split("\n").map((_line, index) => index + 1);
    this.gutter.replaceChildren(...numbers.map((line) => el(line === mistake?.line ? "mark" : "span", `${line}\n`)));
    this.gutter.scrollTop = this.area.scrollTop;
    this.notice.hidden = !mistake;
    this.notice.textContent = mistake ? `Line ${mistake.line}: ${mistake.message}` : "";
  }

  indent(event) {
    const leaving = this.escaped;
    this.escaped = event.key === "Escape";
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const { selectionStart, selectionEnd } = this.area;
    const line = this.text.slice(0, selectionStart).split("\n").at(-1);
    let typed;
    if (event.key === "Tab" && !leaving && selectionStart === selectionEnd) typed = INDENT;
    else if (event.key === "Enter") typed = `\n${line.match(/^\s*/)[0]}${/[{[(]\s*$/.test(line) ? INDENT : ""}`;
    else return;
    event.preventDefault();
    // Unlike setting the value, this keeps the undo history.
    document.execCommand("insertText", false, typed);
  }
}
