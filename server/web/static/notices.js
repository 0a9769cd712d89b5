// The one line that says why something did not happen. It goes when it is no longer true.

import { redraw } from "./screen.js";
import { duration, firstOf, text } from "./words.js";

const GLANCE_MS = 1500;
const READING_MS = 8000;

/** @type {{ key: string, detail: string, until: number, lasting: boolean } | null} */
let notice = null;

/**
 * @param {string} key a phrase, whose {time} counts down
 * @param {number} [ms] for a state of affairs, the longest that it can last
 */
export function notify(key, ms, detail = "") {
  notice = { key, detail, until: Date.now() + (ms ?? READING_MS), lasting: ms !== undefined };
  redraw();
}

/** @param {import("ladri").Error} error */
export const refusalText = ({ code, reason }) =>
  text(firstOf(`refused.${reason}`, `refused.${code}`, "refused.other"), { detail: code });

/**
 * The server's own `message` is English, so it is never shown.
 * @param {import("ladri").Error} error @param {number} [ms]
 */
export function notifyRefusal({ code, reason, field, retry_after_ms: wait }, ms) {
  const cause = code === "not_host" && wait ? "not_host_yet" : code;
  const key = firstOf(`invalid.${field}`, `refused.${reason}`, `refused.${cause}`, "refused.other");
  notify(key, wait === undefined ? ms : Math.max(wait, GLANCE_MS), code);
}

export function dismiss() {
  notice = null;
}

/** The table has moved on, so a notice of how things stood may be false. */
export function dismissLasting() {
  if (notice?.lasting) dismiss();
}

export function currentNotice() {
  if (!notice || notice.until <= Date.now()) return null;
  return text(notice.key, {
    time: duration((notice.until - Date.now()) / 1000),
    detail: notice.detail,
  });
}
