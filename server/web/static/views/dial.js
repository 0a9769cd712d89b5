// A combination lock: one wheel for each position.

import { COLOURS } from "../deal.js";
import { html } from "../vendor/lit-html.js";
import { text } from "../words.js";
import { colourName, cube } from "./pieces.js";

/** @typedef {(import("ladri").Colour | null)[]} Cubes */

/** @param {Cubes[]} offered @param {Cubes} current @param {(cubes: Cubes) => void} set */
export function dial(offered, current, set) {
  const wheels = current.map((colour, position) => {
    const faces = [...COLOURS, null].filter((each) =>
      offered.some((one) => one[position] === each),
    );
    const after = (/** @type {number} */ turns) =>
      faces.at((faces.indexOf(colour) + turns) % faces.length) ?? null;
    const turn = (/** @type {number} */ turns) =>
      set(current.map((each, at) => (at === position ? after(turns) : each)));
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const turns = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!turns) return;
      event.preventDefault();
      turn(turns);
    };
    const label = text("prompt.wheel", { position: position + 1, colour: colourName(colour) });
    return html`<button type="button" class="wheel ${position ? "" : "next"}" data-repeats
        @click=${() => turn(1)} @keydown=${press}>
      <span class="faces" role="img" aria-label=${label}>${[-1, 0, 1].map(after).map(cube)}</span>
    </button>`;
  });
  return html`<div class="dial" aria-live="polite">${wheels}</div>`;
}
