// What a person should know of a table before sitting down: its game, its rules and its pace.

import { pathTo } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { duration, firstOf, language, say, text } from "../words.js";

const SLOW_SECONDS = 3600;

/** @param {{ clock_seconds: number | null }} table */
export const isSlow = ({ clock_seconds }) => (clock_seconds ?? 0) >= SLOW_SECONDS;

/** @param {string | undefined} deck */
export const deckName = (deck) => text(firstOf(`deck.${deck}`, "deck.custom"));

/** @param {{ clock_seconds: number | null }} table */
export const pace = ({ clock_seconds: seconds }) =>
  seconds ? text("pace.slow", { time: duration(seconds) }) : text("front.no_clock");

/** @param {{ table: string } | { deck: string }} which @param {unknown} label */
export const rulebookLink = (which, label = say("menu.rulebook")) =>
  html`<a class="away" href="${pathTo()}rules?${new URLSearchParams({ language, ...which })}"
    target="_blank">${label}</a>`;

/** The house rules that differ from the default ones. @param {{ differences?: string[] }} table */
export function houseRules({ differences = [] }) {
  if (!differences.length) return nothing;
  return html`<div class="house"><p>${say("deck.house_rules")}</p>
    <ul>${differences.map((each) => html`<li>${each}</li>`)}</ul></div>`;
}

/** @param {import("ladri").TableInfo | import("ladri").Roster} table */
export const terms = (table) => html`<div class="conditions">
  <p><b>${deckName(table.deck)}</b> · ${pace(table)}</p>
  ${table.stand_ins || isSlow(table) ? nothing : html`<p>${say("company.no_stand_ins")}</p>`}
  ${houseRules(table)}${rulebookLink({ table: table.table })}
</div>`;
