// A safe: a slot and a cube for each level, the cards in it, and what is known of its cubes.

import { html, nothing } from "../vendor/lit-html.js";
import { cardLabel, say, text } from "../words.js";
import { icon, wheel } from "./art.js";
import { names } from "./company.js";
import { card, cardBack, coloursName, cubes, likelyCube } from "./pieces.js";
import { secrets } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** For each position, the colours that it may have. @param {Scene} scene @param {number} seat @param {number} index */
export function knownColours(scene, seat, index) {
  const open = secrets(scene, seat)?.safes[index];
  return open?.combination.map((colour) => [colour]) ?? scene.deductions[seat][index].colours;
}

/** For each cube of the viewer's own, whether rivals can work it out. @param {Scene} scene @param {number} seat @param {number} index */
function exposed({ view, seat: viewer, deductions }, seat, index) {
  const own = seat === viewer && !view.shown;
  return deductions[seat][index].colours.map((colours) => own && colours.length === 1);
}

/** Who, other than the viewer, has heard this combination with a Stethoscope. @param {Scene} scene @param {number} seat @param {number} index */
function listeners({ view, seat: viewer, players }, seat, index) {
  const { heard_by } = view.players[seat].safes[index];
  return heard_by.filter((each) => each !== viewer).map((each) => players[each]);
}

/** @param {Scene} scene @param {number} seat @param {number} index @param {boolean} shut */
export function safe(scene, seat, index, shut = false) {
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
    (colours, at) => html`<span>${likelyCube(colours)}${seen[at] ? icon("eye") : nothing}</span>`,
  );
  const robbed = theft?.owner === seat && theft.safe === index;
  const heard = listeners(scene, seat, index).length;
  return html`<span class="safe ${robbed ? "robbed" : ""} ${shut || !level ? "shut" : ""}" role="img"
      aria-label=${safeLabel(scene, seat, index)}>
    <span class="number">${index + 1}</span>
    <span class="inside">${Array.from({ length: level }, (_, at) => slot(at))}
      <span class="door">${wheel}</span></span>
    <span class="lock">${level ? lock : html`<small>${say("piece.unbuilt")}</small>`}</span>
    <span class="marks">${heard ? html`<span class="heard">${icon("ear")}</span>` : nothing}
      ${failed.length ? html`<span class="misses">✕${failed.length}</span>` : nothing}</span>
  </span>`;
}

/** @param {Scene} scene @param {number} seat @param {number} index */
export function safeName({ seat: viewer, players }, seat, index) {
  const key = seat === viewer ? "word.your_safe" : "word.their_safe";
  return text(key, { name: players[seat].name, safe: index + 1 });
}

/** The safe in words, for those who cannot see it. @param {Scene} scene @param {number} seat @param {number} index */
function safeLabel(scene, seat, index) {
  const { level, cards } = scene.view.players[seat].safes[index];
  const lock = knownColours(scene, seat, index).map(coloursName);
  const facts = text("piece.safe_facts", { level, n: cards });
  return `${safeName(scene, seat, index)}: ${facts} ${lock.join(", ")}`;
}

/** What the picture of a safe has no room for. @param {Scene} scene @param {number} seat @param {number} index */
export function safeNotes(scene, seat, index) {
  const { level, cards } = scene.view.players[seat].safes[index];
  const inside = secrets(scene, seat)?.safes[index].cards ?? [];
  const fromTop = inside.map((id) => cardLabel(scene.cards[id])).reverse();
  const heard = listeners(scene, seat, index);
  return html`${say("piece.safe_facts", { level, n: cards })}
    ${inside.length ? say("piece.from_top", { cards: html`<bdi>${fromTop.join(", ")}</bdi>` }) : nothing}
    ${heard.length ? [icon("ear"), say("piece.heard", { n: heard.length, names: names(heard) })] : nothing}
    ${exposed(scene, seat, index).includes(true) ? [icon("eye"), " ", say("piece.exposed")] : nothing}
    ${guesses(scene, seat, index)}`;
}

/** Each failed guess with its hint, and what they leave. @param {Scene} scene @param {number} seat @param {number} index */
function guesses({ view, deductions }, seat, index) {
  const { failed, hints } = view.players[seat].safes[index];
  if (!failed.length) return nothing;
  const { left, combinations = [] } = deductions[seat][index];
  const hint = (/** @type {number | undefined} */ n) =>
    n === undefined ? nothing : say("piece.right", { n });
  return html`<span class="clues failed">${say("board.failed")}:
      ${failed.map((guess, at) => html`<span>${cubes(guess)}${hint(hints[at])}</span>`)}</span>
    <span class="clues possible">${say("piece.possible", { n: left })}${combinations.length ? ":" : "."}
      ${combinations.map(cubes)}</span>`;
}
