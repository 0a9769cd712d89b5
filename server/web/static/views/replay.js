// The controls of the replay viewer.

import { html } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";
import { prompt } from "./prompt.js";
import { tell } from "./sentences.js";

/**
 * @param {import("./scene.js").Scene} scene @param {import("../session.js").Session} session
 * @param {import("../replay.js").ReplayViewer} viewer
 */
export function replayDock(scene, session, viewer) {
  const { step, lastStep, position, playing } = viewer;
  const down = session.link.status !== "up";
  /** @param {"first" | "previous" | "play" | "pause" | "next" | "last"} name @param {() => void} press */
  const control = (name, press) =>
    html`<button type="button" class="round" name=${name} data-repeats ?disabled=${down}
      aria-label=${text(`viewer.${name}`)} @click=${press}>${icon(name)}</button>`;
  const go = (/** @type {number} */ to) => {
    viewer.pause();
    viewer.go(to);
  };
  const value = (/** @type {Event} */ { target }) => /** @type {HTMLInputElement} */ (target).value;
  const seeAs = (/** @type {Event} */ event) =>
    viewer.seeAs(value(event) ? Number(value(event)) : undefined);
  const controls = html`
    <input type="range" ?disabled=${down} min="0" max=${lastStep} .value=${String(step)} aria-label=${text("viewer.slider")}
      @input=${(/** @type {Event} */ event) => go(Number(value(event)))}>
    <div class="transport">
      ${control("first", () => go(0))}${control("previous", () => go(step - 1))}
      ${control(playing ? "pause" : "play", () => (playing ? viewer.pause() : viewer.play()))}
      ${control("next", () => go(step + 1))}${control("last", () => go(lastStep))}
    </div>
    <div class="actions">
      <select ?disabled=${down} aria-label=${text("viewer.seen_by")} @change=${seeAs}>
        <option value="">${text("viewer.all")}</option>
        ${scene.players.map(
          ({ seat, name }) =>
            html`<option value=${seat} ?selected=${seat === viewer.seat}>${text("viewer.as", { name })}</option>`,
        )}
      </select>
      <button type="button" class="button" @click=${() => session.game.closeReplay()}>${say("viewer.scores")}</button>
    </div>`;
  return html`
    <section class="news step" tabindex="0" aria-live="polite" aria-label=${text("talk.log")}>
      <p><b class="move">${say("viewer.move", { step: position?.step ?? step, last: lastStep })}</b>
        ${tell(scene, { events: viewer.latest })}</p>
    </section>
    ${scene.choice.touched ? prompt(scene, session.game) : controls}`;
}
