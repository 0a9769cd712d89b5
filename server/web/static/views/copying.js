// A link to pass on: to copy, to share, or to scan.

import { redraw } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";

const SHOW_COPIED_MS = 2500;
const QUIET_ZONE = 4; // The blank modules that a QR code needs on each side.

let copied = { link: "", at: 0 };
/** Each link's QR code, as a picture. @type {Map<string, unknown>} */
const codes = new Map();

/** @param {string} link @param {string} label */
export function linkToCopy(link, label) {
  /** @param {SubmitEvent} event */
  const copy = (event) => {
    event.preventDefault();
    /** @type {HTMLFormElement} */ (event.target).querySelector("input")?.select();
    // We use execCommand since navigator.clipboard needs https, which a home network lacks.
    if (document.execCommand("copy")) copied = { link, at: Date.now() };
  };
  const share = () => navigator.share({ url: link }).catch(() => {}); // Dismissing it rejects.
  const done = copied.link === link && Date.now() - copied.at < SHOW_COPIED_MS;
  const loopback = /^https?:\/\/(localhost|127\.|\[::1\])/.test(link);
  if (!codes.has(link)) drawCode(link);
  return html`<div class="passing"><form class="line" @submit=${copy}>
      <input class="link" readonly .value=${link} aria-label=${label}>
      <button class="button main" aria-live="polite">${say(done ? "room.copied" : "room.copy")}</button>
      ${"share" in navigator ? html`<button type="button" class="button" @click=${share}>${say("room.share")}</button>` : nothing}
    </form>
    <div class="qr">${codes.get(link)}</div>
    <small>${say(loopback ? "room.loopback" : "room.scan")}</small></div>`;
}

/** @param {string} link */
async function drawCode(link) {
  codes.set(link, nothing);
  const { generate } = await import("../vendor/lean-qr.js");
  const code = generate(link);
  const places = [...Array(code.size).keys()];
  const dark = places.flatMap((y) =>
    places.map((x) => (code.get(x, y) ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = code.size + 2 * QUIET_ZONE;
  codes.set(
    link,
    html`<svg viewBox="${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}" role="img"
      aria-label=${text("room.qr")}><path d=${dark.join("")}/></svg>`,
  );
  redraw();
}
