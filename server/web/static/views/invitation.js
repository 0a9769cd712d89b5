// What an invite opens: the table from outside, and the ways in.

import { pathTo } from "../address.js";
import { submitted } from "../screen.js";
import { placeOf, seatsAt } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { firstOf, person, say } from "../words.js";
import { face, tags } from "./company.js";
import { cover, nameField, rememberName } from "./cover.js";
import { terms } from "./lobby.js";

/** @import { Session } from "../session.js" */

/** @param {Session} session */
export function invitation(session) {
  const { info, table, place } = session;
  const waiting = place ? place.entry.type !== "join" || !info : info === undefined;
  if (waiting) return cover(html`<p class="sheet">${say("door.opening")}</p>`);
  const returns = (place ? [] : seatsAt(table)).map(
    (
      seat,
    ) => html`<button type="button" class="button main" @click=${() => session.enter(placeOf(seat))}
      ><span>${say("door.return", { name: person(seat.name ?? "") })}</span></button>`,
  );
  if (!info) {
    return cover(html`<div class="sheet"><h2 class="display">${say("door.missing")}</h2>${returns}
      <a class="button" href=${pathTo()}>${say("after.new")}</a></div>`);
  }
  const { phase, players, seats } = info;
  const room = phase === "lobby" && players.length < seats;
  const join = (/** @type {SubmitEvent} */ event) => {
    const { name } = submitted(event);
    rememberName(name);
    session.join(name);
  };
  const watch = () => session.enter(placeOf({ table: info.table }));
  const sit = html`${nameField()}<button class="button ${returns.length ? "" : "main"}">${say("door.sit")}</button>`;
  return cover(html`<form class="sheet" @submit=${join}>
    <h2 class="display">${say(firstOf(`door.${phase}`, "door.playing"))}</h2>
    <ul class="guests">${players.map(
      (player) =>
        html`<li>${face(player)}<span class="name">${person(player.name)}</span>${tags(player)}</li>`,
    )}</ul>
    <small>${terms(info)}</small>
    ${returns}${room ? sit : nothing}
    <button type="button" class="button" @click=${watch}>${say(phase === "over" ? "after.replay" : "door.watch")}</button>
  </form>`);
}
