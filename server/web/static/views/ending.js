// The end of a game: every safe opened and counted, the scores, and what next.

import { pathTo } from "../address.js";
import { SAFES } from "../pacing.js";
import { html, nothing } from "../vendor/lit-html.js";
import { firstOf, say } from "../words.js";
import { icon } from "./art.js";
import { plate, safes, score } from "./board.js";
import { face, names, wins } from "./company.js";
import { news } from "./news.js";
import { worth } from "./pieces.js";
import { prompt } from "./prompt.js";
import { rematchActions, rematchNews } from "./rematch.js";
import { secrets } from "./scene.js";

/** @import { Result } from "ladri" */
/** @import { Session } from "../session.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {Session} session @param {Result} result */
export function ending(scene, { roster, joined, game }, { scores, winners, reason }) {
  const { counted } = game.pacing;
  const done = counted === SAFES;
  const won = (/** @type {number} */ seat) => Number(winners.includes(seat));
  // Until the last safe is counted, the order must not give the winner away.
  const ranking = [...scores.keys()];
  if (done) ranking.sort((one, other) => won(other) - won(one) || scores[other] - scores[one]);
  const row = (/** @type {number} */ seat) => {
    const opened = secrets(scene, seat)?.safes.slice(0, counted) ?? [];
    const cards = opened.flatMap((safe) => safe.cards);
    const honours = [
      won(seat)
        ? html`<span class="tag urgent winner">${icon("cup")}${say("tag.winner")}</span>`
        : nothing,
      (roster?.game ?? 1) > 1 ? wins(scene.players[seat]) : nothing,
    ];
    return html`<section class="mat final" data-seat=${seat} aria-label=${scene.players[seat].name}>
      ${plate(scene, seat, done ? honours : nothing)}${score(worth(scene.cards, cards))}
      ${safes(scene, seat, counted)}</section>`;
  };
  return html`<p class="terms">${say(firstOf(`ending.${reason}`, "ending.other"))}</p>
    <div class="ranking">${ranking.map(row)}</div>
    ${game.verdict && !joined.tutorial ? verdict(game.verdict) : nothing}`;
}

/** @param {string} found */
function verdict(found) {
  const fair = found.startsWith("fair");
  const unchecked = ["fixed", "no_hash"].includes(found);
  return html`<p class="verdict ${fair || unchecked ? "" : "warning"}">
    ${unchecked ? nothing : icon(fair ? "check" : "warning")}<span>${say(`deal.${found}`)}</span></p>`;
}

/** @param {Scene} scene @param {Session} session @param {Result} result */
export function endingDock(scene, session, { winners }) {
  const { game } = session;
  const won = winners.map((seat) => scene.players[seat]);
  const mine = String(winners) === String(scene.seat);
  const done = game.pacing.counted === SAFES;
  const outcome = mine ? "ending.you_win" : "ending.winners";
  const status = say(done ? outcome : "after.counting", { n: won.length, names: names(won) });
  return html`${news(scene, game)}
    <div class="turn mine">${done ? face(won[0]) : nothing}
      <h2 class="status" tabindex="-1" aria-live="polite">${status}</h2></div>
    ${scene.choice.touched ? prompt(scene, game) : whatNext(session)}`;
}

/** @param {Session} session */
function whatNext(session) {
  const { joined, game } = session;
  if (game.pacing.lastMove) return nothing;
  if (joined.tutorial) {
    return html`<div class="hint guide">${icon("hint")}<p>${say("guide.over")}</p></div>
      <a class="button main" href=${pathTo()}>${say("guide.real_game")}</a>`;
  }
  return html`<div role="status">${rematchNews(session)}</div>
    <div class="actions">${rematchActions(session)}
      <button type="button" class="button" name="replay" @click=${() => game.openReplay()}>${say("after.replay")}</button>
      <a class="button" href=${pathTo()}>${say("after.new")}</a></div>`;
}
