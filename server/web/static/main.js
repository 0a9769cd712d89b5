// The browser client. It knows no rule: it draws each view, and builds its choices from the offers.

import { pathTo, readAddress } from "./address.js";
import { notifying, subscribe } from "./alerts.js";
import { Directory } from "./directory.js";
import { Door } from "./door.js";
import { listenForInput } from "./input.js";
import { notifyRefusal } from "./notices.js";
import { show } from "./screen.js";
import { loadPlace, placeOf, seatsAt } from "./storage.js";
import { html, nothing } from "./vendor/lit-html.js";
import { banners } from "./views/banners.js";
import { askToLink } from "./views/devices.js";
import { frontPage } from "./views/front.js";
import { invitation } from "./views/invitation.js";
import { dialog } from "./views/modal.js";
import { tablePage } from "./views/table.js";
import { language, loadPhrases, text } from "./words.js";

const PATIENCE_MS = 2000;

/** The table in view. @type {Door | undefined} */
let door;
/** A table that we are making or joining. What is in view stays until it has let us in. @type {Door | undefined} */
let next;
/** Set while the front page is in view. @type {Directory | undefined} */
let directory;

/** @type {import("./door.js").Observer} */
const observer = {
  arrived(arrival) {
    if (arrival !== next) return;
    if (arrival.session && door?.session) arrival.session.chat = door.session.chat;
    door?.close();
    directory?.link.close();
    door = arrival;
    next = directory = undefined;
    history.pushState(null, "", pathTo(door.table));
  },

  stayedOut(each) {
    if (each !== next) return;
    if (each.parting) notifyRefusal(each.parting);
    cancel();
  },

  follow(table, place) {
    if (table && next?.table === table) return;
    next?.close();
    next = new Door(table, place, observer);
  },
};

/** Takes back the entry to a table that is on its way. */
function cancel() {
  if (next) next.close();
  else door?.stepOut();
  next = undefined;
}

function page() {
  const { session } = door ?? {};
  const { link } = door ?? directory ?? {};
  if (!link) return nothing;
  const entering = next ?? (door?.state === "entering" && door.info ? door : undefined);
  const stuck =
    entering && (entering.link.status === "down" || Date.now() - entering.askedAt > PATIENCE_MS);
  document.title = session?.game.mustDecide ? `▶ ${text("board.your_turn")} · ladri` : "ladri";
  return html`${body()}${banners(link, session, stuck ? cancel : undefined)}${dialog(link)}`;
}

function body() {
  if (door) return door.session?.roster ? tablePage(door.session) : invitation(door);
  return directory && frontPage(directory, observer.follow);
}

/**
 * A reload returns to a finished game, but its invite, opened anew, may lead on to a later one.
 * @param {string} table
 */
function lastPlace(table) {
  const place = loadPlace(table);
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const finished = place?.entry.type === "resume" && seatsAt(table).some((seat) => seat.over);
  return finished && visit?.type === "navigate" ? null : place;
}

await loadPhrases();
const { table, token, key } = readAddress();
history.replaceState(null, "", pathTo(table)); // This also removes any secret from the address bar.
if (table) door = new Door(table, token ? placeOf({ table, token }) : lastPlace(table), observer);
else directory = new Directory();

window.addEventListener("popstate", () => location.reload());
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.documentElement.lang = language;
listenForInput();
show(page);
if (key) askToLink(key, () => directory?.refresh());
const link = (door ?? directory)?.link;
if (link && notifying()) link.ready.then(() => subscribe(link));
