// What is wrong just now, over any screen.

import { currentNotice, dismiss } from "../notices.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";

/** @param {import("../link.js").Link | undefined} link @param {(() => void) | undefined} cancel */
export function banners(link, cancel) {
  const notice = currentNotice();
  const pending = html`<button type="button" class="button" @click=${cancel}>${say("notice.cancel")}</button>`;
  const down = html`<div class="banner"><p>${say("link.down")} ${cancel ? say("notice.will_enter") : nothing}</p>${cancel ? pending : nothing}</div>`;
  const replaced = html`<div class="banner"><p>${say("link.replaced")}</p>
    <button type="button" class="button" @click=${() => link?.connect()}>${say("notice.play_here")}</button></div>`;
  return html`<div class="banners" role="alert">
    ${link?.status === "down" ? down : nothing}${link?.status === "replaced" ? replaced : nothing}
    ${
      notice
        ? html`<div class="banner notice"><p>${notice}</p><button type="button" class="round"
            aria-label=${text("menu.close")} @click=${dismiss}>${icon("close")}</button></div>`
        : nothing
    }
  </div>`;
}
