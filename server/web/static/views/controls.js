// Buttons, switches and rows of options, for the screens around the game.

import { html } from "../vendor/lit-html.js";
import { say } from "../words.js";

/** @param {string} key a phrase @param {() => unknown} press @param {"main" | ""} [kind] */
export const button = (key, press, kind = "") =>
  html`<button type="button" class="button ${kind}" @click=${press}>${say(key)}</button>`;

/** @param {string} key a phrase @param {boolean | undefined} on @param {() => unknown} flip */
export const toggle = (key, on, flip) =>
  html`<button type="button" class="switch" role="switch" aria-checked=${Boolean(on)} @click=${flip}
    >${say(key)}</button>`;

/**
 * A button for each value that a field of `form` may have.
 * @template {object} Form @template {keyof Form & string} Field
 * @param {Form} form @param {Field} field @param {Form[Field][]} values
 * @param {(value: Form[Field]) => unknown} face
 */
export const options = (form, field, values, face) =>
  values.map(
    (value) => html`<button type="button" class="option" name=${field} value=${value}
      aria-pressed=${form[field] === value} @click=${() => Object.assign(form, { [field]: value })}
      >${face(value)}</button>`,
  );
