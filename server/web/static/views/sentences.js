// The server's sentences, with names in bold, and with Coins and cubes drawn.

import { COLOURS } from "../deal.js";
import { html } from "../vendor/lit-html.js";
import { person, say } from "../words.js";
import { coins, cubes } from "./pieces.js";

/** @import { Part } from "ladri" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {import("../story.js").Paragraph} paragraph */
export function tell(scene, { events, note }) {
  if (note) return say(note.key, { name: person(note.name) });
  return events.map(({ parts = [], minor }) => (minor ? [] : [sentence(scene, parts), " "]));
}

/** @param {Scene} scene @param {(string | Part)[]} parts */
export const sentence = (scene, parts) =>
  parts.map((part) => (typeof part === "string" ? part : draw(scene, part)));

/** @param {Scene} scene @param {Part} part */
function draw({ cards }, part) {
  const { text, abilities } = part;
  if (part.seat !== undefined) return person(text);
  if (part.card || part.move) return html`<bdi class="named">${text}</bdi>`;
  if (part.coins) return coins(cards, part.coins);
  if (part.cubes) return cubes(part.cubes);
  if (abilities) return cubes(COLOURS.flatMap((colour) => Array(abilities[colour]).fill(colour)));
  return text;
}
