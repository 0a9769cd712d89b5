// The rules and the menu, which open over any screen.

import { pathTo, seatLink } from "../address.js";
import { canNotify, toggleNotifications, toggleSound } from "../alerts.js";
import { toggleHints } from "../hints.js";
import { find, redraw } from "../screen.js";
import { prefer, preferences } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, cardLabel, fill, LANGUAGES, language, lines, say, stir, text } from "../words.js";
import { icon } from "./art.js";
import { linkToCopy } from "./copying.js";
import { card, explanation } from "./pieces.js";

/** @import { Session } from "../session.js" */

/** @type {{ title: string, content: () => unknown } | undefined} */
let current;

const element = () => /** @type {HTMLDialogElement} */ (find("dialog"));
const close = () => element().close();

/** @param {string} title @param {() => unknown} content */
function open(title, content) {
  current = { title, content };
  redraw(() => {
    if (!element().open) element().showModal();
    find("dialog .round")?.focus();
  });
}

export function dialog() {
  const outside = (/** @type {Event} */ { target }) => target === element() && close();
  const forget = () => {
    if (!element().open) current = undefined;
  };
  const content =
    current &&
    html`<div class="heading"><h2 id="dialog" class="display">${say(current.title)}</h2>
      <button type="button" class="round" aria-label=${text("menu.close")} @click=${close}>${icon("close")}</button>
    </div><div class="content" tabindex="0" role="group" aria-labelledby="dialog">${current.content()}</div>`;
  return html`<dialog aria-labelledby="dialog" @click=${outside} @close=${forget}>${content}</dialog>`;
}

/** @param {Session} [session] */
export function dialogButtons(session) {
  /** @param {"rules" | "menu"} name @param {() => unknown} content */
  const button = (name, content) =>
    html`<button type="button" class="round" name=${name} aria-label=${text(`menu.${name}`)}
      title=${text(`menu.${name}`)} @click=${() => open(`menu.${name}`, content)}>${icon(name)}</button>`;
  return [button("rules", () => rules(session)), button("menu", () => menu(session))];
}

/** @param {Session} [session] */
function rules(session) {
  const cards = session?.joined?.cards ?? {};
  const values = { stir: stir(session?.state?.view) };
  const paragraphs = (/** @type {string} */ topic) =>
    lines(`rules.${topic}`).map((line) => html`<p>${fill(line, values)}</p>`);
  const deck = Object.entries(cards).map(
    ([id, each]) => html`<li>${card(cards, id)}
      <p><b><bdi>${cardLabel(id, each)}</bdi></b> ×${each.copies}<br>${explanation(each)}</p></li>`,
  );
  return html`${paragraphs("outline")}
    ${["moves", "theft", "end"].map(
      (topic) => html`<h3>${capital(text(`topic.${topic}`))}</h3>${paragraphs(topic)}`,
    )}
    <h3>${say("menu.controls")}</h3>${lines("menu.how").map((line) => html`<p>${fill(line)}</p>`)}
    ${deck.length ? html`<h3>${say("menu.deck")}</h3><ul class="catalogue">${deck}</ul>` : nothing}`;
}

/** @param {Session} [session] */
function menu(session) {
  /** @param {string} key @param {boolean | undefined} on @param {() => unknown} toggle */
  const setting = (key, on, toggle) =>
    html`<button type="button" class="switch" role="switch" aria-checked=${Boolean(on)}
      @click=${async () => {
        await toggle();
        redraw();
      }}>${say(key)}</button>`;
  const speak = (/** @type {string} */ code) => {
    prefer({ language: code });
    location.reload();
  };
  return html`
    ${setting("menu.sound", preferences.sound, toggleSound)}
    ${canNotify ? setting("menu.notify", preferences.notify, toggleNotifications) : nothing}
    ${setting("menu.hints", !preferences.noHints, toggleHints)}
    <div class="options">${Object.entries(LANGUAGES).map(
      ([code, name]) => html`<button type="button" class="option" lang=${code}
        aria-pressed=${code === language} @click=${() => speak(code)}>${name}</button>`,
    )}</div>
    ${session?.joined ? tableMenu(session, session.joined) : nothing}`;
}

/** @param {Session} session @param {import("ladri").Joined} joined */
function tableMenu(session, joined) {
  /** @param {string} key @param {() => unknown} press */
  const button = (key, press, main = false) =>
    html`<button type="button" class="button ${main ? "main" : ""}" @click=${press}>${say(key)}</button>`;
  const move = () =>
    html`<p>${say("company.seat_link")}</p>${linkToCopy(seatLink(joined), text("menu.move"))}`;
  const leave = () => {
    close();
    session.request({ type: "leave" });
  };
  const sure = () => html`<p>${say("menu.leave_sure")}</p>
    <div class="actions">${button("menu.stay", close, true)}${button("menu.give_up", leave)}</div>`;
  const save = () => session.request({ type: "get_replay", table: joined.table }) || close();
  const over = session.state?.result;
  return html`
    ${joined.token ? button("menu.move", () => open("menu.move", move)) : nothing}
    ${over ? button("menu.save", save) : nothing}
    <a class="button" href=${pathTo()}>${say("menu.home")}</a>
    ${joined.token && !over ? button("menu.leave", () => open("menu.leave", sure)) : nothing}`;
}
