// Cards, Coins and cubes, and the button that makes any of them touchable.

import { find, focus, redraw } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import { cardLabel, language, say, text } from "../words.js";
import { cardArt, wheel } from "./art.js";

/** @import { Card, Colour } from "ladri" */
/** @typedef {Record<string, Card>} Cards */

/** @param {Cards} cards @param {string} id */
export function card(cards, id) {
  const { kind, value, name } = cards[id];
  const sign = { equipment: "+", trap: "!" }[/** @type {string} */ (kind)];
  return html`<span class="card" data-kind=${kind} role="img" aria-label=${cardLabel(cards[id])}>
    <span class="value">${sign ?? value}</span>
    ${cardArt(id, cards[id])}
    ${kind === "coin" ? html`<span class="stamp">${value}</span>` : nothing}
    <span class="title"><bdi>${name}</bdi></span>
  </span>`;
}

export const cardBack = html`<span class="card back">${wheel}</span>`;

/** What a card is for. @param {Card} card */
export const explanation = ({ kind, text: does }) =>
  does?.[language] ?? does?.en ?? say(`kind.${kind}`);

/** Each id once, with how many there are. @param {string[]} ids */
export function counted(ids) {
  return [...new Set(ids)].map((id) => ({ id, count: ids.filter((each) => each === id).length }));
}

/** @param {Cards} cards @param {string[]} ids */
export const worth = (cards, ids) => ids.reduce((sum, id) => sum + cards[id].value, 0);

/** @param {Cards} cards @param {string[]} ids */
export function coins(cards, ids) {
  const piles = counted(ids).sort((one, other) => cards[one.id].value - cards[other.id].value);
  const label = piles.map(({ id, count }) => `${count} × ${cardLabel(cards[id])}`).join(", ");
  const pile = (/** @type {{ id: string, count: number }} */ { id, count }) =>
    html`<span class="pile"><span class="coin">${cards[id].value}</span
      >${count > 1 ? html`<small>×${count}</small>` : nothing}</span>`;
  return html`<span class="coins" role="img" aria-label=${label}>${piles.map(pile)}</span>`;
}

/** Null is a position that needs no cube; undefined, a cube that is not known. @param {Colour | null | undefined} colour */
export const colourName = (colour) =>
  text(colour === undefined ? "piece.unknown" : `colour.${colour ?? "any"}`);

/** @param {Colour} colour */
const initial = (colour) => colourName(colour)[0].toUpperCase();

/** A cube bears its colour's initial. @param {Colour | null | undefined} colour */
export function cube(colour) {
  const name = colourName(colour);
  const face = colour ? initial(colour) : colour === null ? "✱" : "?";
  return html`<span class="cube" data-colour=${colour ?? nothing} role="img" aria-label=${name}><b>${face}</b></span>`;
}

/** @param {Colour[]} colours */
export const coloursName = (colours) =>
  colours.length > 2 ? colourName(undefined) : colours.map(colourName).join(` ${text("word.or")} `);

/** A cube that is one of these colours. @param {Colour[]} colours */
export function likelyCube(colours) {
  if (colours.length !== 2) return cube(colours.length === 1 ? colours[0] : undefined);
  const name = coloursName(colours);
  const half = (/** @type {Colour} */ each) => html`<i data-colour=${each}>${initial(each)}</i>`;
  return html`<span class="cube either" role="img" aria-label=${name}>${colours.map(half)}</span>`;
}

/** @param {(Colour | null | undefined)[]} colours */
export const cubes = (colours) => html`<span class="cubes">${colours.map(cube)}</span>`;

/**
 * A thing on the table: touching it chooses it, or explains it if it is not on offer.
 * @param {import("./scene.js").Scene} scene @param {string} name @param {unknown} content
 */
export function thing({ choice, offered, hint, target }, name, content) {
  const hinted = hint?.point.includes(name);
  /** @param {MouseEvent} tap */
  const touch = (tap) => {
    choice.touch(name);
    if (hinted && hint?.kind && choice.touched === name) choice.pick({ kind: hint.kind });
    if (!tap.detail && choice.touched) focus(".prompt .next", ".prompt button:enabled");
    // The prompt shrinks the board, so we scroll to keep the touched thing in view.
    redraw(() => find(".thing[aria-pressed=true]")?.scrollIntoView({ block: "nearest" }));
  };
  const classes = `thing ${offered.has(name) ? "offered" : ""} ${hinted ? "hinted" : ""}`;
  return html`<button type="button" class=${classes} data-thing=${name} @click=${touch}
    aria-describedby=${offered.has(name) ? "playable" : nothing}
    aria-pressed=${choice.touched === name || target === name}>${content}</button>`;
}
