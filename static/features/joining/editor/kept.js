// The editor's code as the arena keeps it. Typing is stored as a draft, which never plays; saving makes it a version.
import { get, post, request } from "/static/js/api.js";
import { LANGUAGES } from "./languages.js";

const MILLISECONDS_BEFORE_STORING = 600;
const MILLISECONDS_BEFORE_A_RETRY = 3000;

const programIn = (source) => source && { language: LANGUAGES[source.language], text: source.text };
export const isSame = (one, other) => one?.language === other?.language && one?.text === other?.text;

export class KeptCode {
  /** What the arena is known to hold as the editor's text. */
  stored = null;
  /** Requests go one at a time, so that an old reply cannot undo a newer change. */
  queue = Promise.resolve();
  storing = 0;

  /** `page` has `program()`, the text on screen, `show(program)`, and `changed()`, which follows any news. */
  constructor({ draftUrl, handInUrl }, state, page) {
    this.draftUrl = draftUrl;
    this.handInUrl = handInUrl;
    this.page = page;
    this.take(state);
  }

  /** @param {Api["EditorCode"]} state */
  take(state) {
    this.state = state;
    /** The newest version, unless there is none or the editor cannot run it. */
    this.saved = programIn(state.saved);
    this.stored = programIn(state.draft) ??
      this.saved ?? { language: LANGUAGES.python, text: LANGUAGES.python.starter };
  }

  get isStored() {
    return isSame(this.stored, this.page.program());
  }

  inTurn(action) {
    const done = this.queue.then(action);
    this.queue = done.catch(() => {});
    return done;
  }

  /** Call it after each edit. */
  storeSoon(wait = MILLISECONDS_BEFORE_STORING) {
    clearTimeout(this.storing);
    this.storing = setTimeout(() => this.store().catch(() => {}), wait);
  }

  store() {
    return this.inTurn(async () => {
      if (this.isStored) return;
      const program = this.page.program();
      this.problem = null;
      try {
        await request("PUT", this.draftUrl, { language: program.language.name, text: program.text });
        this.stored = program;
      } catch (refusal) {
        this.problem = refusal;
        if (refusal.status !== 403) this.storeSoon(MILLISECONDS_BEFORE_A_RETRY);
        throw refusal;
      } finally {
        this.page.changed();
      }
    });
  }

  /** Makes `program` the bot's next version. */
  async save(program) {
    await this.store();
    await this.inTurn(() => post(`${this.handInUrl}?filename=${program.language.filename}`, new Blob([program.text])));
    await this.refresh();
  }

  /** Takes up what another device has done, unless there is typing here that the arena has not got. */
  refresh() {
    return this.inTurn(async () => {
      const state = /** @type {any} */ (await get(this.draftUrl));
      const wasStored = this.isStored;
      this.take(state);
      if (wasStored && !this.isStored) this.page.show(this.stored);
      this.page.changed();
    });
  }
}
