// A first game's hints: one for each kind of move, until it is made or has been ignored twice.

import { prefer, preferences } from "./storage.js";

/** @import { State } from "ladri" */

const LESSONS = ["draw", "stash", "rob", "examine", "take", "upgrade", "train", "sell", "use"];
const MOST_SHOWINGS = 2;

/** @param {string} kind */
const isDue = (kind) => (preferences.hinted?.[kind] ?? 0) < MOST_SHOWINGS;

/** The kind of move to point out. @param {State} state */
export function lesson({ offers, view, seat }) {
  if (preferences.noHints || seat === null) return undefined;
  const offered = LESSONS.filter((kind) => offers.some((offer) => offer.kind === kind));
  // The hint to train stays while the player has no cube, since without one they can never rob.
  const noCubes = Object.values(view.players[seat].abilities).every((level) => !level);
  return offered.find(isDue) ?? offered.find((kind) => kind === "train" && noCubes && isDue("rob"));
}

/** @param {State} state @param {string} made the kind of move that was chosen */
export function learn(state, made) {
  const shown = lesson(state);
  if (!shown) return;
  const { hinted = {} } = preferences;
  prefer({ hinted: { ...hinted, [shown]: (hinted[shown] ?? 0) + 1, [made]: MOST_SHOWINGS } });
}

export const toggleHints = () => prefer({ noHints: !preferences.noHints, hinted: {} });
