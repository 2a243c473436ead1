// A text area made fit for code: line numbers, indentation, and a copy in the browser's storage after every key.
import { toast } from "/static/js/api.js";

const INDENT = "  ";

export const draftKey = (game) => `arena.code.draft.${game}`;
export const botKey = (id) => `arena.code.bot.${id}`;

export class CodeArea {
  constructor(area) {
    this.area = area;
    this.gutter = area.previousElementSibling;
    area.addEventListener("input", () => {
      this.saveAs(this.key);
      this.number();
    });
    area.addEventListener("scroll", () => (this.gutter.scrollTop = area.scrollTop));
    area.addEventListener("keydown", (event) => this.indent(event));
    // Otherwise a key pressed in a second tab would save its older text over this one's.
    addEventListener("storage", ({ key, newValue }) => key === this.key && newValue !== null && this.show(newValue));
  }

  get text() {
    return this.area.value;
  }

  open(key, firstProgram) {
    this.key = key;
    this.show(localStorage.getItem(key) ?? firstProgram);
  }

  saveAs(key) {
    try {
      localStorage.setItem(key, this.text);
    } catch {
      toast("This browser would not save your code. Copy it somewhere before you leave the page.");
    }
  }

  show(text) {
    this.area.value = text;
    this.number();
  }

  number() {
    this.gutter.textContent = this.text.split("\n").map((_line, index) => index + 1).join("\n");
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
