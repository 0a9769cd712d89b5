// A link to pass on.

import { html, nothing } from "../vendor/lit-html.js";
import { say } from "../words.js";

const THANKS_MS = 2500;

let copied = { link: "", at: 0 };

/** @param {string} link @param {string} label */
export function linkToCopy(link, label) {
  /** @param {SubmitEvent} event */
  const copy = (event) => {
    event.preventDefault();
    /** @type {HTMLFormElement} */ (event.target).querySelector("input")?.select();
    // navigator.clipboard does not exist on plain http, which is how a home network serves us.
    if (document.execCommand("copy")) copied = { link, at: Date.now() };
  };
  const share = () => navigator.share({ url: link }).catch(() => {}); // Dismissing it rejects.
  const done = copied.link === link && Date.now() - copied.at < THANKS_MS;
  return html`<form class="line" @submit=${copy}>
    <input class="link" readonly .value=${link} aria-label=${label}>
    <button class="button main" aria-live="polite">${say(done ? "room.copied" : "room.copy")}</button>
    ${"share" in navigator ? html`<button type="button" class="button" @click=${share}>${say("room.share")}</button>` : nothing}
  </form>`;
}
