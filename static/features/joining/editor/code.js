// The area in which code is written: Ace, with mistakes marked at their line.
import { LANGUAGES } from "./languages.js";
import { syntaxErrorIn } from "./syntax.js";

const MILLISECONDS_BEFORE_A_CHECK = 500;
const { ace } = /** @type {any} */ (window);
// The content policy forbids the style elements that Ace would add, so the page links its stylesheet.
ace.config.set("useStrictCSP", true);

export class CodeArea {
  /** By language, so that each keeps its text and its undo history while the other is shown. */
  sessions = new Map();
  checking = 0;
  marker = null;

  /** `notice` is where a mistake is described. `onChange` is called after each edit. */
  constructor(element, notice, onChange) {
    this.notice = notice;
    this.onChange = onChange;
    this.ace = ace.edit(element, {
      enableKeyboardAccessibility: true,
      textInputAriaLabel: "Your program",
      showPrintMargin: false,
      showFoldWidgets: false,
      scrollPastEnd: 0.3,
    });
    this.ace.renderer.setScrollMargin(8, 8);
    // Its settings menu would need a stylesheet of its own, and Ctrl+L is the browser's.
    this.ace.commands.removeCommands([
      "showSettingsMenu",
      "openCommandPalette",
      "gotoline",
      "goToNextError",
      "goToPreviousError",
    ]);
    this.ace.on("change", () => this.changed());
    this.language = LANGUAGES.python;
  }

  /** @returns {import("./languages.js").Program} */
  get program() {
    return { language: this.language, text: this.ace.getValue() };
  }

  holds({ language, text }) {
    return language === this.language && text === this.ace.getValue();
  }

  /**
   * Without `text` it shows what was last there in that language, or else the starter.
   * Undo brings back what it replaces.
   */
  show({ language, text = undefined }) {
    if (!this.sessions.has(language)) {
      const session = ace.createEditSession(text ?? language.starter);
      session.setOptions({
        useWorker: false,
        wrap: true,
        tabSize: language.indent,
        newLineMode: "unix",
        mode: `ace/mode/${language.name}`,
      });
      this.sessions.set(language, session);
    }
    this.mark(null);
    this.language = language;
    this.ace.setSession(this.sessions.get(language));
    if (text !== undefined && text !== this.ace.getValue()) this.ace.setValue(text, -1);
    else this.changed();
  }

  changed() {
    this.mark(null);
    clearTimeout(this.checking);
    // Text that nobody has changed needs no check, which in Python takes a second sandbox.
    if (this.program.text !== this.language.starter)
      this.checking = setTimeout(() => this.check(), MILLISECONDS_BEFORE_A_CHECK);
    this.onChange();
  }

  /** Resolves to the first syntax error, which it marks, or to null. */
  async check() {
    clearTimeout(this.checking);
    const { program } = this;
    const mistake = await syntaxErrorIn(program);
    if (mistake && this.holds(program)) this.mark(mistake);
    return mistake;
  }

  /** Marks a mistake's {line, error} until the next edit. */
  mark(mistake) {
    const { session } = this.ace;
    session.removeMarker(this.marker);
    this.marker =
      mistake &&
      session.addMarker(new ace.Range(mistake.line - 1, 0, mistake.line - 1, 1), "mistaken-line", "fullLine");
    session.setAnnotations(mistake ? [{ row: mistake.line - 1, text: mistake.error, type: "error" }] : []);
    this.notice.hidden = !mistake;
    this.notice.textContent = mistake ? `Line ${mistake.line}: ${mistake.error}` : "";
    this.notice.onclick = () => {
      this.ace.gotoLine(mistake.line, Number.POSITIVE_INFINITY);
      this.ace.focus();
    };
  }
}
