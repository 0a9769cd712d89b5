// The one line that says why something did not happen. It goes when it is no longer true.

import { redraw } from "./screen.js";
import { duration, firstOf, text } from "./words.js";

const READING_MS = 8000;

/** @type {{ key: string, until: number, detail: string } | null} */
let notice = null;

/**
 * @param {string} key a phrase, whose {time} counts down
 * @param {number} ms how long it stays true, if nothing dismisses it before
 */
export function notify(key, ms = READING_MS, detail = "") {
  notice = { key, until: Date.now() + ms, detail };
  redraw();
}

/** The server's own `message` is English, so it is never shown. @param {import("ladri").Error} error */
export function notifyRefusal({ code, reason, field, retry_after_ms: wait }, ms = READING_MS) {
  const cause = code === "not_host" && wait ? "not_host_yet" : code;
  const key = firstOf(`invalid.${field}`, `refused.${reason}`, `refused.${cause}`, "refused.other");
  notify(key, Math.max(wait ?? ms, 1500), code);
}

export function dismiss() {
  notice = null;
}

export function currentNotice() {
  if (!notice || notice.until <= Date.now()) return null;
  const left = Math.min(notice.until - Date.now(), 2 ** 31);
  return text(notice.key, { time: duration(left / 1000), detail: notice.detail });
}
