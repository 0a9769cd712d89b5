// The one dialog, which opens over any screen.

import { find, redraw } from "../screen.js";
import { html } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";

/** @typedef {(link: import("../link.js").Link) => unknown} Content */

/** @type {{ title: string, content: Content } | undefined} */
let current;

const element = () => /** @type {HTMLDialogElement} */ (find("dialog"));
export const closeDialog = () => element().close();

/** @param {string} title a phrase @param {Content} content */
export function openDialog(title, content) {
  current = { title, content };
  redraw(() => {
    if (!element().open) element().showModal();
    find("dialog .round")?.focus();
  });
}

/** @param {import("../link.js").Link} link that of the screen underneath */
export function dialog(link) {
  const outside = (/** @type {Event} */ { target }) => target === element() && closeDialog();
  const forget = () => {
    if (!element().open) current = undefined;
  };
  const content =
    current &&
    html`<div class="heading"><h2 id="dialog" class="display">${say(current.title)}</h2>
      <button type="button" class="round" aria-label=${text("menu.close")} @click=${closeDialog}>${icon("close")}</button>
    </div><div class="content" tabindex="0" role="group" aria-labelledby="dialog">${current.content(link)}</div>`;
  return html`<dialog aria-labelledby="dialog" @click=${outside} @close=${forget}>${content}</dialog>`;
}

/**
 * Asks before something that cannot be undone. The dialog closes first, or it would hide a refusal.
 * @param {string} title a phrase @param {unknown} warning @param {string} yes a phrase
 * @param {Content} act
 */
export function askFirst(title, warning, yes, act) {
  openDialog(title, (link) => {
    const agree = () => {
      closeDialog();
      act(link);
    };
    return html`<p>${warning}</p><div class="actions">
      <button type="button" class="button" @click=${closeDialog}>${say("notice.cancel")}</button>
      <button type="button" class="button main" @click=${agree}>${say(yes)}</button></div>`;
  });
}
