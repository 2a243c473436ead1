// Any round of a stored match as a snapshot, the same as those that a board gets live.
import { readPart } from "./parts.js";

const RECENT_ROUNDS = 12;
const STRETCHES_KEPT = 12;

export class Frames {
  stretches = new Map();

  /** `final` is the match's last snapshot, and `overview` its replay's. */
  constructor(final, overview) {
    this.final = final;
    this.overview = overview;
    const bySeat = (records) => final.players.map((_, seat) => records.filter((record) => record.seat === seat));
    this.faults = bySeat(overview.faults);
    this.forfeits = bySeat(overview.forfeits);
  }

  /** Fetches ahead what will fit, so that scrubbing waits for nothing. */
  async preload() {
    const last = Math.min(this.stretchOf(this.overview.rounds), STRETCHES_KEPT - 1);
    for (let index = 0; index <= last; index++) await this.stretch(index);
  }

  stretchOf(round) {
    return Math.floor(round / this.overview.stretch_length);
  }

  stretch(index) {
    const frames =
      this.stretches.get(index) ??
      readPart(this.final.id, `replay/${index}`).catch((refusal) => {
        this.stretches.delete(index);
        throw refusal;
      });
    // A Map keeps its order, so the first entry is the one unused for longest.
    this.stretches.delete(index);
    this.stretches.set(index, frames);
    if (this.stretches.size > STRETCHES_KEPT) this.stretches.delete(this.stretches.keys().next().value);
    return frames;
  }

  async snapshotAt(round) {
    if (round === this.final.rounds_played) return this.final;
    const frames = await this.stretch(this.stretchOf(round));
    const end = round - frames[0].round + 1;
    const recent = frames.slice(Math.max(0, end - RECENT_ROUNDS), end);
    const { scores } = recent.at(-1);
    const players = this.final.players.map((player, seat) => {
      const faults = countUpTo(this.faults[seat], round);
      const forfeit = this.forfeits[seat].find((each) => each.round <= round);
      return {
        ...player,
        score: scores[seat],
        rank: 1 + scores.filter((score) => score > scores[seat]).length,
        faults,
        last_fault: this.faults[seat][faults - 1] ?? null,
        forfeited: Boolean(forfeit),
        forfeit_reason: forfeit?.reason ?? "",
      };
    });
    return { ...this.final, status: "replay", note: "", stepped: false, rounds_played: round, players, recent };
  }

  hasFaultIn(round) {
    return this.faults.some((faults) => faults[countUpTo(faults, round) - 1]?.round === round);
  }
}

/** How many of the records, which are in order, belong to this round or an earlier one. */
function countUpTo(records, round) {
  let [low, high] = [0, records.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (records[middle].round <= round) low = middle + 1;
    else high = middle;
  }
  return low;
}
