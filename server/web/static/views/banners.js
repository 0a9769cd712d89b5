// What is wrong, pending or on offer just now, over any screen.

import { canNotify, notifying, turnNotificationsOn } from "../alerts.js";
import { currentNotice, dismiss } from "../notices.js";
import { prefer, preferences } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { say, text } from "../words.js";
import { icon } from "./art.js";
import { button } from "./controls.js";
import { askForNewInvite } from "./devices.js";
import { isSlow } from "./terms.js";

/** @import { Link } from "../link.js" */
/** @import { Session } from "../session.js" */

// About six seconds of failures: longer than a restart or a change of network takes.
const MANY_FAILURES = 5;

/** @param {unknown} words @param {unknown} [buttons] */
const banner = (words, buttons) => html`<div class="banner"><p>${words}</p>${buttons}</div>`;

/**
 * @param {Link} link @param {Session | undefined} session
 * @param {(() => void) | undefined} cancel takes back an entry to a table that is waiting to be sent
 */
export function banners(link, session, cancel) {
  const notice = currentNotice();
  const slow = session?.roster?.phase === "playing" && isSlow(session.roster);
  return html`<div class="banners" role="alert">
    ${trouble(link, session, cancel) ?? (slow ? offerOfNotices(session) : nothing)}
    ${
      notice
        ? html`<div class="banner notice"><p>${notice}</p><button type="button" class="round"
            aria-label=${text("menu.close")} @click=${dismiss}>${icon("close")}</button></div>`
        : nothing
    }
  </div>`;
}

/** @type {(...facts: Parameters<typeof banners>) => unknown} */
function trouble(link, session, cancel) {
  if (cancel) return banner(say("notice.will_enter"), button("notice.cancel", cancel));
  if (link.status === "replaced") {
    return banner(
      say("link.replaced"),
      button("notice.play_here", () => link.connect()),
    );
  }
  if (link.status !== "down") return undefined;
  if (!session?.joined.token || link.failures < MANY_FAILURES) return banner(say("link.down"));
  return banner(say("notice.still_down"), button("device.new_invite", askForNewInvite));
}

/** Offers notifications until the player answers, at tables where waits are long. @param {Session} session */
export function offerOfNotices({ link, seat }) {
  if (seat === null || !link.hello?.push_key || notifying() || preferences.offeredNotices) {
    return nothing;
  }
  const answered = () => prefer({ offeredNotices: true });
  const accept = () => {
    answered();
    turnNotificationsOn(link);
  };
  // Safari on iOS, which alone has this property, notifies only from the Home Screen.
  if (!canNotify && Reflect.get(navigator, "standalone") === false) {
    return banner(say("notice.home_screen"), button("menu.close", answered));
  }
  if (!canNotify || Notification.permission === "denied") return nothing;
  return banner(
    say("notice.offer"),
    html`<div class="actions">${button("door.decline", answered)}${button("notice.yes", accept, "main")}</div>`,
  );
}
