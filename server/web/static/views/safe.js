// A safe: a slot and a cube for each level, the cards in it, and what is known of its cubes.

import { candidates, coloursAt, publicCandidates } from "../clues.js";
import { html, nothing } from "../vendor/lit-html.js";
import { cardLabel, say, text } from "../words.js";
import { icon, wheel } from "./art.js";
import { card, cardBack, colourName, cubes, likelyCube } from "./pieces.js";
import { secrets } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** For each position, the colours that it may have. @param {Scene} scene @param {number} seat @param {number} index */
export function knownColours(scene, seat, index) {
  const open = secrets(scene, seat)?.safes[index];
  const found = open ? [open.combination] : candidates(scene.view, seat, index);
  return scene.view.players[seat].safes[index].revealed.map((_, at) => coloursAt(found, at));
}

/** The positions of the viewer's own cubes that rivals can work out. @param {Scene} scene @param {number} seat @param {number} index */
function exposed({ view, seat: viewer }, seat, index) {
  const safe = view.players[seat].safes[index];
  const found = seat === viewer && !view.shown ? publicCandidates(safe) : [];
  return safe.revealed.map((_, position) => coloursAt(found, position).length === 1);
}

/** @param {Scene} scene @param {number} seat @param {number} index */
export function safe(scene, seat, index) {
  const { level, cards, failed } = scene.view.players[seat].safes[index];
  const { theft } = scene.view;
  const open = secrets(scene, seat)?.safes[index];
  const seen = exposed(scene, seat, index);
  const slot = (/** @type {number} */ at) => {
    const id = open?.cards[at];
    const content = at >= cards ? nothing : id ? card(scene.cards, id) : cardBack;
    return html`<span class="slot ${at === cards - 1 ? "top" : ""}">${content}</span>`;
  };
  const lock = knownColours(scene, seat, index).map(
    (colours, at) =>
      html`<span data-position=${at}>${likelyCube(colours)}${seen[at] ? icon("eye") : nothing}</span>`,
  );
  const robbed = theft?.owner === seat && theft.safe === index;
  return html`<span class="safe ${robbed ? "robbed" : ""}" data-level=${level} role="img"
      aria-label=${safeLabel(scene, seat, index)}>
    <span class="inside">${Array.from({ length: level }, (_, at) => slot(at))}
      <span class="door">${wheel}</span></span>
    <span class="lock"><span class="number">${index + 1}</span>
      ${level ? html`${lock}<span class="knob">${wheel}</span>` : html`<small>${say("piece.unbuilt")}</small>`}</span>
    ${failed.length && !open ? html`<span class="misses">✕${failed.length}</span>` : nothing}
  </span>`;
}

/** @param {Scene} scene @param {number} seat @param {number} index */
export function safeName({ reader, players }, seat, index) {
  const key = seat === reader ? "word.your_safe" : "word.their_safe";
  return text(key, { name: players[seat].name, safe: index + 1 });
}

/** The safe in words, for those who cannot see it. @param {Scene} scene @param {number} seat @param {number} index */
function safeLabel(scene, seat, index) {
  const { level, cards } = scene.view.players[seat].safes[index];
  const lock = knownColours(scene, seat, index).map((colours) =>
    colours.length > 2
      ? colourName(undefined)
      : colours.map(colourName).join(` ${text("word.or")} `),
  );
  const facts = text("piece.safe_facts", { level, n: cards });
  return `${safeName(scene, seat, index)}: ${facts} ${lock.join(", ")}`;
}

/** What the picture of a safe has no room for. @param {Scene} scene @param {number} seat @param {number} index */
export function safeNotes(scene, seat, index) {
  const { level, cards, failed } = scene.view.players[seat].safes[index];
  const inside = secrets(scene, seat)?.safes[index].cards ?? [];
  const names = inside
    .map((id) => cardLabel(id, scene.cards[id]))
    .reverse()
    .join(", ");
  return html`${say("piece.safe_facts", { level, n: cards })}
    ${inside.length ? say("piece.from_top", { cards: html`<bdi>${names}</bdi>` }) : nothing}
    ${exposed(scene, seat, index).includes(true) ? [icon("eye"), " ", say("piece.exposed")] : nothing}
    ${failed.length ? html`<span class="failed">${say("board.failed")}: ${failed.map(cubes)}</span>` : nothing}`;
}
