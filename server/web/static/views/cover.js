// The title and the frame that the front page and an invitation have in common.

import { pathTo } from "../address.js";
import { savedName } from "../storage.js";
import { html } from "../vendor/lit-html.js";
import { say } from "../words.js";
import { portrait, skyline } from "./art.js";
import { dialogButtons } from "./dialogs.js";

/** @param {unknown} content @param {unknown} [more] further entries for the menu */
export const cover = (content, more) => html`<div class="cover">
  <header class="lid">
    <div class="bar">${dialogButtons(undefined, more)}</div>
    <div class="gang">${[1, 0, 3].map((seat) => portrait(seat, false))}</div>
    <h1 class="display" lang="it"><a href=${pathTo()}><small>Non c’è onore tra i</small> ladri</a></h1>
    <p>${say("front.pitch")}</p>
    ${skyline}
  </header>
  <main>${content}</main>
</div>`;

/** @param {string} [otherwise] for a browser that has no name saved */
export const nameField = (otherwise = "") =>
  html`<label class="field"><span class="label">${say("front.name")}</span>
    <input name="name" required maxlength="24" pattern=".*\\S.*" autocomplete="nickname"
      value=${savedName() ?? otherwise}></label>`;
