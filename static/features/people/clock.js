// The time that is left in a round, for whoever still has to move. It is kept over a reload.

const SLOT = "arena.round";

export class RoundClock {
  constructor(face, match) {
    this.face = face;
    const kept = JSON.parse(sessionStorage.getItem(SLOT));
    this.now = kept?.match === match ? kept : { match, round: -1 };
  }

  /** The arena says how long is left only to a seat whose turn it is. */
  set(round, seconds) {
    Object.assign(this.now, { round, ends: Date.now() + 1000 * seconds });
    sessionStorage.setItem(SLOT, JSON.stringify(this.now));
  }

  /** Any other seat counts from when it first sees the round. Round 0 is the time to sit down. */
  begin(round, seconds) {
    if (round > this.now.round) this.set(round, seconds);
  }

  show(shown) {
    this.face.hidden = !shown || !this.now.ends;
    if (this.now.ends) this.face.setAttribute("seconds", (this.now.ends - Date.now()) / 1000);
  }
}
