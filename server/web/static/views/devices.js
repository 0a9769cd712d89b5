// Taking seats elsewhere, to another device or to a host's new address, and being forgotten.

import { destinationOf, privateLink, seatLink } from "../address.js";
import { turnNotificationsOff } from "../alerts.js";
import { notify, notifyRefusal } from "../notices.js";
import { submitted } from "../screen.js";
import { forgetPlayer, playerKey, tokenAt } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { options } from "./controls.js";
import { linkToCopy } from "./copying.js";
import { askFirst, closeDialog, openDialog } from "./modal.js";

/** @param {import("ladri").Joined} [joined] */
export function showPrivateLink(joined) {
  const seat = joined?.token ? seatLink(joined) : undefined;
  const form = { bring: seat ? "seat" : "games" };
  openDialog("menu.move", () => {
    const which = options(form, "bring", ["seat", "games"], (each) => say(`device.${each}`));
    const [warning, link] =
      seat && form.bring === "seat"
        ? ["company.seat_link", seat]
        : ["player.private_link", privateLink(playerKey())];
    return html`${seat ? html`<div class="options">${which}</div>` : nothing}
      <p>${say(warning)}</p>${linkToCopy(link, text("menu.move"))}`;
  });
}

/** The page was opened by a private link. @param {string} to its key @param {() => void} linked */
export function askToLink(to, linked) {
  if (to === playerKey()) return notify("device.same");
  askFirst("device.link", say("player.link_sure"), "device.link_yes", async (link) => {
    // For a link that was cut short, the server only names a field.
    /** @type {import("../link.js").Refused} */
    const refused = (error) =>
      error.code === "bad_message" ? notify("device.bad_link") : notifyRefusal(error);
    if (!(await link.ask({ type: "link_keys", key: playerKey(), to }, refused))) return;
    notify("player.linked");
    linked();
  });
}

/** @param {() => void} forgotten */
export function askToForget(forgotten) {
  const warning = [say("player.forget_sure"), " ", say("player.forget_stays")];
  askFirst("menu.forget", warning, "device.forget_yes", async (link) => {
    if (!(await link.ask({ type: "forget_me", key: playerKey() }))) return;
    turnNotificationsOff(link);
    forgetPlayer();
    notify("player.forgotten");
    forgotten();
  });
}

export const askForNewInvite = () =>
  openDialog("device.new_invite", () => html`<p>${say("device.moved")}</p>${inviteField()}`);

export const inviteField = () => html`<form class="line" @submit=${followInvite}>
  <input name="invite" required autocomplete="off" autocapitalize="off" spellcheck="false"
    aria-label=${text("front.paste")} placeholder=${text("front.paste")}>
  <button class="button">${say("front.go")}</button>
</form>`;

/**
 * An invite to a table of ours at another address means that its host has moved. That one seat's
 * token may go there, if the person agrees. Their key never does: it opens all their games here.
 * @param {SubmitEvent} event
 */
function followInvite(event) {
  const { url, table, elsewhere } = destinationOf(submitted(event).invite) ?? {};
  const token = table && elsewhere && !url?.hash && tokenAt(table);
  if (!url || !token) closeDialog();
  if (!url) return notify("notice.not_an_invite");
  if (!token) return location.assign(url);
  const warning = say("device.carry_sure", { host: html`<b>${url.host}</b>` });
  askFirst("device.new_invite", warning, "device.carry_yes", () => {
    url.hash = `seat=${encodeURIComponent(token)}`;
    location.assign(url);
  });
}
