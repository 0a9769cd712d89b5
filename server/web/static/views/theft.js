// A theft as a small scene: the door swings, and the cards come out one by one.

import { turnedInTheft } from "../story.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital } from "../words.js";
import { wheel } from "./art.js";
import { face } from "./company.js";
import { card, cardBack, cubes } from "./pieces.js";
import { safeName } from "./safe.js";

const LINGER_MS = 2200;

/**
 * It shows nothing that the news does not tell, so a screen reader is spared it.
 * @param {import("./scene.js").Scene} scene @param {import("../session.js").Session} session
 */
export function theftScene(scene, { story, since }) {
  const { view, cards, players, choice } = scene;
  const turned = turnedInTheft(story.latest);
  const lingering = Date.now() - since < LINGER_MS && !choice.touched;
  if (!scene.live || !turned.length || !(view.theft || lingering)) return nothing;
  const { seat, owner, safe } = turned[0];
  const opened = story.latest.find((event) => event.kind === "safe_opened");
  const left = view.phase === "theft" ? view.players[owner].safes[safe].cards : 0;
  const caged = story.latest.some((event) => event.kind === "caged" && event.cards.length);
  return html`<div class="theft" aria-hidden="true">
    <div class="vault">
      <span class="within">${Array(left).fill(cardBack)}</span><span class="hatch">${wheel}</span>
    </div>
    <div class="haul">
      <p><bdi>${capital(safeName(scene, owner, safe))}</bdi> ${opened ? cubes(opened.combination) : nothing}</p>
      <div class="cards">${turned.map(
        ({ kind, card: id }) =>
          html`<span class="${kind} ${caged ? "caged" : ""}">${card(cards, id)}</span>`,
      )}</div>
    </div>
    ${face(players[seat])}
  </div>`;
}
