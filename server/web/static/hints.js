// A first game's hints: one for each kind of move, until it is made or has been ignored twice.

import { prefer, preferences } from "./storage.js";

const LESSONS = ["take", "upgrade", "stash", "sell", "train", "examine", "rob", "use", "draw"];
const ENOUGH = 2;

/** The kind of move to point out among these offers. @param {import("ladri").Offer[]} offers */
export function lesson(offers) {
  if (preferences.noHints) return undefined;
  const due = LESSONS.filter((kind) => (preferences.hinted?.[kind] ?? 0) < ENOUGH);
  return due.find((kind) => offers.some((offer) => offer.kind === kind));
}

/** @param {import("ladri").Offer[]} offers @param {string} made the kind of move that was chosen */
export function learn(offers, made) {
  const hinted = { ...preferences.hinted };
  const shown = lesson(offers);
  if (!shown) return;
  hinted[shown] = (hinted[shown] ?? 0) + 1;
  prefer({ hinted: { ...hinted, [made]: ENOUGH } });
}

export const toggleHints = () => prefer({ noHints: !preferences.noHints, hinted: {} });
