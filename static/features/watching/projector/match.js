// One match: live, or from its replay in the time that the scene has.
import { get } from "/static/js/api.js";
import "/static/js/board.js";
import { Edit } from "/static/features/watching/replays/edit.js";
import { Frames } from "/static/features/watching/replays/frames.js";
import { figure, hasEnded } from "/static/js/board-parts.js";
import { el } from "/static/js/dom.js";
import { largestSize, overflows } from "./fitting.js";

const SECONDS_ON_THE_RESULT = 4;
const SIZES = [1.8, 1.6, 1.4, 1.25, 1.1, 1];
const MOST_ROWS = 12;
// By then a line such as "takes the lead" may no longer be true.
const ROUNDS_A_LINE_STAYS = 300;

export function match(root) {
  const board = el("match-board", { "aria-busy": true });
  board.held = true;
  root.append(board);
  let id, names, frames, edit, shown, size, busy;

  /** The board only ever shrinks during a match, so that it does not jump about. */
  function fit(snapshot) {
    const fits = () => !overflows(board.surface);
    if (size && fits()) return undefined;
    size ??= root.clientWidth > root.clientHeight ? SIZES[0] : 1;
    const fitted = largestSize(
      board.surface,
      SIZES.filter((each) => each <= size),
      fits,
    );
    size = parseFloat(board.surface.style.fontSize);
    if (fitted) return undefined;
    if (!root.classList.contains("tight")) root.classList.add("tight");
    else if (board.mostRows > 1) board.mostRows = Math.min(board.mostRows, names.length) - 1;
    else return undefined;
    return board.show(snapshot).then(() => fit(snapshot));
  }

  async function show(snapshot) {
    // The frame has the names as they are now, so one that the organiser hides is gone at once.
    const named = { ...snapshot, players: snapshot.players.map((player, seat) => ({ ...player, name: names[seat] })) };
    await board.show(named);
    await fit(named);
    board.removeAttribute("aria-busy");
  }

  async function advance(time, { content, lines, seconds, paused }) {
    const { latest } = board;
    let wanted = paused && shown ? shown : latest;
    if (!content.live && !latest.rules_changed) {
      if (!hasEnded(latest)) return;
      frames ??= new Frames(latest, await get(`/api/matches/${id}/replay`));
      edit ??= new Edit(
        frames.overview.rounds,
        Math.max(seconds - SECONDS_ON_THE_RESULT, 1),
        lines.map((line) => line.round),
      );
      const round = edit.roundAt(time);
      wanted = shown?.rounds_played === round ? shown : await frames.snapshotAt(round);
    }
    if (wanted !== shown || board.hasAttribute("aria-busy")) {
      shown = wanted;
      await show(shown);
    }
  }

  return {
    draw({ content }) {
      if (content.id !== id) {
        id = content.id;
        frames = edit = shown = undefined;
        board.setAttribute("match", id);
      }
      names = content.names;
      size = null;
      board.mostRows = MOST_ROWS;
      root.classList.remove("tight");
      if (shown) show(shown);
    },
    tick(time, frame) {
      if (board.latest && !busy) {
        busy = true;
        // A match that cannot be fetched must not stop the show.
        advance(time, frame)
          .catch((error) => console.info("Cannot show the match.", error))
          .finally(() => {
            busy = false;
          });
      }
      if (!shown) return { line: "" };
      const round = shown.rounds_played;
      const mayBeSaid = (line) =>
        line.round <= round &&
        (frame.content.live || line.round === edit?.rounds || edit?.highlights.includes(line.round));
      const line = frame.lines.filter((each) => round - each.round <= ROUNDS_A_LINE_STAYS).findLast(mayBeSaid);
      const when =
        line && !(hasEnded(shown) && line.round === round)
          ? `${capitalised(frame.content.round_name)} ${figure(line.round)}: `
          : "";
      const replay = edit?.hurriesAt(round) ? ["gold", "Fast forward"] : ["plain", "Replay"];
      return {
        line: line ? when + line.text : "",
        detail: board.querySelector(".board-top > span")?.textContent,
        badge: frame.content.live ? !hasEnded(shown) && ["live", "Live"] : replay,
      };
    },
  };
}

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
