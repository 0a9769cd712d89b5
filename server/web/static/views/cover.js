// The lid of the box: what the front page and an invitation have in common.

import { pathTo } from "../address.js";
import { load, save } from "../storage.js";
import { html } from "../vendor/lit-html.js";
import { say } from "../words.js";
import { portrait, skyline } from "./art.js";
import { dialogButtons } from "./dialogs.js";

/** @param {unknown} content */
export const cover = (content) => html`<div class="cover">
  <header class="lid">
    <div class="bar">${dialogButtons()}</div>
    <div class="gang">${[1, 0, 3].map((seat) => portrait(seat, false))}</div>
    <h1 class="display" lang="it"><a href=${pathTo()}><small>Non c’è onore tra i</small> ladri</a></h1>
    <p>${say("front.pitch")}</p>
    ${skyline}
  </header>
  <main>${content}</main>
</div>`;

export const nameField =
  () => html`<label class="field"><span class="label">${say("front.name")}</span>
  <input name="name" required maxlength="24" pattern=".*\\S.*" autocomplete="nickname"
    value=${load("localStorage", "name") ?? ""}></label>`;

/** @param {string} name */
export const rememberName = (name) => save("localStorage", "name", name);
