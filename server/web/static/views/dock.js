// Beside the board during a game: whose turn it is, the news, and the choice in hand.

import { lesson, toggleHints } from "../hints.js";
import { concern, marksBotMove } from "../story.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, stir, text } from "../words.js";
import { icon } from "./art.js";
import { face, vote } from "./company.js";
import { prompt } from "./prompt.js";
import { tell } from "./sentences.js";

/** @import { Session } from "../session.js" */
/** @import { Scene } from "./scene.js" */

// How near an ending must be to earn a warning.
const NEAR_ROUNDS = 5;
const NEAR_CARDS = 8;
const URGENT_SECONDS = 10;

/** @param {Scene} scene @param {Session} session */
export function dock(scene, session) {
  const acting = scene.players[scene.view.to_act ?? 0];
  return html`
    ${news(scene, session)}
    <div class="turn ${session.mustDecide ? "mine" : ""}">
      ${face(acting)}
      <h2 class="status" tabindex="-1" aria-live="polite">${status(scene, session)}</h2>
      ${clock(session)}
    </div>
    ${warnings(scene)}${standIn(session, acting)}${hint(scene, session)}${prompt(scene, session)}`;
}

/** @param {Scene} scene @param {Session} session */
function status({ view, players }, { move, mustDecide }) {
  if (move) return say("turn.sending");
  if (!mustDecide) return say("board.their_turn", { name: person(players[view.to_act ?? 0].name) });
  if (!view.theft) return say("board.your_turn");
  if (view.phase === "rekey") return say("turn.rekey");
  return say("turn.theft", { n: view.players[view.theft.owner].safes[view.theft.safe].cards });
}

/** @param {Session} session */
function clock({ deadline, link }) {
  if (deadline === undefined || link.status !== "up") return nothing;
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  const units = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60];
  const [first, ...rest] = units.slice(units[0] ? 0 : 1);
  return html`<span class="clock ${left <= URGENT_SECONDS ? "urgent" : ""}" role="timer"
    >${[first, ...rest.map((unit) => String(unit).padStart(2, "0"))].join(":")}</span>`;
}

/** It stays until the reader acts, with what was done to them first. @param {Scene} scene @param {Session} session */
export function news(scene, { story }) {
  const { reader, players } = scene;
  const recent = story.news(reader, players.length);
  const items = recent
    .map((paragraph) => ({ paragraph, weight: concern(paragraph, reader) }))
    .sort((one, other) => other.weight - one.weight);
  const marks = recent.flatMap(({ events }) => events).filter(marksBotMove);
  const n = marks.filter(({ seat }) => seat === reader).length;
  return html`<section class="news ${items[0]?.weight ? "personal" : ""}" tabindex="0"
      aria-label=${text("talk.news")}>
    ${n > 1 ? html`<p class="to-you">${say("company.bot_moves", { n })}</p>` : nothing}
    ${items.map(
      ({ paragraph, weight }) =>
        html`<p class=${weight ? "to-you" : ""} data-weight=${weight}>${tell(scene, paragraph)}</p>`,
    )}
  </section>
  <p class="unseen" aria-live="polite">${tell(scene, story.paragraphs.at(-1) ?? { events: [] })}</p>`;
}

/** @param {Scene} scene */
function warnings({ view, players, reader }) {
  const { full, quiet, dawn } = view.endings;
  const found = [];
  if (full !== null) {
    const mine = view.to_act === reader && !view.theft;
    found.push(say(mine ? "warning.your_last" : "warning.full", { n: full }));
  } else {
    for (const [seat, { safes }] of view.players.entries()) {
      if (safes.reduce((sum, safe) => sum + safe.cards, 0) < NEAR_CARDS) continue;
      const key = seat === reader ? "warning.nearly_you" : "warning.nearly";
      found.push(say(key, { name: person(players[seat].name) }));
    }
    if (quiet <= NEAR_ROUNDS * players.length) {
      found.push(say("warning.quiet", { n: quiet, stir: stir(view) }));
    }
    if (dawn <= NEAR_ROUNDS) found.push(say("warning.dawn", { n: dawn }));
  }
  if (!found.length) return nothing;
  return html`<p class="warning ending">${icon("warning")}<span>${found.map((each) => [each, " "])}</span></p>`;
}

/** @param {Session} session @param {import("ladri").Sitter} acting */
function standIn(session, acting) {
  const { roster, seat, limits, since } = session;
  if (!roster || roster.stand_ins === false) return nothing;
  const { asked = [], clock_seconds } = roster;
  const waited = Date.now() - since >= (limits?.stand_in_ms ?? Infinity);
  const slow = clock_seconds === null && (waited || asked.length > 0);
  const holdsUp = !acting.bot && !acting.stand_in && (!acting.connected || slow);
  const mayAsk = seat !== null && seat !== acting.seat && !asked.includes(seat);
  const key = acting.connected ? "turn.ask_bot" : "turn.stand_in";
  const button = html`<button type="button" class="button stand-in"
      @click=${() => session.request({ type: "stand_in", seat: acting.seat })}>
    <span>${say(key, { name: person(acting.name) })}</span></button>`;
  return [vote(roster, seat, "stand_in", acting), holdsUp && mayAsk ? button : nothing];
}

/** @param {Scene} scene @param {Session} session */
function hint({ choice, view }, { state, mustDecide }) {
  if (!state || !mustDecide || choice.touched) return nothing;
  const kind = lesson(state.offers);
  if (!kind) return view.theft ? nothing : html`<p class="nudge">${say("turn.touch")}</p>`;
  return html`<div class="hint">${icon("hint")}<p>${say(`teach.${kind}`)}</p>
    <button type="button" class="round" aria-label=${text("teach.enough")} @click=${toggleHints}
      >${icon("close")}</button></div>`;
}
