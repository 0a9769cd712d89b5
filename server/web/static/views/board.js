// The table: the rivals, the Loot and the Fence, and the viewer's own things.

import { COLOURS } from "../clues.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, text } from "../words.js";
import { icon } from "./art.js";
import { face, tag, tags } from "./company.js";
import { card, cardBack, coins, colourName, counted, cube, thing, worth } from "./pieces.js";
import { safe } from "./safe.js";
import { secrets } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {unknown} theft the theft in view, which covers the middle */
export function board(scene, theft) {
  const count = scene.view.players.length;
  const near = scene.seat ?? 0;
  const rivals = Array.from({ length: count - 1 }, (_, i) => (near + 1 + i) % count);
  return html`
    <div class="rivals" data-count=${rivals.length}>${rivals.map((seat) => mat(scene, seat, "far"))}</div>
    <div class="middle">${middle(scene)}${theft}</div>
    ${mat(scene, near, "near")}`;
}

/** @param {Scene} scene */
function middle(scene) {
  const { cards, view } = scene;
  const fence = html`<span class="caption">${say("board.fence")} ${worth(cards, view.fence)}</span>
    <span class="tray">${view.fence.length ? coins(cards, view.fence) : nothing}</span>`;
  return html`
    <div class="deck ${view.deck ? "" : "empty"}" data-thing="deck">
      <span class="caption">${say("board.deck", { n: view.deck })}</span>${cardBack}
    </div>
    <section class="loot" aria-labelledby="loot">
      <h2 class="caption" id="loot">${say("board.loot")}</h2>
      <div class="cards">${view.loot.map((id) => thing(scene, `loot/${id}`, card(cards, id)))}</div>
    </section>
    <div class="fence">${thing(scene, "fence", fence)}</div>`;
}

/**
 * One player's things.
 * @param {Scene} scene @param {number} seat @param {"near" | "far" | "final"} place
 * @param {unknown} [extra] more tags
 */
export function mat(scene, seat, place, extra) {
  const { view, players, reader } = scene;
  const { hand, safes, gassed } = view.players[seat];
  const open = secrets(scene, seat);
  const acting = seat === view.to_act;
  const plate = html`${face(players[seat])}<span class="who">
    <span class="name">${acting ? html`<span class="pointer">${icon("play")}</span>` : nothing}${person(players[seat].name)}</span>
    <span class="tags">${seat === reader ? tag(say("board.you")) : nothing}${extra}
      ${scene.live ? tags(players[seat]) : nothing}${gassed ? tag(say("tag.gassed"), true) : nothing}
    </span></span>`;
  const count = html`<span class="held" role="img" data-thing=${open ? nothing : `holding/${seat}`}
    aria-label=${text("piece.held", { n: hand })}>${icon("hand")}${hand}</span>`;
  const score = html`<span class="score">${open?.score}<small>${say("piece.points")}</small></span>`;
  return html`<section class="mat ${place} ${acting ? "acting" : ""}" data-seat=${seat}
      aria-label=${players[seat].name}>
    <div class="plate">${thing(scene, `player/${seat}`, plate)}</div>
    ${open ? score : count}
    <div class="abilities" data-thing="abilities/${seat}">
      <span class="caption">${say("board.abilities")}</span>${abilities(scene, seat)}</div>
    <div class="safes">${safes.map((_, index) =>
      thing(scene, `safe/${seat}/${index}`, safe(scene, seat, index)),
    )}</div>
    ${open ? holding(scene, seat, open.hand) : nothing}
  </section>`;
}

/** @param {Scene} scene @param {number} seat */
function abilities(scene, seat) {
  return COLOURS.map((colour) => {
    const n = scene.view.players[seat].abilities[colour];
    const label = text("piece.ability", { colour: colourName(colour), n });
    const content = html`<span class="ability" data-level=${n} role="img" aria-label=${label}>
      ${cube(colour)}<b>${n}</b></span>`;
    return seat === scene.reader ? thing(scene, `ability/${colour}`, content) : content;
  });
}

/** @param {Scene} scene @param {number} seat @param {string[]} hand */
function holding(scene, seat, hand) {
  const { cards } = scene;
  const order = ["coin", "object", "equipment", "trap"];
  const rank = (/** @type {{ id: string }} */ { id }) => order.indexOf(cards[id].kind);
  const piles = counted(hand).sort(
    (one, other) => rank(one) - rank(other) || cards[one.id].value - cards[other.id].value,
  );
  const pile = (/** @type {{ id: string, count: number }} */ { id, count }) =>
    thing(scene, `hand/${id}`, [
      card(cards, id),
      count > 1 ? html`<span class="count">×${count}</span>` : nothing,
    ]);
  return html`<div class="hand" role="group" aria-label=${text("board.hand")} data-thing="holding/${seat}">
    ${piles.length ? piles.map(pile) : html`<small>${say("piece.held", { n: 0 })}</small>`}
  </div>`;
}
