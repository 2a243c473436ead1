// Who has led a duel, and by how much, up to the round on show. Its scales never tell what is still to come.
import { figure } from "/static/js/board-parts.js";
import { el, svg } from "/static/js/dom.js";
import { emblem } from "/static/js/emblem.js";

const MOST_POINTS = 400;

export class LeadGraph {
  /** Each is a round, and the first seat's lead after it. */
  points = [];

  /** The frames are in order. */
  add(frames) {
    for (const { round, scores } of frames)
      if (round > (this.points.at(-1)?.[0] ?? -1)) this.points.push([round, scores[0] - scores[1]]);
    if (this.points.length > 2 * MOST_POINTS) this.points = this.points.filter((_, index) => index % 2 === 0);
  }

  /** @param {Snapshot} snapshot */
  draw({ rounds_played: round, players }, { names, score_name: measure }) {
    const lead = players[0].score - players[1].score;
    const points = [[0, 0], ...this.points.filter(([each]) => each < round), [round, lead], [round, 0]];
    const top = Math.max(3, ...points.map(([, each]) => Math.abs(each)));
    const area = (seat, side) =>
      svg(`polygon.seat-${seat}`, { points: points.map(([x, y]) => `${x},${side(-y, 0)}`).join(" ") });
    return el(
      "p.lead-graph",
      measure === "points" ? "Lead" : `Lead in ${measure}`,
      svg(
        "svg",
        { viewBox: `0 ${-top} ${Math.max(round, 1)} ${2 * top}`, preserveAspectRatio: "none", "aria-hidden": "true" },
        area(0, Math.min),
        area(1, Math.max),
      ),
      el("b", lead ? [emblem(names[Number(lead < 0)]), `+${figure(Math.abs(lead))}`] : "Level"),
    );
  }
}
