// Beside the board during a game: the news, whose turn it is, and the move that is being chosen.

import { toggleHints } from "../hints.js";
import { html, nothing } from "../vendor/lit-html.js";
import { duration, person, say, text } from "../words.js";
import { icon } from "./art.js";
import { face, vote } from "./company.js";
import { news } from "./news.js";
import { prompt } from "./prompt.js";

/** @import { Game } from "../game.js" */
/** @import { Session } from "../session.js" */
/** @import { Scene } from "./scene.js" */

const NEAR_ROUNDS = 5; // An ending that is this near earns a warning.
const URGENT_SECONDS = 10;
const HOUR = 3600;

/** @param {Scene} scene @param {Session} session */
export function dock(scene, session) {
  const { game } = session;
  const acting = scene.players[scene.view.to_act ?? 0];
  return html`
    ${news(scene, game)}
    <div class="turn ${game.mustDecide ? "mine" : ""}">
      ${face(acting)}
      <h2 class="status" tabindex="-1" aria-live="polite">${status(scene, game)}</h2>
      ${clock(session)}
    </div>
    ${warnings(scene, game)}${standIn(session, acting)}${agreeToEnd(session)}
    ${hint(scene, session)}${game.move ? nothing : prompt(scene, game)}`;
}

/** @param {Scene} scene @param {Game} game */
function status({ view, players }, { move, mustDecide }) {
  if (move) return say("turn.sending");
  if (!mustDecide) return say("board.their_turn", { name: person(players[view.to_act ?? 0].name) });
  if (!view.theft) return say(view.endings.full === null ? "board.your_turn" : "turn.last");
  if (view.phase === "rekey") return say("turn.rekey");
  return say("turn.theft", { n: view.players[view.theft.owner].safes[view.theft.safe].cards });
}

/** @param {Session} session */
function clock({ game: { deadline }, link }) {
  if (deadline === undefined || link.status !== "up") return nothing;
  const left = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  // Nobody counts seconds at a slow table: "2 days and 5 hours" reads better than 53:00:00.
  const digits = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  const pace = left >= HOUR ? "slow" : left <= URGENT_SECONDS ? "urgent" : "";
  return html`<span class="clock ${pace}" role="timer"
    >${left >= HOUR ? duration(left - (left % 60)) : digits}</span>`;
}

/** @param {Scene} scene @param {Game} game */
function warnings({ view, players }, { mustDecide }) {
  const { full, quiet, dawn } = view.endings;
  const resetsQuiet = text(view.rules === 1 ? "word.stir_v1" : "word.stir");
  const found = [];
  if (full === null) {
    if (quiet <= NEAR_ROUNDS * players.length)
      found.push(say("warning.quiet", { n: quiet, stir: resetsQuiet }));
    if (dawn <= NEAR_ROUNDS) found.push(say("warning.dawn", { n: dawn }));
  } else if (!mustDecide || view.theft) found.push(say("warning.full", { n: full }));
  if (!found.length) return nothing;
  return html`<p class="warning">${icon("warning")}<span>${found.map((each) => [each, " "])}</span></p>`;
}

/** @param {Session} session @param {import("ladri").Sitter} acting */
function standIn(session, acting) {
  const { roster, seat, limits, game } = session;
  if (!roster?.stand_ins || !limits) return nothing;
  const { asked, clock_seconds } = roster;
  const waited = asked.length > 0 || Date.now() - game.since >= limits.stand_in_ms;
  const hasAsked = seat !== null && asked.includes(seat);
  const overdue = clock_seconds === null && waited && !hasAsked;
  const mayBeReplaced = !acting.bot && !acting.stand_in && (!acting.connected || overdue);
  const key = acting.connected ? "turn.ask_bot" : "turn.stand_in";
  const button = html`<button type="button" class="button stand-in"
      @click=${() => session.request({ type: "stand_in", seat: acting.seat })}>
    <span>${say(key, { name: person(acting.name) })}</span></button>`;
  const anyway = say("turn.anyway", { time: duration(limits.stand_in_ms / 1000) });
  return [
    vote(roster, seat, "stand_in", acting, anyway),
    mayBeReplaced && hasVote(session) && seat !== acting.seat ? button : nothing,
  ];
}

/** @param {Session} session */
function agreeToEnd(session) {
  const { roster, seat } = session;
  if (!roster?.ending?.length) return nothing;
  const agree = seat !== null && !roster.ending.includes(seat);
  const button = html`<button type="button" class="button agree"
    @click=${() => session.request({ type: "end_game", agree })}
    >${say(agree ? "turn.agree" : "turn.play_on")}</button>`;
  return html`<div class="proposal">${vote(roster, seat, "end")}${hasVote(session) ? button : nothing}</div>`;
}

/** @param {Session} session */
const hasVote = (session) => session.sitter(session.seat)?.resigned === false;

/** @param {Scene} scene @param {Session} session */
function hint({ choice, view, hint }, { joined, game }) {
  if (!game.mustDecide) return nothing;
  if (!hint) {
    return view.theft || choice.touched ? nothing : html`<p class="nudge">${say("turn.touch")}</p>`;
  }
  const enough = html`<button type="button" class="round" aria-label=${text("teach.enough")}
    @click=${toggleHints}>${icon("close")}</button>`;
  return html`<div class="hint ${joined.tutorial ? "guide" : ""}" role="status">${icon("hint")}
    <p>${say(hint.key, { n: view.house_rules.cards_to_end })}</p>${joined.tutorial ? nothing : enough}</div>`;
}
