// The end of a game: every safe opened, the scores, and what next.

import { pathTo } from "../address.js";
import { placeOf, seatsAt } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { firstOf, say } from "../words.js";
import { icon } from "./art.js";
import { mat } from "./board.js";
import { face, names, wins } from "./company.js";
import { news } from "./dock.js";
import { prompt } from "./prompt.js";

/** @import { Result } from "ladri" */
/** @import { Observer, Session } from "../session.js" */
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

/** @param {Scene} scene @param {Session} session @param {Result} result @param {Observer["follow"]} follow */
export function endingDock(scene, session, { winners }, follow) {
  const won = winners.map((seat) => scene.players[seat]);
  const mine = String(winners) === String(scene.reader);
  return html`${news(scene, session)}
    <div class="turn mine">${face(won[0])}<h2 class="status" tabindex="-1" aria-live="polite">
      ${say(mine ? "ending.you_win" : "ending.winners", { n: won.length, names: names(won) })}</h2></div>
    ${
      scene.choice.touched
        ? prompt(scene, session)
        : html`<div role="status">${rematchNews(scene, session)}</div>
          <div class="actions">${rematchButton(session, follow)}
            <button type="button" class="button" @click=${() => session.openReplay()}>${say("after.replay")}</button>
            <a class="button" href=${pathTo()}>${say("after.new")}</a></div>`
    }`;
}

/** @param {Scene} scene @param {Session} session */
function rematchNews({ players }, { rematch }) {
  if (rematch?.status === "started") return html`<p class="vote">${say("rematch.started")}</p>`;
  if (rematch?.status !== "open") return nothing;
  const agreed = rematch.agreed.map((seat) => players[seat]);
  return html`<p class="vote">${say("rematch.open", { n: agreed.length, names: names(agreed) })}</p>`;
}

/** @param {Session} session @param {Observer["follow"]} follow */
function rematchButton(session, follow) {
  const { rematch, seat, name, place } = session;
  /** @param {string} key @param {() => void} press */
  const button = (key, press) =>
    html`<button type="button" class="button main" ?disabled=${place?.wantsRematch} @click=${press}
      >${say(key)}</button>`;
  if (rematch?.status === "started" && rematch.table) {
    const { table } = rematch;
    const saved = seatsAt(table).find((each) => each.name === name);
    if (saved) return button("after.return", () => follow(table, placeOf(saved)));
    return button("door.watch", () => follow(table, placeOf({ table })));
  }
  return seat === null ? nothing : button("after.rematch", () => session.wish("wantsRematch"));
}
