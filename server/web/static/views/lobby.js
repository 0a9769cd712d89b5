// A table before the deal.

import { inviteLink } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, person, say, series, term, text } from "../words.js";
import { icon, portrait } from "./art.js";
import { offerOfNotices } from "./banners.js";
import { face, names, tag, tags, vote, wins } from "./company.js";
import { linkToCopy } from "./copying.js";
import { isSlow, terms } from "./terms.js";

/** @import { BotLevel, Roster } from "ladri" */
/** @import { Session } from "../session.js" */

/** @type {BotLevel[]} */
export const LEVELS = ["random", "normal", "hard"];

/** @param {Session} session @param {Roster} roster */
export function lobby(session, roster) {
  const { held, game, seats, players } = roster;
  const invitation = html`<div class="sheet">
    <h3>${say("room.invite")}</h3>${linkToCopy(inviteLink(session.joined), text("room.invite"))}</div>`;
  return html`<div class="lobby">
    <h2 class="display">${game > 1 ? say("room.rematch", { n: game }) : say("room.title")}</h2>
    <ul class="chairs">${Array.from({ length: seats }, (_, seat) => chair(session, roster, seat))}</ul>
    ${seats > players.length + held.length ? invitation : nothing}
    ${isSlow(roster) || held.length ? offerOfNotices(session) : nothing}
    <div class="sheet">${terms({ ...roster, differences: session.joined.differences })}</div>
  </div>`;
}

/** @param {Session} session @param {Roster} roster @param {number} seat */
function chair(session, { held, host, game, first }, seat) {
  const player = session.sitter(seat);
  if (!player) {
    const awaited = held.find((each) => each.seat === seat);
    return html`<li class="chair empty">${portrait(seat, false)}
      <span class="name">${awaited ? person(awaited.name) : say("room.empty")}</span>
      ${awaited ? tag(say("room.held")) : nothing}</li>`;
  }
  const mine = seat === session.seat;
  const remove = html`<button type="button" class="round" aria-label=${text("room.free", { name: player.name })}
    @click=${() => session.changeSeats({ type: "free_seat", seat })}>${icon("close")}</button>`;
  return html`<li class="chair">${face(player)}<span class="name">${person(player.name)}</span>
    <span class="tags">${mine ? tag(say("board.you")) : nothing}
      ${seat === host && game === 1 ? tag(say("tag.host")) : nothing}${tags(player)}
      ${game > 1 ? wins(player) : nothing}${seat === first ? tag(say("room.first")) : nothing}</span>
    ${host === session.seat && !mine ? remove : nothing}</li>`;
}

/** @param {Session} session @param {Roster} roster */
export function lobbyDock(session, roster) {
  const { held, asked, declined = [], game, seats, players, host } = roster;
  const { seat } = session;
  const free = seats - players.length - held.length;
  const hosting = seat !== null && seat === host;
  const waiting = held.length
    ? say("rematch.held", { names: names(held) })
    : say(free ? "wait.lobby" : "room.returning", { n: free });
  const bots = html`<div class="question" role="group" aria-labelledby="add-bot">
    <span class="label" id="add-bot">${say("room.add_bot")}</span>
    <div class="options">${LEVELS.map(
      (level) => html`<button type="button" class="option" name=${level}
        @click=${() => session.changeSeats({ type: "add_bot", level })}>${capital(term("level", level))}</button>`,
    )}</div></div>`;
  // At a rematch any player may add a bot, also in place of someone who is long in coming.
  const mayAdd = game > 1 ? seat !== null && players.length < seats : hosting && free;
  const refusals = html`<p class="vote" role="status">
    ${say("rematch.declined", { n: declined.length, names: series(declined.map(person)) })}</p>`;
  const start = html`<button type="button" class="button ${hosting && !held.length ? "main" : ""}"
      ?disabled=${players.length < 2 || asked.includes(seat ?? -1)}
      @click=${() => session.request({ type: "start" })}
    >${say(hosting && !held.length ? "room.start" : "room.ask_start")}</button>`;
  const sit = html`<button type="button" class="button main" @click=${() => session.stopWatching()}
    >${say("door.sit")}</button>`;
  return html`<div class="turn"><h2 class="status" tabindex="-1" aria-live="polite">${waiting}</h2></div>
    ${declined.length ? refusals : nothing}${vote(roster, seat, "start")}${mayAdd ? bots : nothing}
    <div class="actions">${seat !== null ? start : free ? sit : nothing}</div>`;
}
