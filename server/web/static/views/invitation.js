// What an invite opens: the table from outside, and the ways in.

import { pathTo } from "../address.js";
import { submitted } from "../screen.js";
import { html, nothing } from "../vendor/lit-html.js";
import { firstOf, person, say } from "../words.js";
import { face, tags } from "./company.js";
import { cover, nameField, rememberName } from "./cover.js";
import { terms } from "./lobby.js";

/** @import { Door } from "../door.js" */

/** @param {Door} door */
export function invitation(door) {
  const { info, state, parting } = door;
  const waiting = !info && state !== "missing";
  const why = parting ? html`<p class="warning">${parting.words}</p>` : nothing;
  if (waiting) return cover(html`<p class="sheet">${say("door.opening")}</p>`);
  const returns = (state === "entering" ? [] : door.seats).map(
    (seat) => html`<button type="button" class="button main" @click=${() => door.enter(seat.place)}
      ><span>${say("door.return", { name: person(seat.name ?? "") })}</span></button>`,
  );
  if (!info || state === "missing") {
    return cover(html`<div class="sheet"><h2 class="display">${say("door.missing")}</h2>${why}${returns}
      <a class="button" href=${pathTo()}>${say("after.new")}</a></div>`);
  }
  const { phase, players, seats } = info;
  const room = phase === "lobby" && players.length < seats;
  const join = (/** @type {SubmitEvent} */ event) => {
    const { name } = submitted(event);
    rememberName(name);
    door.join(name);
  };
  const watch = () => door.watch();
  const sit = html`${nameField()}<button class="button ${returns.length ? "" : "main"}">${say("door.sit")}</button>`;
  return cover(html`<form class="sheet" @submit=${join}>
    <h2 class="display">${say(firstOf(`door.${phase}`, "door.playing"))}</h2>
    ${why}<ul class="guests">${players.map(
      (player) =>
        html`<li>${face(player)}<span class="name">${person(player.name)}</span>${tags(player)}</li>`,
    )}</ul>
    <small>${terms(info)}</small>
    ${returns}${room ? sit : nothing}
    <button type="button" class="button" @click=${watch}>${say(phase === "over" ? "after.replay" : "door.watch")}</button>
  </form>`);
}
