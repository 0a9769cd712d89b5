// After a game: who wants another, and the buttons that lead to it.

import { playerKey } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say } from "../words.js";
import { names } from "./company.js";
import { button } from "./controls.js";

/** @import { Session } from "../session.js" */

/** @param {Session} session */
export function rematchNews({ rematch, roster }) {
  if (!rematch || !roster) return nothing;
  if (rematch.status === "started") return html`<p class="vote">${say("rematch.started")}</p>`;
  /** @param {string} key @param {number[]} seats */
  const told = (key, seats) =>
    seats.length
      ? [
          say(key, { n: seats.length, names: names(seats.map((seat) => roster.players[seat])) }),
          " ",
        ]
      : nothing;
  if (rematch.status !== "open") return nothing;
  return html`<p class="vote">${told("rematch.open", rematch.agreed)}${told("rematch.declined", rematch.declined ?? [])}</p>`;
}

/** @param {Session} session */
export function rematchActions(session) {
  const { rematch, seat, link, joined } = session;
  const table = rematch?.table;
  if (table && rematch.status === "started") {
    const playing = seat !== null && rematch.agreed.includes(seat);
    return button(playing ? "after.return" : "door.watch", () => session.follow(table), "main");
  }
  if (seat === null || joined.tutorial) return nothing;
  const answered = [...(rematch?.agreed ?? []), ...(rematch?.declined ?? [])].includes(seat);
  const asked = table && rematch.status === "open" && !answered;
  return html`<button type="button" class="button main" ?disabled=${link.awaits("rematch")}
      @click=${() => session.askRematch()}>${say("after.rematch")}</button>
    ${asked ? button("door.decline", () => session.request({ type: "decline", table, key: playerKey() })) : nothing}`;
}
