// After a game: who wants another, and the buttons that lead to it.

import { html, nothing } from "../vendor/lit-html.js";
import { say } from "../words.js";
import { names } from "./company.js";

/** @import { Session } from "../session.js" */

/** @param {Session} session */
export function rematchNews({ rematch, roster }) {
  if (rematch?.status === "started") return html`<p class="vote">${say("rematch.started")}</p>`;
  if (rematch?.status !== "open" || !roster) return nothing;
  const agreed = rematch.agreed.map((seat) => roster.players[seat]);
  return html`<p class="vote">${say("rematch.open", { n: agreed.length, names: names(agreed) })}</p>`;
}

/** @param {Session} session */
export function rematchActions(session) {
  const { rematch, seat } = session;
  /** @param {string} key @param {() => void} press */
  const button = (key, press) =>
    html`<button type="button" class="button main" @click=${press}>${say(key)}</button>`;
  if (rematch?.status === "started" && rematch.table) {
    const { table, agreed } = rematch;
    const playing = seat !== null && agreed.includes(seat);
    return button(playing ? "after.return" : "door.watch", () => session.follow(table));
  }
  if (seat === null) return nothing;
  return button("after.rematch", () => session.request({ type: "rematch" }));
}
