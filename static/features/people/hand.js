// A person's seat. It plays by the same messages as a bot that connects out, so the arena alone holds the moves
// until the round is resolved, and a reload is sent the open turn again.

import { PlayerSocket } from "/static/features/joining/player.js";
import { post, toast } from "/static/js/api.js";
import { drawingOf } from "/static/js/board.js";
import { hasEnded, nameList } from "/static/js/board-parts.js";
import { inWords } from "/static/js/position.js";
import { follow } from "/static/js/socket.js";
import { RoundClock } from "./clock.js";
import { pickerFor } from "./pickers.js";
import { MILLISECONDS_A_MOVE, oneMoveAtATime } from "./turns.js";
import { absence, awaited, downfall, outcome } from "./words.js";

const MILLISECONDS_TO_SIT = 3000;
const STEERING = "Keep steering";

export async function takeSeat(hand, match, code) {
  const { ticket, game, roundName, deadline, secondsToSit } = hand.dataset;
  const seat = Number(hand.dataset.seat);
  const parts = ["prompt", "story", "choices", "afterwards", "stop", "missing", "without"];
  const [prompt, story, choices, afterwards, stop, missing, without] = parts.map((id) => document.getElementById(id));
  const board = document.querySelector("match-board");
  const clock = new RoundClock(hand.querySelector("count-down"), match);
  const drawing = await drawingOf(game);
  const label = (move) => String((drawing.label ?? inWords)(move)).toLowerCase();
  let turn, nextTurn, focused, snapshot, lastPlayed, aside;
  let [movedAt, connected, people] = [-Infinity, false, []];

  function say(words, open = null) {
    clearTimeout(nextTurn);
    [turn, nextTurn] = [open, null];
    if (prompt.textContent !== words) prompt.replaceChildren(words);
    if (choices.contains(document.activeElement)) focused = document.activeElement;
    choices.toggleAttribute("disabled", !turn && !picker.continuous);
    clock.show(turn && !picker.underWay?.());
    // A control loses the focus while it is disabled.
    if (turn) focused?.focus({ preventScroll: true });
  }

  const picker = await pickerFor(game, JSON.parse(document.getElementById("moves").textContent), (move) => {
    socket.send({ type: "move", id: turn.id, move });
    movedAt = performance.now();
    wait();
  });
  choices.append(picker.element);

  const others = () => people.filter((person) => person.seat !== null && person.seat !== seat);
  const absent = () => others().filter((person) => person.away && !snapshot.players[person.seat].out);

  function wait() {
    if (!snapshot) return;
    const seats = awaited(snapshot, seat);
    const late = snapshot.rounds_played ? [] : others().filter((person) => !person.came);
    const names = nameList((late.length ? late : seats.map((other) => snapshot.players[other])).map((it) => it.name));
    if (snapshot.players[seat].out) say("You are out.");
    else if (picker.underWay?.() && !snapshot.waiting_for.length) say(STEERING);
    else if (snapshot.status === "queued" && snapshot.note) say(snapshot.note);
    else {
      say(`Waiting for ${names || "the others"}${late.length ? " to come to the table" : ""}…`);
      clock.show(late.length || others().some((person) => seats.includes(person.seat)));
    }
  }

  function offer(message) {
    say(picker.underWay?.() ? STEERING : `${roundName} ${message.round}: your move`, message);
    picker.offer(message.question);
  }

  function tellStory() {
    const fate = drawing.fate?.(snapshot, seat) || downfall(snapshot, seat, lastPlayed, { roundName, label });
    const isDecided = hasEnded(snapshot) && !snapshot.ranked_by_score;
    const words = fate || aside || (isDecided ? "" : story.dataset.goal);
    if (story.textContent !== words) story.textContent = words;
    story.classList.toggle("aside", words === aside);
  }

  /** After any news of the match or of who is at the table. */
  function update() {
    if (!snapshot) return;
    const { status, rounds_played: played } = snapshot;
    if (status === "running" && people.length) {
      if (played || others().every((person) => person.came)) clock.begin(played + 1, deadline);
      else clock.begin(0, secondsToSit);
    }
    // Everybody's page takes a moment to load a new match.
    const gone = absent().filter((person) => person.came || performance.now() > MILLISECONDS_TO_SIT);
    missing.hidden = hasEnded(snapshot) || !gone.length;
    if (missing.firstElementChild.textContent !== absence(gone)) missing.firstElementChild.textContent = absence(gone);
    if (without) without.hidden = played > 0;
    if (connected && !hasEnded(snapshot) && !turn && !nextTurn) wait();
  }

  const handlers = {
    welcome() {
      connected = true;
      wait();
    },
    result({ report }) {
      picker.hear?.(report);
      aside = report && drawing.aside?.(report, seat);
      if (snapshot) tellStory();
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
      clock.set(message.round, message.deadline);
      clearTimeout(nextTurn);
      // Whoever steers gets the same time to see each turn, however long the others took over it.
      // Others are kept from answering a house bot's quick reply with the second half of a double click.
      const pause = drawing.steering?.milliseconds ?? movedAt + MILLISECONDS_A_MOVE - performance.now();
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

  without?.addEventListener("click", () =>
    post(`/api/parties/${code}/without`, { seats: absent().map((person) => person.seat) }),
  );

  setTimeout(update, MILLISECONDS_TO_SIT);
  follow(`/ws/people/${code}`, (party) => {
    if (party.match === Number(match)) people = party.people;
    update();
  });
  oneMoveAtATime(board, (heard) => {
    snapshot = heard;
    const [{ out }, ended] = [snapshot.players[seat], hasEnded(snapshot)];
    lastPlayed = snapshot.recent.findLast(({ moves }) => moves[seat] !== null) ?? lastPlayed;
    picker.watch?.(snapshot, seat);
    const colour = drawing.colours?.(snapshot.recent.at(-1))[seat];
    if (colour) hand.querySelector("bot-emblem").setAttribute("colour", colour);
    picker.markSpent?.(drawing.spent?.(snapshot.recent.at(-1), seat) ?? []);
    tellStory();
    update();
    choices.hidden = ended || out;
    if (ended) {
      socket.close();
      say(outcome(snapshot, seat));
      [stop.hidden, afterwards.hidden] = [true, false];
    }
  });
}
