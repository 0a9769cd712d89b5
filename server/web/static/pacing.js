// The server is done with a move at once, but people need a moment to see it. So a theft stays in
// view after it has ended, and the last move stays on the board before the safes are counted.

import { redraw } from "./screen.js";

/** @import { Event, State } from "ladri" */

const THEFT_MS = 3000;
const LAST_MOVE_MS = 1500;
const SAFE_MS = 800;
export const SAFES = 3;

export class Pacing {
  /** The events of a theft that is still to be shown. @type {Event[]} */
  theft = [];
  /** Whether the board is still to be shown, though the game is over. */
  lastMove = false;
  /** How many of each player's safes have been counted at the end. */
  counted = SAFES;
  /** @type {number | undefined} */
  #timer;

  /** For a step that is seen as it happens. @param {Event[]} theft the latest @param {State} state */
  follow(theft, { step, result }) {
    if (theft.at(-1)?.step === step) this.theft = theft;
    else if (!result) return;
    if (result) {
      this.lastMove = true;
      this.counted = 0;
    }
    this.#skipAfter(this.theft.length ? THEFT_MS : LAST_MOVE_MS);
  }

  /** Goes on to whatever is to be shown next. */
  skip() {
    if (!this.lastMove && this.counted < SAFES) this.counted++;
    this.theft = [];
    this.lastMove = false;
    if (this.counted < SAFES) this.#skipAfter(SAFE_MS);
    redraw();
  }

  /** @param {number} ms */
  #skipAfter(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.skip(), ms);
  }
}
