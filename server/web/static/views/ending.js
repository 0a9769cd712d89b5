// The end of a game: every safe opened, the scores, and what next.

import { pathTo } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { firstOf, say } from "../words.js";
import { icon } from "./art.js";
import { mat } from "./board.js";
import { face, names, wins } from "./company.js";
import { news } from "./dock.js";
import { prompt } from "./prompt.js";
import { rematchActions, rematchNews } from "./rematch.js";

/** @import { Result } from "ladri" */
/** @import { Session } from "../session.js" */
/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene @param {Session} session @param {Result} result */
export function ending(scene, { roster, verdict }, { scores, winners, reason }) {
  const ranking = [...scores.keys()].sort((one, other) => scores[other] - scores[one]);
  const honours = (/** @type {number} */ seat) => [
    winners.includes(seat)
      ? html`<span class="tag urgent winner">${icon("cup")}${say("tag.winner")}</span>`
      : nothing,
    (roster?.game ?? 1) > 1 ? wins(scene.players[seat]) : nothing,
  ];
  const sound = verdict?.startsWith("fair");
  const unchecked = ["fixed", "no_hash"].includes(verdict ?? "");
  const check = html`<p class="verdict ${sound || unchecked ? "" : "warning"}">
    ${unchecked ? nothing : icon(sound ? "check" : "warning")}<span>${verdict && say(`deal.${verdict}`)}</span></p>`;
  return html`<p class="terms">${say(firstOf(`ending.${reason}`, "ending.other"))}</p>
    <div class="ranking">${ranking.map((seat) => mat(scene, seat, "final", honours(seat)))}</div>
    ${verdict ? check : nothing}`;
}

/** @param {Scene} scene @param {Session} session @param {Result} result */
export function endingDock(scene, session, { winners }) {
  const won = winners.map((seat) => scene.players[seat]);
  const mine = String(winners) === String(scene.reader);
  return html`${news(scene, session)}
    <div class="turn mine">${face(won[0])}<h2 class="status" tabindex="-1" aria-live="polite">
      ${say(mine ? "ending.you_win" : "ending.winners", { n: won.length, names: names(won) })}</h2></div>
    ${
      scene.choice.touched
        ? prompt(scene, session)
        : html`<div role="status">${rematchNews(session)}</div>
          <div class="actions">${rematchActions(session)}
            <button type="button" class="button" @click=${() => session.openReplay()}>${say("after.replay")}</button>
            <a class="button" href=${pathTo()}>${say("after.new")}</a></div>`
    }`;
}
