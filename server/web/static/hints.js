// A first game's hints: one for each kind of move, until it is made or has been ignored twice.

import { prefer, preferences } from "./storage.js";

/** @import { State } from "ladri" */

const LESSONS = ["draw", "stash", "rob", "examine", "take", "upgrade", "train", "sell", "use"];
const ENOUGH = 2;

/** @param {string} kind */
const isDue = (kind) => (preferences.hinted?.[kind] ?? 0) < ENOUGH;

/** The kind of move to point out. @param {State} state */
export function lesson({ offers, view, seat }) {
  if (preferences.noHints || seat === null) return undefined;
  const offered = LESSONS.filter((kind) => offers.some((offer) => offer.kind === kind));
  // Without a cube one is never offered a theft, so ignoring the hint to train does not end it.
  const unarmed = Object.values(view.players[seat].abilities).every((level) => !level);
  return offered.find(isDue) ?? offered.find((kind) => kind === "train" && unarmed && isDue("rob"));
}

/** @param {State} state @param {string} made the kind of move that was chosen */
export function learn(state, made) {
  const shown = lesson(state);
  if (!shown) return;
  const { hinted = {} } = preferences;
  prefer({ hinted: { ...hinted, [shown]: (hinted[shown] ?? 0) + 1, [made]: ENOUGH } });
}

export const toggleHints = () => prefer({ noHints: !preferences.noHints, hinted: {} });
