// The editor's page: keeps the visitor's code in the arena, and plays its saved version as their bot.
import { post, Refusal, request, toast } from "/static/js/api.js";
import { copy } from "/static/js/copy.js";
import { el } from "/static/js/dom.js";
import { onSubmit } from "/static/js/forms.js";
import { follow } from "/static/js/socket.js";
import { setUpPractice } from "../practice.js";
import { signOuts } from "../signing-out.js";
import { keepAwake } from "./awake.js";
import { CodeArea } from "./code.js";
import { clearConsole, log } from "./console.js";
import { isSame, KeptCode } from "./kept.js";
import { LANGUAGES } from "./languages.js";
import { openMatchesTab, showGauntlet, showMatch, shownMatch } from "./matches.js";
import { BrowserBot } from "./playing.js";
import { readIn } from "./reading.js";

const MILLISECONDS_BETWEEN_REFRESHES = 2000;
const MILLISECONDS_BETWEEN_TRIES = 250;
const TRIES_AFTER_A_RELOAD = 28;

const part = (id) => document.getElementById(id);
const { bot, ticket, botUrl, draftUrl, handInUrl, gauntletUrl, joinUrl } = part("editor").dataset;
const languages = /** @type {HTMLSelectElement} */ (part("language"));
const PLAYED_HERE = `arena.editor.plays.${bot}`;

/** Whether this tab is the bot's connection, or is trying to be. */
let playsHere = false;
/** @type {Promise<unknown>} */
let preparing = Promise.resolve();
let wanted = null;
let onLinkChange = (_state) => {};

const code = new CodeArea(part("code"), part("mistake"), () => {
  kept.storeSoon();
  showCodeState();
});
const kept = new KeptCode({ draftUrl, handInUrl }, JSON.parse(part("kept").textContent), {
  program: () => code.program,
  show: (program) => code.show(program),
  changed: followKeptCode,
});
const player = new BrowserBot({
  log,
  linkChanged,
  // An error belongs to the code that made it, which may have been edited since.
  mark: (program, mistake) => code.holds(program) && part("mistake").hidden && code.mark(mistake),
  matchBegan({ match }) {
    // The board stays with a match that is still being played, as a tournament begins many at once.
    if (!player.matches.has(shownMatch())) showMatch(match);
    refreshSoon();
  },
});

// ---- The code

function showCodeState() {
  const { saved, problem, state } = kept;
  const isSaved = isSame(saved, code.program);
  const playing = saved ? `version ${state.version}` : "the starter";
  let words = `Not saved${playsHere ? `: ${playing} still plays` : ""}`;
  if (isSaved) words = `Saved as version ${state.version}`;
  else if (problem && !kept.isStored) words = `Your typing has not reached the arena. ${problem.message}`;
  else if (!saved && code.program.text === code.language.starter) words = "The starter";
  part("code-state").textContent = words;
  part("save").classList.toggle("primary", !isSaved);
  part("revert").hidden = isSaved || !saved;
  languages.value = code.language.name;
  readIn(code.language);
}

/** The bot plays its newest version, wherever that was saved. */
function followKeptCode() {
  if (kept.saved && playsHere) use(kept.saved);
  if (!kept.saved && kept.state.filename && playsHere) stopPlaying("Disconnected", cannotRun(), playHere());
  showCodeState();
}

function use(program) {
  if (!isSame(program, wanted)) {
    preparing = preparing.then(() => player.use(program)).catch(({ message }) => stopPlaying("Cannot start", message));
  }
  wanted = program;
  return preparing;
}

async function save() {
  const { program } = code;
  if (isSame(program, kept.saved) && !kept.state.superseded) return;
  const mistake = await code.check();
  if (mistake) throw new Refusal(`Line ${mistake.line} has a syntax error, so nothing was saved.`, 400);
  await kept.save(program);
  await preparing;
  clearConsole();
}

onSubmit(part("save-form"), save);
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  part("save").click();
});
part("revert").addEventListener("click", () => code.show(kept.saved));
part("copy-code").addEventListener("click", () => copy(code.program.text));
part("download-code").addEventListener("click", () => {
  const { language, text } = code.program;
  el("a", { href: URL.createObjectURL(new Blob([text])), download: language.filename }).click();
});
languages.addEventListener("change", () => {
  const { language, text } = code.program;
  const nothingToLose = text === language.starter || isSame(code.program, kept.saved);
  const question = `Your ${language.title} is not saved, and will be gone once you leave this page. Switch anyway?`;
  if (!nothingToLose && !confirm(question)) return showCodeState();
  const chosen = LANGUAGES[languages.value];
  code.show(kept.saved?.language === chosen && !code.sessions.has(chosen) ? kept.saved : { language: chosen });
});

/**
 * Before the arena kept code, the browser did.
 * It is opened as a draft, since another browser may hold a better copy.
 */
function takeOverBrowsersCode() {
  const key = `arena.code.bot.${bot}`;
  const text = kept.state.code_in_browser ? localStorage.getItem(key) : null;
  if (text === null) return;
  const open = async () => {
    code.show({ language: LANGUAGES.javascript, text });
    await kept.store();
    localStorage.removeItem(key);
    part("older-code").hidden = true;
    toast("The arena now keeps the code that was in this browser.", "success");
  };
  if (!kept.state.filename && !kept.state.draft) return void open();
  part("older-code").hidden = false;
  part("older-code").querySelector("button").addEventListener("click", open);
}

// ---- The connection

const playHere = () => el("button.small", { type: "button", onclick: takeOver }, "Play from this tab");
const signIn = () => el("a", { href: joinUrl }, "Sign in again");
const cannotRun = () => `Version ${kept.state.version} is ${kept.state.filename}, which the editor cannot run.`;

function showLink(tone, words, ...more) {
  part("link").replaceChildren(el(`span.badge.${tone}`, words), ...more.flatMap((each) => [" ", each]));
}

function linkChanged(state, message) {
  onLinkChange(state);
  if (state === "connected") showLink("good", "Connected");
  else if (state === "lost") showLink("warn", "Reconnecting");
  else if (state === "token") stopPlaying("Disconnected", message, signIn());
  else stopPlaying("Disconnected", message, playHere());
}

async function connect(program) {
  playsHere = true;
  showLink("plain", `Starting ${program.language.title}`);
  await use(program);
  if (!playsHere) return;
  sessionStorage.setItem(PLAYED_HERE, "yes");
  player.connect(ticket);
  showCodeState();
  await new Promise((done) => {
    onLinkChange = done;
  });
  await request("PATCH", botUrl, { in_editor: true });
}

function stopPlaying(words, ...more) {
  playsHere = false;
  sessionStorage.removeItem(PLAYED_HERE);
  player.disconnect();
  showLink("bad", words, ...more);
}

async function takeOver() {
  await kept.refresh();
  await save();
  await connect(kept.saved);
}

/** Connecting takes the bot over from wherever it runs, so it happens unasked only while the bot is offline. */
function connectOrOffer() {
  const { online, connects_by_itself: mayConnect, filename } = kept.state;
  const { language } = code;
  if (mayConnect && !online) return connect(kept.saved ?? { language, text: language.starter });
  let note = "";
  if (!kept.saved && filename) note = cannotRun();
  else if (!kept.saved && !kept.state.draft && code.program.text === language.starter)
    note = "The arena has none of its code, so this is only the starter.";
  showLink("warn", online ? "Playing from somewhere else" : "Not connected", note, playHere());
}

/** After a reload, the arena may not yet have noticed that the page before has gone. */
async function connectOnceOffline() {
  for (let tries = TRIES_AFTER_A_RELOAD; tries && kept.state.online && !playsHere; tries--) {
    await new Promise((done) => setTimeout(done, MILLISECONDS_BETWEEN_TRIES));
    await kept.refresh();
  }
  if (!playsHere) connectOrOffer();
}

let refreshing = null;

/** It learns of code from other devices, and of having been signed out. */
function refreshSoon(wait = MILLISECONDS_BETWEEN_REFRESHES) {
  if (refreshing && wait) return;
  clearTimeout(refreshing);
  refreshing = setTimeout(async () => {
    await kept.refresh().catch(({ status }) => status === 403 && signedOut());
    refreshing = null;
  }, wait);
}

function signedOut() {
  stopPlaying("Signed out", "The arena keeps the code.", signIn());
  // The next person at this machine must not read it. Typing that the arena never got is left to be copied.
  if (kept.isStored) part("editor").classList.add("signed-out");
}

signOuts.addEventListener("message", () => refreshSoon(0));
follow(`/ws/bots/${bot}`, () => refreshSoon());
addEventListener("focus", () => refreshSoon(0));
document.addEventListener("visibilitychange", () => {
  if (document.hidden) kept.storeSoon(0);
  keepAwake(document.hidden && playsHere);
});

// Leaving takes the bot out of its matches. So does the browser's Back cache, which may keep the socket open.
addEventListener("pagehide", () => player.disconnect());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("beforeunload", (event) => {
  if (player.matches.size || !kept.isStored) event.preventDefault();
});

// ---- Matches

/** A match or a gauntlet is played by the code on the screen, so that is saved first. */
async function getReady() {
  if (!playsHere) {
    await kept.refresh();
    if (
      kept.state.online &&
      !confirm("The bot is playing from somewhere else. Disconnect that, and play from this tab?")
    )
      return false;
  }
  await save();
  await (playsHere ? use(kept.saved) : connect(kept.saved));
  openMatchesTab();
  return true;
}

setUpPractice(part("practice"), getReady, showMatch);
onSubmit(part("gauntlet-form"), async () => {
  const { game, player } = part("practice").dataset;
  if (await getReady()) showGauntlet((await post(gauntletUrl, { game, player })).id);
});

// A replay can put its question to today's code, which must stay connected for that.
part("playing").addEventListener("click", ({ target }) => target.closest("a[href]")?.setAttribute("target", "_blank"));

code.show(kept.stored);
takeOverBrowsersCode();
connectOrOffer();
if (!playsHere && sessionStorage.getItem(PLAYED_HERE)) connectOnceOffline();
