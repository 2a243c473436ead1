// Shows one match at a pace that a room can follow. Tournaments play flat out, so most are shown from their
// replays: the opening, a fast-forward, and the finish.
import { get } from "/static/js/api.js";
import "/static/js/board.js";
import { Frames } from "/static/features/watching/replays/frames.js";

const FASTEST_PACE = 1.5;
const OPENING_SECONDS = 5;
const FINISH_SECONDS = 7;
const FAST_FORWARD_SECONDS = 6;
const FAST_FORWARD_FRAMES = 60;
const RESULT_SECONDS = 4;
const LIVE_RESULT_SECONDS = 2.5;
const SECONDS_TO_CONNECT = 5;
const LONGEST_LIVE_SECONDS = 60;

export function pause(seconds, signal) {
  return new Promise((done) => {
    if (signal.aborted) return done();
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", end);
      done();
    };
    const timer = setTimeout(end, seconds * 1000);
    signal.addEventListener("abort", end);
  });
}

/** Resolves when the match has been shown, or on `signal`. `onReady` is called once the board has it. */
export async function feature(slide, match, { paces, signal, onReady }) {
  const board = slide.querySelector("match-board");
  const until = async (condition, seconds) => {
    for (let waited = 0; waited < seconds && !condition() && !signal.aborted; waited += 0.05) await pause(0.05, signal);
  };
  const ended = () => ["finished", "void"].includes(board.latest.status);
  board.held = true;
  board.setAttribute("match", match.id);
  try {
    await until(() => board.latest, SECONDS_TO_CONNECT);
    if (!board.latest) return;
    if (board.latest.status === "finished") {
      await replay(slide, board, Math.min(paces[board.latest.game] ?? 1, FASTEST_PACE), signal, onReady);
    } else {
      board.held = false;
      await board.show(board.latest);
      onReady();
      await until(ended, LONGEST_LIVE_SECONDS);
      await pause(LIVE_RESULT_SECONDS, signal);
    }
  } finally {
    board.removeAttribute("match");
    slide.querySelector(".playback").hidden = true;
  }
}

async function replay(slide, board, pace, signal, onReady) {
  const final = board.latest;
  const frames = new Frames(final, await get(`/api/matches/${final.id}/replay`));
  for (const { round, seconds, fast } of edit(frames.overview.rounds, pace)) {
    const snapshot = await frames.snapshotAt(round);
    if (signal.aborted) return;
    await board.show(snapshot);
    if (!round) onReady();
    slide.querySelector(".playback").hidden = !fast;
    await pause(seconds, signal);
  }
  await pause(RESULT_SECONDS, signal);
}

/** The rounds to show, and for how long each. A short match is shown whole. */
function* edit(rounds, pace) {
  const skipFrom = Math.ceil(OPENING_SECONDS * pace);
  const skipped = rounds - skipFrom - Math.ceil(FINISH_SECONDS * pace);
  for (let round = 0; round <= rounds; round++) {
    if (round === skipFrom && skipped > FAST_FORWARD_SECONDS * pace) {
      const steps = Math.min(skipped, FAST_FORWARD_FRAMES);
      for (let frame = 0; frame < steps; frame++) {
        yield { round: round + Math.floor((skipped * frame) / steps), seconds: FAST_FORWARD_SECONDS / FAST_FORWARD_FRAMES, fast: true };
      }
      round += skipped;
    }
    yield { round, seconds: 1 / pace, fast: false };
  }
}
