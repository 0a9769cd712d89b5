// What is wrong just now, over any screen.

import { currentNotice, dismiss } from "../notices.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";

/** @param {import("../link.js").Link | undefined} link @param {import("../storage.js").Place | null | undefined} place */
export function banners(link, place) {
  const notice = currentNotice();
  const wish = place?.leaving ? "notice.will_leave" : place?.wantsRematch && "notice.will_rematch";
  const down = html`<div class="banner"><p>${say("link.down")} ${wish ? say(wish) : nothing}</p></div>`;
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
