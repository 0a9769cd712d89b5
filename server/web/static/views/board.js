// The table: the rivals, the Loot and the Fence, and the viewer's own things.

import { COLOURS } from "../deal.js";
import { SAFES } from "../pacing.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, text } from "../words.js";
import { icon } from "./art.js";
import { face, tag, tags } from "./company.js";
import { card, cardBack, coins, colourName, counted, cube, thing, worth } from "./pieces.js";
import { safe } from "./safe.js";
import { cardsToEnd, secrets } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {unknown} theft the theft in view, which covers the middle */
export function board(scene, theft) {
  const count = scene.view.players.length;
  const near = scene.seat ?? 0;
  const rivals = Array.from({ length: count - 1 }, (_, i) => (near + 1 + i) % count);
  return html`
    <div class="rivals" data-count=${rivals.length}>${rivals.map((seat) => mat(scene, seat, "far"))}</div>
    <div class="middle"><div class="market">${middle(scene)}</div>${theft}</div>
    ${mat(scene, near, "near")}`;
}

/** @param {Scene} scene */
function middle(scene) {
  const { cards, view } = scene;
  const fence = html`<span class="caption">${say("board.fence")} ${worth(cards, view.fence)}</span>
    <span class="tray">${view.fence.length ? coins(cards, view.fence) : nothing}</span>`;
  return html`
    <div class="deck ${view.deck ? "" : "empty"}" data-thing="deck">
      ${cardBack}<span class="caption">${say("board.deck", { n: view.deck })}</span>
    </div>
    <section class="loot" aria-labelledby="loot">
      <h2 class="caption" id="loot">${say("board.loot")}</h2>
      <div class="cards">${view.loot.map((id) => thing(scene, `loot/${id}`, card(cards, id)))}</div>
    </section>
    <div class="fence">${thing(scene, "fence", fence)}</div>`;
}

/** One player's things. @param {Scene} scene @param {number} seat @param {"near" | "far"} place */
function mat(scene, seat, place) {
  const { view, players } = scene;
  const { hand, gassed } = view.players[seat];
  const open = secrets(scene, seat);
  const goal = view.house_rules.cards_to_end;
  const nearEnd = view.endings.full === null && cardsToEnd(view, seat) === 1;
  const marks = [
    nearEnd ? tag(`${goal - 1}/${goal}`, true) : nothing,
    gassed ? tag(say("tag.gassed"), true) : nothing,
  ];
  const count = html`<span class="held" role="img" data-thing="holding/${seat}"
    aria-label=${text("piece.held", { n: hand })}>${icon("hand")}${hand}</span>`;
  return html`<section class="mat ${place} ${seat === view.to_act ? "acting" : ""}" data-seat=${seat}
      aria-label=${players[seat].name}>
    ${plate(scene, seat, marks)}${open ? score(open.score) : count}
    <div class="abilities" data-thing="abilities/${seat}">
      <span class="caption">${say("board.abilities")}</span>${abilities(scene, seat, true)}</div>
    ${safes(scene, seat)}${open ? holding(scene, seat, open.hand) : nothing}
  </section>`;
}

/** A player's face, name and tags. @param {Scene} scene @param {number} seat @param {unknown} moreTags */
export function plate(scene, seat, moreTags) {
  const player = scene.players[seat];
  const pointer = html`<span class="pointer">${icon("play")}</span>`;
  const you = html`<span class="tag you">${say("board.you")}</span>`;
  const content = html`${face(player)}<span class="who">
    <span class="name">${seat === scene.view.to_act ? pointer : nothing}${person(player.name)}</span>
    <span class="tags">${moreTags}${scene.live ? tags(player) : nothing}${seat === scene.seat ? you : nothing}</span>
  </span>`;
  return html`<div class="plate">${thing(scene, `player/${seat}`, content)}</div>`;
}

/** @param {number} points */
export const score = (points) =>
  html`<span class="score">${points}<small>${say("piece.points")}</small></span>`;

/** @param {Scene} scene @param {number} seat @param {number} opened how many show what they hold */
export function safes(scene, seat, opened = SAFES) {
  return html`<div class="safes">${scene.view.players[seat].safes.map((_, index) =>
    thing(scene, `safe/${seat}/${index}`, safe(scene, seat, index, index >= opened)),
  )}</div>`;
}

/** @param {Scene} scene @param {number} seat @param {boolean} touchable */
export function abilities(scene, seat, touchable) {
  return COLOURS.map((colour) => {
    const n = scene.view.players[seat].abilities[colour];
    const label = text("piece.ability", { colour: colourName(colour), n });
    const content = html`<span class="ability" data-level=${n} role="img" aria-label=${label}>
      ${cube(colour)}<b>${n}</b></span>`;
    return seat === scene.seat && touchable ? thing(scene, `ability/${colour}`, content) : content;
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
