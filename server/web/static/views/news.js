// What has happened since the reader's last move, in order, with what was done to them marked.

import { concern, marksBotMove } from "../story.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, text } from "../words.js";
import { cardsToEnd } from "./scene.js";
import { tell } from "./sentences.js";

/** @import { Story, Paragraph } from "../story.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {Story} story */
export function recent({ seat, view }, story) {
  const playing = seat !== null && !view.players[seat].resigned;
  return story.news(playing ? seat : null, view.players.length);
}

/** @param {Scene} scene @param {import("../game.js").Game} game */
export function news(scene, { story }) {
  const paragraphs = recent(scene, story);
  const marks = paragraphs.flatMap(({ events }) => events).filter(marksBotMove);
  const n = marks.filter(({ seat }) => seat === scene.seat).length;
  const line = (/** @type {Paragraph} */ paragraph) => {
    const alarm = nearTheEnd(scene, paragraph, story);
    return html`<p data-concern=${concern(paragraph, scene.seat) ?? (alarm ? "end" : nothing)}
      >${tell(scene, paragraph)}${alarm}</p>`;
  };
  return html`<section class="news" tabindex="0" aria-label=${text("talk.news")}><div>
    ${paragraphs.map(line)}
    ${n > 1 ? html`<p data-concern="yours">${say("turn.bot_moves", { n })}</p>` : nothing}
  </div></section>
  <p class="unseen" aria-live="polite">${tell(scene, story.paragraphs.at(-1) ?? { events: [] })}</p>`;
}

/**
 * The warning that a player is one card from ending the game, told only with their latest stash.
 * @param {Scene} scene @param {Paragraph} paragraph @param {Story} story
 */
function nearTheEnd({ view, players }, { events }, story) {
  const stash = events.find((event) => event.kind === "stashed");
  if (!stash || view.endings.full !== null || cardsToEnd(view, stash.seat) !== 1) return undefined;
  const latest = story.events.findLast((e) => e.kind === "stashed" && e.seat === stash.seat);
  if (stash !== latest) return undefined;
  return say("warning.nearly", { name: person(players[stash.seat].name) });
}
