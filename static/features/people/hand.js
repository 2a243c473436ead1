// A person's seat. It plays by the same messages as a bot that connects out, so the arena alone holds the moves
// until the round is resolved, and a reload is sent the open turn again.

import { PlayerSocket } from "/static/features/joining/player.js";
import { post, toast } from "/static/js/api.js";
import { drawingOf } from "/static/js/board.js";
import { hasEnded } from "/static/js/board-parts.js";
import { inWords } from "/static/js/position.js";
import { follow } from "/static/js/socket.js";
import { pickerFor } from "./pickers.js";
import { downfall, outcome, waitingFor } from "./words.js";

// A house bot answers within a double click, whose second half would otherwise be the next move.
const MILLISECONDS_BETWEEN_MOVES = 500;
const MILLISECONDS_TO_SIT = 3000;
const STEERING = "Keep steering";

export async function takeSeat(hand, match, code) {
  const { ticket, game, roundName } = hand.dataset;
  const seat = Number(hand.dataset.seat);
  const parts = ["prompt", "story", "choices", "afterwards", "stop", "missing", "without"];
  const [prompt, story, choices, afterwards, stop, missing, without] = parts.map((id) => document.getElementById(id));
  const clock = hand.querySelector("count-down");
  const drawing = await drawingOf(game);
  const label = (move) => String((drawing.label ?? inWords)(move)).toLowerCase();
  let turn, nextTurn, focused, snapshot, lastPlayed;
  let [movedAt, started, connected] = [-Infinity, false, false];
  // A reload is not sent a turn that was already answered.
  started = sessionStorage.getItem("arena.started") === match;

  function say(words, open = null) {
    clearTimeout(nextTurn);
    [turn, nextTurn] = [open, null];
    if (prompt.textContent !== words) prompt.replaceChildren(words);
    if (choices.contains(document.activeElement)) focused = document.activeElement;
    choices.toggleAttribute("disabled", !turn && !picker.continuous);
    clock.hidden = !turn || picker.underWay?.();
    // A control loses the focus while it is disabled.
    if (turn) focused?.focus({ preventScroll: true });
  }

  const picker = await pickerFor(game, JSON.parse(document.getElementById("moves").textContent), (move) => {
    socket.send({ type: "move", id: turn.id, move });
    movedAt = performance.now();
    wait();
  });
  choices.append(picker.element);

  function wait() {
    const others = snapshot && waitingFor(snapshot, seat);
    if (snapshot?.players[seat].out) say("You are out.");
    else if (picker.underWay?.() && !others) say(STEERING);
    else if (snapshot?.status === "queued" && snapshot.note) say(snapshot.note);
    else say(`Waiting for ${others || "the others"}${others && !started ? " to come to the table" : ""}…`);
  }

  function offer(message) {
    clock.setAttribute("seconds", message.deadline);
    say(picker.underWay?.() ? STEERING : `${roundName} ${message.round}: your move`, message);
    picker.offer(message.question);
  }

  const handlers = {
    welcome() {
      connected = true;
      wait();
    },
    result({ report }) {
      started = true;
      picker.hear?.(report);
      const aside = report && drawing.aside?.(report, seat);
      if (aside) toast(aside, "warning");
      wait();
    },
    lost() {
      connected = false;
      say("The connection is lost. Reconnecting…");
    },
    start({ id }) {
      socket.send({ type: "ready", id });
      wait();
    },
    turn(message) {
      started = true;
      sessionStorage.setItem("arena.started", match);
      if (missing) missing.hidden = true;
      clearTimeout(nextTurn);
      // Whoever steers gets the same time to see each turn, however long the others took over it.
      const pause = drawing.steering?.milliseconds ?? movedAt + MILLISECONDS_BETWEEN_MOVES - performance.now();
      nextTurn = setTimeout(offer, pause, message);
    },
    fault: ({ kind, message, replayed }) =>
      replayed || toast(kind === "timeout" ? "You ran out of time for that move." : message, "warning"),
    refused: ({ reason, message }) =>
      toast(reason === "late" ? "That move came too late to count." : message, "warning"),
    goodbye({ reason, message }) {
      connected = false;
      say(reason === "replaced" ? "You are playing in another tab. Reload to play here." : message);
    },
  };
  const socket = new PlayerSocket(ticket, (message) => handlers[message.type]?.(message));
  // A phone that slept holds a socket that looks open and is dead.
  document.addEventListener("visibilitychange", () => document.hidden || socket.dismissed || socket.connect());

  const absent = () =>
    snapshot.waiting_for.filter((other) => other !== seat && snapshot.players[other].kind === "human");
  without?.addEventListener("click", () => post(`/api/parties/${code}/without`, { seats: absent() }));

  follow(`/ws/matches/${match}`, (heard) => {
    snapshot = heard;
    const [{ out }, ended] = [snapshot.players[seat], hasEnded(snapshot)];
    lastPlayed = snapshot.recent.findLast(({ moves }) => moves[seat] !== null) ?? lastPlayed;
    picker.watch?.(snapshot, seat);
    const colour = drawing.colours?.(snapshot.recent.at(-1))[seat];
    if (colour) hand.querySelector("bot-emblem").setAttribute("colour", colour);
    picker.markSpent?.(drawing.spent?.(snapshot.recent.at(-1), seat) ?? []);
    story.textContent = drawing.fate?.(snapshot, seat) || downfall(snapshot, seat, lastPlayed, { roundName, label });
    if (missing) missing.hidden = started || snapshot.seconds * 1000 < MILLISECONDS_TO_SIT || !absent().length;
    choices.hidden = ended || out;
    if (ended) {
      socket.close();
      say(outcome(snapshot, seat));
      [stop.hidden, afterwards.hidden] = [true, false];
    } else if (connected && !turn && !nextTurn) {
      wait();
    }
  });
}
