// The front page: a player's games, a new one, and other people's.

import { pathTo } from "../address.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say, series, text } from "../words.js";
import { tag } from "./company.js";
import { button } from "./controls.js";
import { cover } from "./cover.js";
import { askToForget, inviteField } from "./devices.js";
import { myGames } from "./games.js";
import { firstHeist, newGame } from "./new-game.js";
import { deckName, houseRules, isSlow, pace } from "./terms.js";

/** @import { Directory } from "../directory.js" */

/** @param {Directory} directory @param {import("../door.js").Observer["follow"]} go */
export function frontPage(directory, go) {
  const games = myGames(directory, go);
  const heist = directory.locked ? nothing : firstHeist(go);
  const forget = button("menu.forget", () => askToForget(() => directory.refresh()));
  return cover(
    html`${games ?? heist}${directory.locked ? passwordForm(directory) : newGame(directory, go)}
      ${others(directory)}${games ? heist : nothing}`,
    forget,
  );
}

/** @param {Directory} directory */
function passwordForm(directory) {
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    directory.unlock(String(form.get("password")).trim());
  };
  return html`<form class="sheet new" @submit=${submit}>
    <h2 class="display">${say("after.new")}</h2><p>${say("player.password")}</p>
    <div class="line"><input name="password" type="password" required autocomplete="current-password"
        aria-label=${text("front.password")} placeholder=${text("front.password")}>
      <button class="button main">${say("front.go")}</button></div>
  </form>`;
}

/** @param {Directory} directory */
function others({ tables, locked }) {
  const none = locked ? nothing : html`<small>${say("front.no_tables")}</small>`;
  return html`<section class="sheet"><h2 class="display">${say("front.join")}</h2>${inviteField()}
    ${tables.length ? html`<ul class="games public">${tables.map(listing)}</ul>` : none}
  </section>`;
}

/** @param {import("ladri").Listing} table */
function listing(table) {
  const { names, bots, seats, phase, differences = [] } = table;
  const people = names.map((name) =>
    say(bots.includes(name) ? "company.program" : "company.person", { name: person(name) }),
  );
  const free = tag(say("front.free", { n: seats - names.length }), true);
  const folded = html`<details><summary class="away">${say("front.house_rules")}</summary>${houseRules(table)}</details>`;
  return html`<li><a href=${pathTo(table.table)}><span>${series(people)}</span>
    <small>${phase === "lobby" ? free : tag(say("door.watch"))} ${deckName(table.deck)} · ${pace(table)}</small>
    ${table.stand_ins || isSlow(table) ? nothing : html`<small>${say("company.no_stand_ins")}</small>`}
  </a>${differences.length ? folded : nothing}</li>`;
}
