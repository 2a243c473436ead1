// Fits a match into a set time: it lingers on the highlights and the finish, and hurries through the rest.

const OPENING_SECONDS = 2;
const SECONDS_A_HIGHLIGHT = 1.8;
const SECONDS_A_LAST_ROUND = 0.8;
const SHARE_FOR_HIGHLIGHTS = 0.35;
const SHARE_FOR_THE_FINISH = 0.25;
const FASTEST_TO_FOLLOW = 2.5;

export class Edit {
  /** `highlights` are round numbers, in order. The last round comes up after `seconds`. */
  constructor(rounds, seconds, highlights) {
    this.rounds = rounds;
    this.slow = new Map([[0, Math.min(OPENING_SECONDS, seconds / 2)]]);
    const inPlay = seconds - this.slow.get(0);
    this.highlights = highlights;
    if (rounds > inPlay * FASTEST_TO_FOLLOW) {
      const finish = Math.floor((inPlay * SHARE_FOR_THE_FINISH) / SECONDS_A_LAST_ROUND);
      for (let round = rounds - finish; round < rounds; round++) this.slow.set(round, SECONDS_A_LAST_ROUND);
      const room = Math.floor((inPlay * SHARE_FOR_HIGHLIGHTS) / SECONDS_A_HIGHLIGHT);
      this.highlights = spread(
        [...new Set(highlights)].filter((round) => round > 0 && round < rounds),
        room,
      );
      for (const round of this.highlights) this.slow.set(round, SECONDS_A_HIGHLIGHT);
    }
    const spent = [...this.slow.values()].reduce((sum, each) => sum + each);
    this.quick = (seconds - spent) / Math.max(1, rounds - this.slow.size);
    this.stops = [...this.slow].sort(([one], [other]) => one - other);
  }

  /** When a round comes up. */
  timeOf(round) {
    const before = this.stops.filter(([stop]) => stop < round);
    return before.reduce((sum, [, seconds]) => sum + seconds, (round - before.length) * this.quick);
  }

  roundAt(time) {
    let [round, left] = [0, time];
    for (const [stop, seconds] of this.stops) {
      if (left < (stop - round) * this.quick) break;
      left -= (stop - round) * this.quick;
      if (left < seconds) return stop;
      [round, left] = [stop + 1, left - seconds];
    }
    return Math.min(this.rounds, round + Math.floor(left / this.quick));
  }

  hurriesAt(round) {
    return round < this.rounds && !this.slow.has(round) && this.quick < 1 / FASTEST_TO_FOLLOW;
  }
}

/** At most `count` of the items, evenly spaced and with the last among them. */
function spread(items, count) {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, index) => items[Math.floor(((index + 1) * items.length) / count) - 1]);
}
