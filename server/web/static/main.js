// The browser client. It knows no rule: it draws each view, and builds its choices from the offers.

import { pathTo, readAddress } from "./address.js";
import { announce } from "./alerts.js";
import { Directory } from "./directory.js";
import { listenForInput } from "./input.js";
import { animate } from "./motion.js";
import { find, focus, show } from "./screen.js";
import { Session } from "./session.js";
import { loadPlace, placeOf } from "./storage.js";
import { html } from "./vendor/lit-html.js";
import { banners } from "./views/banners.js";
import { dialog } from "./views/dialogs.js";
import { frontPage } from "./views/front.js";
import { invitation } from "./views/invitation.js";
import { sceneOf } from "./views/scene.js";
import { tablePage } from "./views/table.js";
import { language, loadPhrases, text } from "./words.js";

/** @type {Session | undefined} */
let session;
/** A rematch that we are joining. The old table stays in view until it has let us in. @type {Session | undefined} */
let next;
/** @type {Directory | undefined} */
let directory;

/** @type {import("./session.js").Observer} */
const observer = {
  arrived(arrival) {
    if (arrival !== session && session) {
      session.closeReplay();
      session.link.close();
      arrival.chat = session.chat;
    }
    directory?.link.close();
    session = arrival;
    next = directory = undefined;
    const path = pathTo(arrival.table);
    if (location.pathname !== path) history.pushState(null, "", path);
  },

  advanced(source, events) {
    const scene = sceneOf(source);
    if (scene) animate(scene, events);
    if (source.replay) return;
    announce(source.mustDecide && source.state?.view.phase !== "theft");
    if (source.state?.result && !find("input:focus")) focus(".status");
  },

  follow(table, place) {
    if (next?.table === table && next.place) return; // Already on the way.
    next?.link.close();
    next = new Session(table, place, observer);
  },

  download(replay) {
    const file = new Blob([JSON.stringify(replay)], { type: "application/json" });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(file);
    link.download = `ladri-${replay.table}.json`;
    link.click();
  },
};

/** @param {import("./storage.js").Place} place */
function create(place) {
  if (session?.place) return;
  session?.link.close();
  session = new Session(undefined, place, observer);
}

function page() {
  document.title = session?.mustDecide ? `▶ ${text("board.your_turn")} · ladri` : "ladri";
  const link = (session?.place || !directory ? session : directory)?.link;
  return html`${body()}${banners(link, session?.place)}${dialog()}`;
}

function body() {
  if (directory || !session) return frontPage(directory, create);
  if (!session.roster) return invitation(session);
  return tablePage(session, observer.follow);
}

await loadPhrases();
const { table, token } = readAddress();
const place = table && token ? placeOf({ table, token }) : loadPlace(table);
history.replaceState(null, "", pathTo(table)); // which also takes a token out of sight
if (table || place) session = new Session(table, place, observer);
if (!table) directory = new Directory();

window.addEventListener("popstate", () => location.reload());
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.documentElement.lang = language;
listenForInput();
show(page);
