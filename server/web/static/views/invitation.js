// What an invite opens: the table from outside, and the ways in.

import { pathTo } from "../address.js";
import { isBarred } from "../door.js";
import { submitted } from "../screen.js";
import { playerKey, saveName } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { person, say } from "../words.js";
import { face, tags } from "./company.js";
import { button } from "./controls.js";
import { cover, nameField } from "./cover.js";
import { askForNewInvite } from "./devices.js";
import { terms } from "./terms.js";

/** @import { Door } from "../door.js" */

/** @param {Door} door */
export function invitation(door) {
  const { info, state, parting } = door;
  const why = parting ? html`<p class="warning" role="alert">${parting.message}</p>` : nothing;
  const home = html`<a class="button" href=${pathTo()}>${say("after.new")}</a>`;
  const returns = (state === "entering" ? [] : door.seats).map(
    ({
      name = "",
      place,
    }) => html`<button type="button" class="button main" @click=${() => door.enter(place)}
      ><span>${say("door.return", { name: person(name) })}</span></button>`,
  );
  if (state === "missing") {
    return cover(html`<div class="sheet"><h2 class="display">${say("door.missing")}</h2>${why}${returns}
      ${returns.length ? button("device.new_invite", askForNewInvite) : nothing}${home}</div>`);
  }
  if (!info) return cover(html`<div class="sheet">${why}<p>${say("door.opening")}</p></div>`);
  const { phase, players, latest } = info;
  const held = info.held.find(({ seat }) => seat === info.seat);
  const join = (/** @type {SubmitEvent} */ event) => {
    const { name } = submitted(event);
    saveName(name);
    door.join(name);
  };
  const sit = html`${nameField()}<button class="button ${returns.length ? "" : "main"}">${say("door.sit")}</button>`;
  // Reserved seats count as room: one for a player with no key goes to whoever gives their name.
  const maySit = phase === "lobby" && players.length < info.seats && !isBarred(parting);
  const newest = html`<a class="button main" href=${pathTo(latest)}>${say("door.latest")}</a>`;
  return cover(html`<form class="sheet" @submit=${join}>
    <h2 class="display">${say(`door.${heading(info, parting)}`)}</h2>${why}
    <ul class="guests">${players.map(
      (player) =>
        html`<li>${face(player)}<span class="name">${person(player.name)}</span>${tags(player)}</li>`,
    )}</ul>
    ${terms(info)}
    ${returns}${held ? answers(door, info.table, held.name) : maySit ? sit : nothing}
    ${latest ? newest : nothing}
    ${button(phase === "over" ? "after.replay" : "door.watch", () => door.watch())}
  </form>`);
}

/** @param {import("ladri").TableInfo} info @param {Door["parting"]} parting */
function heading({ phase, held, seat, seats, players }, parting) {
  if (phase !== "lobby") return phase;
  if (held.some((each) => each.seat === seat)) return "rematch";
  return players.length + held.length < seats && !parting ? "lobby" : "waiting";
}

/** @param {Door} door @param {string} table @param {string} name */
function answers(door, table, name) {
  const decline = async () => {
    if (await door.link.ask({ type: "decline", table, key: playerKey() }))
      location.assign(pathTo());
  };
  return html`<div class="actions">${button("door.decline", decline)}
    ${button("door.sit", () => door.join(name), "main")}</div>`;
}
