// The editor's two languages, and what the sandbox needs to run each.
import { get } from "/static/js/api.js";
import { startJavaScript } from "./javascript.js";
import { startPython } from "./python.js";

const { brythonUrl } = document.getElementById("editor").dataset;
const game = JSON.parse(document.getElementById("starters-and-rules").textContent);
const KITS_OWN_PART = /^(?:#|\/\/) ---- The rest talks/m;

export const LANGUAGES = {
  python: {
    name: "python",
    title: "Python",
    filename: "bot.py",
    indent: 4,
    starter: game.python,
    start: startPython,
    runnable: (text) => text.split(KITS_OWN_PART)[0],
    async setup() {
      const urls = [brythonUrl, ...["repairs.py", "host.py"].map((name) => new URL(name, import.meta.url).href)];
      const [brython, repairs, hostSource] = await Promise.all(urls.map(get));
      return {
        brython,
        repairs,
        hostSource,
        starter: game.python,
        moves: game.moves,
        rules: game.rules,
        adapter: game.adapter,
      };
    },
  },
  javascript: {
    name: "javascript",
    title: "JavaScript",
    filename: "bot.js",
    indent: 2,
    starter: game.javascript,
    start: startJavaScript,
    runnable: (text) => text.split(KITS_OWN_PART)[0].replace(/^export +(?:default +)?/gm, ""),
    setup: async () => ({ starter: game.javascript, moves: game.moves }),
  },
};

/** @typedef {{language: (typeof LANGUAGES)["python" | "javascript"], text: string}} Program */
