// Shows a game of turns one move at a time. A house bot answers so quickly that both moves come in one snapshot.

export const MILLISECONDS_A_MOVE = 500;

/** The match as it stood one round earlier. */
function oneRoundBack(/** @type {Snapshot} */ snapshot) {
  const recent = snapshot.recent.slice(0, -1);
  const { round, scores } = recent.at(-1);
  const players = snapshot.players.map((player, seat) => ({ ...player, score: scores[seat] }));
  return { ...snapshot, status: "running", rounds_played: round, recent, players, waiting_for: [] };
}

/** Calls `hear` with the board's snapshots, each when it is drawn. */
export function oneMoveAtATime(board, hear) {
  let [round, resting] = [undefined, false];
  function showNext() {
    if (resting) return;
    let snapshot = board.latest;
    board.held = "to_move" in snapshot.recent.at(-1);
    if (board.held) {
      while (snapshot.rounds_played > round + 1 && snapshot.recent.length > 1) snapshot = oneRoundBack(snapshot);
      resting = snapshot.rounds_played > round;
      board.show(snapshot);
    }
    round = snapshot.rounds_played;
    hear(snapshot);
    if (!resting) return;
    setTimeout(() => {
      resting = false;
      if (board.latest !== snapshot) showNext();
    }, MILLISECONDS_A_MOVE);
  }
  board.addEventListener("snapshot", showNext);
  if (board.latest) showNext();
}
