// The browser client. It knows no rule: it draws each view, and builds its choices from the offers.

import { pathTo, readAddress } from "./address.js";
import { Directory } from "./directory.js";
import { Door } from "./door.js";
import { listenForInput } from "./input.js";
import { show } from "./screen.js";
import { loadPlace, placeOf } from "./storage.js";
import { html } from "./vendor/lit-html.js";
import { banners } from "./views/banners.js";
import { dialog } from "./views/dialogs.js";
import { frontPage } from "./views/front.js";
import { invitation } from "./views/invitation.js";
import { tablePage } from "./views/table.js";
import { language, loadPhrases, text } from "./words.js";

/** The table in view. @type {Door | undefined} */
let door;
/** A table that we are making or joining. What is in view stays until it has let us in. @type {Door | undefined} */
let next;
/** There while the front page is in view. @type {Directory | undefined} */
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
    if (each === next) cancel();
  },

  follow(table, place) {
    if (next?.table !== table) head(table, place);
  },
};

/** @param {string | undefined} table @param {import("./storage.js").Place} place */
function head(table, place) {
  cancel();
  next = new Door(table, place, observer);
}

function cancel() {
  next?.close();
  next = undefined;
}

function page() {
  const due = door?.session?.game.mustDecide;
  document.title = due ? `▶ ${text("board.your_turn")} · ladri` : "ladri";
  return html`${body()}${banners((door ?? directory)?.link, next && cancel)}${dialog()}`;
}

function body() {
  if (!door) return frontPage(directory, (place) => head(undefined, place));
  return door.session?.roster ? tablePage(door.session) : invitation(door);
}

await loadPhrases();
const { table, token } = readAddress();
history.replaceState(null, "", pathTo(table)); // which also takes a token out of sight
if (table) door = new Door(table, token ? placeOf({ table, token }) : loadPlace(table), observer);
else directory = new Directory();

window.addEventListener("popstate", () => location.reload());
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.documentElement.lang = language;
listenForInput();
show(page);
