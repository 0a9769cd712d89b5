// The rules and the menu, which any screen has.

import { pathTo } from "../address.js";
import {
  canNotify,
  notifying,
  toggleSound,
  turnNotificationsOff,
  turnNotificationsOn,
} from "../alerts.js";
import { toggleHints } from "../hints.js";
import { prefer, preferences } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, cardLabel, fill, LANGUAGES, language, lines, say, text } from "../words.js";
import { icon } from "./art.js";
import { button, toggle } from "./controls.js";
import { showPrivateLink } from "./devices.js";
import { askFirst, closeDialog, openDialog } from "./modal.js";
import { card, explanation } from "./pieces.js";
import { deckName, houseRules, rulebookLink } from "./terms.js";

/** @import { Joined, Part } from "ladri" */
/** @import { Link } from "../link.js" */
/** @import { Session } from "../session.js" */

/** @param {Session} [session] @param {unknown} [more] further entries for the menu */
export function dialogButtons(session, more) {
  const showRules = () => openDialog("menu.rules", () => rules(session?.joined));
  const showMenu = () => openDialog("menu.menu", (link) => [menu(link, session), more]);
  return html`<button type="button" class="round captioned" name="rules" @click=${showRules}
      >${icon("rules")}${say("menu.rules")}</button>
    <button type="button" class="round" name="menu" aria-label=${text("menu.menu")}
      title=${text("menu.menu")} @click=${showMenu}>${icon("menu")}</button>`;
}

/** @param {string} key */
const paragraphs = (key) => lines(key).map((line) => html`<p>${fill(line)}</p>`);

/** @param {Joined} [joined] */
function rules(joined) {
  const controls = html`<h3>${say("menu.controls")}</h3>${paragraphs("menu.how")}`;
  if (!joined) {
    const books = ["standard", "quick"].map((deck) => rulebookLink({ deck }, deckName(deck)));
    return html`${paragraphs("menu.gist")}<h3>${say("menu.rulebooks")}</h3>${books}${controls}`;
  }
  const { cards, topics = [], table } = joined;
  /** @param {string | Part} part */
  const piece = (part) => (typeof part === "string" ? part : html`<b>${part.text}</b>`);
  const told = topics.map(
    ({ title, paragraphs }, index) => html`${index ? html`<h3>${capital(title)}</h3>` : nothing}
      ${paragraphs.map((parts) => html`<p>${parts.map(piece)}</p>`)}`,
  );
  const deck = Object.entries(cards).map(
    ([id, each]) => html`<li>${card(cards, id)}
      <p><b><bdi>${cardLabel(each)}</bdi></b> ×${each.copies}<br>${explanation(each)}</p></li>`,
  );
  return html`${houseRules(joined)}${told}${rulebookLink({ table })}${controls}
    <h3>${say("menu.deck")}</h3><ul class="catalogue">${deck}</ul>`;
}

/** @param {Link} link @param {Session} [session] */
function menu(link, session) {
  const flipNotifications = () => {
    if (notifying()) return turnNotificationsOff(link);
    closeDialog(); // so that it does not hide the outcome
    turnNotificationsOn(link);
  };
  // The server words all that it sends, so a new language means asking for the whole game again.
  const speak = (/** @type {string} */ code) => {
    prefer({ language: code });
    location.reload();
  };
  return html`
    ${toggle("menu.sound", preferences.sound, toggleSound)}
    ${canNotify ? toggle("menu.notify", notifying(), flipNotifications) : nothing}
    ${toggle("menu.hints", !preferences.noHints, toggleHints)}
    <div class="options">${Object.entries(LANGUAGES).map(
      ([code, name]) => html`<button type="button" class="option" lang=${code}
        aria-pressed=${code === language} @click=${() => speak(code)}>${name}</button>`,
    )}</div>
    ${button("menu.move", () => showPrivateLink(session?.joined))}
    ${session ? tableMenu(session) : nothing}`;
}

/** @param {Session} session */
function tableMenu(session) {
  const { table, roster, seat } = session;
  const me = session.sitter(seat);
  const over = roster?.phase === "over";
  const playing = me && roster?.phase === "playing" && !me.resigned;
  /** @param {import("ladri").ClientMessage} message */
  const send = (message) => {
    closeDialog();
    session.request(message);
  };
  /** @param {"end_game" | "resign" | "leave"} type */
  const wayOut = (type) =>
    button(`menu.${type}`, () =>
      askFirst(`menu.${type}`, say(`menu.${type}_sure`), `menu.${type}_yes`, () => send({ type })),
    );
  const ending = roster?.ending?.includes(seat ?? -1)
    ? button("menu.play_on", () => send({ type: "end_game", agree: false }))
    : wayOut("end_game");
  return html`
    ${over ? button("menu.save", () => send({ type: "get_replay", table })) : nothing}
    <a class="button" href=${pathTo()}>${say("menu.home")}</a>
    ${playing ? [ending, wayOut("resign")] : nothing}
    ${me && !over ? wayOut("leave") : nothing}`;
}
