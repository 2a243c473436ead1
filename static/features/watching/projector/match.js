// One match: live, or from its replay in the time that the scene has.
import { get } from "/static/js/api.js";
import "/static/js/board.js";
import { Edit } from "/static/features/watching/replays/edit.js";
import { Frames } from "/static/features/watching/replays/frames.js";
import { figure, hasEnded } from "/static/js/board-parts.js";
import { el, morph } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";
import { largestSize, overflows } from "./fitting.js";
import { LeadGraph } from "./lead.js";

const SECONDS_ON_THE_RESULT = 5;
const ROUNDS_IN_A_LONG_MATCH = 100;
const SIZES = [1.8, 1.6, 1.4, 1.25, 1.1, 1];
const MOST_ROWS = 12;
// By then a line such as "takes the lead" may no longer be true.
const ROUNDS_A_LINE_STAYS = 300;

export function match(root) {
  const board = el("match-board", { "aria-busy": true });
  board.held = true;
  root.append(board);
  const aside = el("div.match-aside");
  let content, frames, edit, graph, shown, size, busy;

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
    else if (board.mostRows > 1) board.mostRows = Math.min(board.mostRows, content.names.length) - 1;
    else return undefined;
    return board.show(snapshot).then(() => fit(snapshot));
  }

  async function show(snapshot) {
    // The frame has the names as they are now, so one that the organiser hides is gone at once.
    const { names, series, verdict, by_score: byScore } = content;
    const players = snapshot.players.map((player, seat) => ({ ...player, name: names[seat] }));
    const named = { ...snapshot, players, verdict, ranked_by_score: byScore };
    const wins = series?.[Number(hasEnded(snapshot))];
    const isLong = (content.live ? snapshot : board.latest).rounds_played >= ROUNDS_IN_A_LONG_MATCH;
    morph(
      aside,
      wins && seriesScore(wins, names),
      isLong && names.length === 2 && !byScore && graph.draw(snapshot, content),
    );
    await board.show(named);
    await fit(named);
    board.removeAttribute("aria-busy");
  }

  async function advance(time, { lines, seconds, paused }) {
    const { latest } = board;
    const { id, live, from_round: from } = content;
    if (!graph) {
      graph = new LeadGraph();
      if (live && latest.rounds_played) graph.add((await get(`/api/matches/${id}/replay`)).samples);
    }
    let wanted = latest;
    if (paused && shown) wanted = shown;
    else if (live) graph.add(latest.recent);
    else if (!latest.rules_changed) {
      if (!hasEnded(latest)) return;
      frames ??= new Frames(latest, await get(`/api/matches/${id}/replay`));
      graph.add(edit ? [] : frames.overview.samples);
      edit ??= new Edit(
        frames.overview.rounds - from,
        Math.max(seconds - SECONDS_ON_THE_RESULT, 1),
        lines.map((line) => line.round - from),
      );
      const round = from + edit.roundAt(time);
      wanted = shown?.rounds_played === round ? shown : await frames.snapshotAt(round);
    }
    if (wanted !== shown || board.hasAttribute("aria-busy")) {
      shown = wanted;
      await show(shown);
    }
  }

  return {
    draw(frame) {
      if (frame.content.id !== content?.id) {
        frames = edit = graph = shown = undefined;
        board.setAttribute("match", frame.content.id);
      }
      content = frame.content;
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
      const isSlowedFor = (each) => [edit?.rounds, ...(edit?.highlights ?? [])].includes(each - content.from_round);
      const mayBeSaid = (line) => line.round <= round && (content.live || isSlowedFor(line.round));
      const line = frame.lines.filter((each) => round - each.round <= ROUNDS_A_LINE_STAYS).findLast(mayBeSaid);
      const when =
        line && !(hasEnded(shown) && line.round === round)
          ? `${capitalised(content.round_name)} ${figure(line.round)}: `
          : "";
      const replay = edit?.hurriesAt(round - content.from_round) ? ["gold", "Fast forward"] : ["plain", "Replay"];
      // What follows from a tie matters more than any remark, so no remark begins that could keep it waiting.
      const isNearTheEnd = content.reason && edit && time > frame.seconds - 2 * SECONDS_ON_THE_RESULT;
      const remark = line && !isNearTheEnd ? when + line.text : "";
      const reason = hasEnded(shown) && content.reason;
      return {
        line: reason || remark,
        isUrgent: Boolean(reason),
        aside,
        detail: board.querySelector(".board-top > span")?.textContent,
        badge: frame.content.live ? !hasEnded(shown) && ["live", "Live"] : replay,
      };
    },
  };
}

function seriesScore(wins, names) {
  const [ahead, behind] = wins[1] > wins[0] ? [1, 0] : [0, 1];
  const score = el("b", `${wins[ahead]}–${wins[behind]}`);
  return el("p.series", "Matches won", emblem(names[ahead]), score, emblem(names[behind]));
}

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
