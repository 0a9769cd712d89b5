// A theft as a small scene: the door swings, and the cards come out one by one.

import { html, nothing } from "../vendor/lit-html.js";
import { capital } from "../words.js";
import { wheel } from "./art.js";
import { face } from "./company.js";
import { card, cardBack, cubes } from "./pieces.js";
import { safeName } from "./safe.js";

/**
 * The theft under way, or one that has just ended, which a touch sends away. It shows nothing that
 * the news does not tell, so a screen reader is spared it.
 * @param {import("./scene.js").Scene} scene @param {import("../game.js").Game} game
 */
export function theftScene(scene, { story, pacing }) {
  const { view, cards, players, choice } = scene;
  const events = view.theft ? story.theft : choice.touched ? [] : pacing.theft;
  const turned = events.filter((event) => event.kind === "stole" || event.kind === "trap_sprung");
  if (!turned.length) return undefined;
  const { seat, owner, safe } = turned[0];
  const opened = events.find((event) => event.kind === "safe_opened");
  const left = view.phase === "theft" ? view.players[owner].safes[safe].cards : 0;
  const caged = events.some((event) => event.kind === "caged" && event.cards.length);
  return html`<div class="theft" aria-hidden="true" @click=${() => pacing.skip()}>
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
