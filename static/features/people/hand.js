// A person's seat. It plays by the same messages as a bot that connects out, so the arena alone holds the moves
// until the round is resolved, and a reload is sent the open turn again.
import { toast } from "/static/js/api.js";
import { follow } from "/static/js/socket.js";
import { PlayerSocket } from "/static/features/joining/player.js";
import { pickerFor } from "./pickers.js";

export async function takeSeat(hand, match) {
  const { ticket, game, seat, roundName } = hand.dataset;
  const [prompt, choices, afterwards, stop] = ["prompt", "choices", "afterwards", "stop"].map((id) => document.getElementById(id));
  const clock = hand.querySelector("count-down");
  let turn = null;
  let focused = null;

  function say(words, open = null) {
    turn = open;
    prompt.replaceChildren(words);
    if (choices.contains(document.activeElement)) focused = document.activeElement;
    choices.disabled = clock.hidden = !turn;
    // A control loses the focus while it is disabled.
    if (turn) focused?.focus({ preventScroll: true });
  }

  const picker = await pickerFor(game, JSON.parse(document.getElementById("moves").textContent), (move) => {
    socket.send({ type: "move", id: turn.id, move });
    say("Your move is in. Waiting for the others…");
  });
  choices.append(picker.element);

  const waiting = () => say("Waiting for the others…");
  const handlers = {
    welcome: waiting,
    result({ report }) {
      picker.hear?.(report);
      waiting();
    },
    lost: () => say("The connection is lost. Reconnecting…"),
    start({ id }) {
      socket.send({ type: "ready", id });
      waiting();
    },
    turn(message) {
      picker.offer(message.question);
      clock.setAttribute("seconds", message.deadline);
      say(`${roundName} ${message.round}: your move`, message);
    },
    fault: ({ message, replayed }) => replayed || toast(message, "warning"),
    refused: ({ message }) => toast(message, "warning"),
    goodbye: ({ reason, message }) => say(reason === "replaced" ? "You are playing in another tab. Reload to play here." : message),
  };
  const socket = new PlayerSocket(ticket, (message) => handlers[message.type]?.(message));
  // A phone that slept holds a socket that looks open and is dead.
  document.addEventListener("visibilitychange", () => document.hidden || socket.dismissed || socket.connect());

  follow(`/ws/matches/${match}`, (snapshot) => {
    picker.watch?.(snapshot);
    if (snapshot.status === "queued" && snapshot.note) say(snapshot.note);
    if (snapshot.status !== "finished" && snapshot.status !== "void") return;
    socket.close();
    say(outcome(snapshot, snapshot.players[seat]));
    choices.hidden = stop.hidden = true;
    afterwards.hidden = false;
  });
}

function outcome({ status, note, players }, { rank, forfeited }) {
  if (status === "void") return `No result. ${note}`;
  if (forfeited) return "You forfeited.";
  if (rank === 1) return players.filter((player) => player.rank === 1).length > 1 ? "It is a draw." : "You won!";
  return players.length === 2 ? "You lost." : `You came in at place ${rank} of ${players.length}.`;
}
