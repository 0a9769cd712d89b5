// The touched thing, large, with what there is to know about it.

import { html, nothing } from "../vendor/lit-html.js";
import { capital, cardLabel, person, say, text } from "../words.js";
import { abilities } from "./board.js";
import { face, tags, wins } from "./company.js";
import { card, coins, colourName, cube, explanation, worth } from "./pieces.js";
import { safe, safeName, safeNotes } from "./safe.js";
import { cardsToEnd } from "./scene.js";
import { sentence } from "./sentences.js";

/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {string} touched @param {boolean} idle whether no move starts at it */
export function closeUp(scene, touched, idle) {
  const { picture, title, about } = describe(scene, touched, idle);
  return html`<div class="subject">
    <div class="close-up" aria-hidden="true">${picture}</div>
    <p><b>${title}.</b> ${about}</p>
  </div>`;
}

/** This table's rule for a kind of move. @param {Scene} scene @param {string} kind */
function rule(scene, kind) {
  const moves = scene.topics.find(({ name }) => name === "moves")?.paragraphs;
  const parts = moves?.find(([first]) => typeof first !== "string" && first.move === kind);
  return html`<span class="rule">${sentence(scene, parts ?? [])}</span>`;
}

/** @param {Scene} scene @param {string} touched @param {boolean} idle */
function describe(scene, touched, idle) {
  const { cards, view, players } = scene;
  const [place, id, number] = touched.split("/");
  const seat = Number(id);
  switch (place) {
    case "safe": {
      const index = Number(number);
      const moves = seat === scene.seat ? ["upgrade"] : ["examine", "rob"];
      const rules = idle && scene.live && !view.shown ? moves.map((each) => rule(scene, each)) : [];
      return {
        picture: safe(scene, seat, index),
        title: html`<bdi>${capital(safeName(scene, seat, index))}</bdi>`,
        about: [safeNotes(scene, seat, index), rules],
      };
    }
    case "ability": {
      const colour = /** @type {import("ladri").Colour} */ (id);
      const n = view.players[scene.seat ?? 0].abilities[colour];
      const title = text("piece.ability", { colour: colourName(colour), n });
      return {
        picture: cube(colour),
        title,
        about: [say("piece.why_cubes"), rule(scene, "train")],
      };
    }
    case "player": {
      const { hand, gassed } = view.players[seat];
      const { stand_in, left } = players[seat];
      const name = person(players[seat].name);
      const nearEnd = view.endings.full === null && !view.shown && cardsToEnd(view, seat) === 1;
      return {
        picture: face(players[seat]),
        title: name,
        about: html`${say("piece.held", { n: hand })}. ${tags(players[seat])} ${wins(players[seat])}
          ${stand_in || left ? say("board.stood_in", { name }) : nothing}
          ${gassed ? say("board.gassed", { name }) : nothing}
          ${nearEnd ? say("warning.nearly", { name }) : nothing}
          <span class="clues">${say("board.abilities")}: ${abilities(scene, seat, false)}</span>`,
      };
    }
    case "fence":
      return {
        picture: html`<span class="coin">${worth(cards, view.fence)}</span>`,
        title: say("board.fence"),
        about: [view.fence.length ? coins(cards, view.fence) : nothing, rule(scene, "sell")],
      };
    default:
      return {
        picture: card(cards, id),
        title: html`<bdi>${cardLabel(cards[id])}</bdi>`,
        about: explanation(cards[id]),
      };
  }
}
