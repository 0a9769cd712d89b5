// People, as every screen shows them.

import { html, nothing } from "../vendor/lit-html.js";
import { person, say, series, term, text } from "../words.js";
import { icon, portrait } from "./art.js";

/** @import { Sitter } from "ladri" */

/** @param {Sitter} player */
const isBot = ({ bot, program }) => Boolean(bot || program);

/** @param {Sitter} player */
export const face = (player) => portrait(player.seat, isBot(player) || player.stand_in);

/** @param {unknown} content */
export const tag = (content, urgent = false) =>
  html`<span class="tag ${urgent ? "urgent" : ""}">${content}</span>`;

/** @param {Sitter} player */
export function tags({ bot, program, left, resigned, connected }) {
  if (left) return tag(say("tag.left"), true);
  if (resigned) return tag(say("tag.resigned"), true);
  if (bot)
    return html`<span class="tag level">${say("tag.bot_level", { level: term("level", bot) })}</span>`;
  return [
    program ? tag(say("tag.bot")) : nothing,
    connected ? nothing : tag(say("tag.away"), true),
  ];
}

/** The running count, over a game and its rematches. @param {Sitter} player */
export function wins({ wins: n }) {
  return html`<span class="tag" role="img" aria-label=${text("tag.wins", { n })}>${icon("cup")}${n}</span>`;
}

/** @param {{ name: string }[]} players */
export const names = (players) => series(players.map(({ name }) => person(name)));

/** @param {Sitter[]} players */
export const company = (players) =>
  series(
    players.map((player) =>
      say(isBot(player) ? "company.program" : "company.person", { name: person(player.name) }),
    ),
  );

/**
 * Who has voted for something that all must agree to, and who has yet to.
 * @param {import("ladri").Roster} roster @param {number | null} me
 * @param {"start" | "stand_in" | "end"} kind @param {Sitter} [subject] whom it is about, who has no vote
 * @param {unknown} [otherwise] what happens if some never answer
 */
export function vote(roster, me, kind, subject, otherwise) {
  const { players } = roster;
  const asked = (kind === "end" ? roster.ending : roster.asked) ?? [];
  if (!asked.length) return nothing;
  if (subject?.seat === me) return html`<p class="warning">${say("vote.stand_in_yours")}</p>`;
  const others = players.filter(({ seat }) => asked.includes(seat) && seat !== me);
  const voters = players.filter((each) => !isBot(each) && !each.resigned && each !== subject);
  // A game may go on without those who are away, but it cannot be ended without their vote.
  const missing = voters.filter(
    ({ seat, connected }) => !asked.includes(seat) && (connected || kind === "end"),
  );
  const values = { names: names(others), n: others.length, name: subject && person(subject.name) };
  const mine = missing.some(({ seat }) => seat === me);
  const needed = say(mine ? "vote.needed_you" : "vote.needed", { names: names(missing) });
  return html`<p class="vote" role="status">
    ${say(others.length ? `vote.${kind}` : `vote.${kind}_you`, values)}
    ${missing.length ? [needed, " ", otherwise] : nothing}
  </p>`;
}
