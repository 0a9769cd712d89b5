// The one line that says why something did not happen. It goes when it is no longer true.

import { redraw } from "./screen.js";
import { duration, has, text } from "./words.js";

const READING_MS = 8000;

/** @type {{ words: (msLeft: number) => string, until: number, lasting: boolean } | null} */
let notice = null;

/**
 * @param {(msLeft: number) => string} words
 * @param {number} [ms] for a notice of a lasting state, such as a busy server: how long it may last
 */
function post(words, ms) {
  notice = { words, until: Date.now() + (ms ?? READING_MS), lasting: ms !== undefined };
  redraw();
}

/**
 * @param {string} key a phrase, whose {time} counts down
 * @param {number} [ms] @param {Record<string, string>} [values]
 */
export const notify = (key, ms, values) =>
  post((msLeft) => text(key, { ...values, time: duration(msLeft / 1000) }), ms);

/** @param {{ message: string, field?: string }} error in the server's words @param {number} [ms] */
export const notifyRefusal = ({ field, message }, ms) =>
  post(() => (has(`invalid.${field}`) ? text(`invalid.${field}`) : message), ms);

export function dismiss() {
  notice = null;
}

/** Drops a notice of a lasting state, which may be false once the table has changed. */
export function dismissLasting() {
  if (notice?.lasting) dismiss();
}

export function currentNotice() {
  const msLeft = (notice?.until ?? 0) - Date.now();
  return msLeft > 0 ? notice?.words(msLeft) : undefined;
}
