// The forms that make a table: New game, and the guided first heist.

import { randomHex } from "../deal.js";
import { notify } from "../notices.js";
import { find, redraw, submitted } from "../screen.js";
import { savedName, saveName } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, duration, has, say, term, text } from "../words.js";
import { button, options, toggle } from "./controls.js";
import { nameField } from "./cover.js";
import { LEVELS } from "./lobby.js";
import { deckName } from "./terms.js";

/** @import { BotLevel, Create } from "ladri" */
/** @typedef {import("../door.js").Observer["follow"]} Go */

const DAY = 86_400;
const CLOCKS = [30, 60, 300];
const PUBLIC_CLOCK = 60;
// A server takes messages of 16 KiB, and a deck shares one with a name, a key and a password.
const DECK_BYTES = 15_000;
/** By the first byte of a byte order mark, which Notepad writes when it saves as "Unicode". */
const ENCODINGS = new Map([
  [0xff, "utf-16le"],
  [0xfe, "utf-16be"],
]);

const form = {
  /** A deck's name, or "file". Until one is chosen, it is the server's own. @type {string | undefined} */
  deck: undefined,
  /** @type {{ name: string, text: string } | undefined} */
  file: undefined,
  against: "bots",
  bots: 2,
  friends: 1,
  level: /** @type {BotLevel} */ ("normal"),
  /** Days for each move; 0 for a game that is played in one sitting. */
  days: 0,
  seconds: 0,
  listed: false,
  standIns: true,
};

/** @param {Go} go */
export function firstHeist(go) {
  const begin = () => {
    const typed = /** @type {HTMLInputElement | null} */ (find("[name=name]"))?.value.trim();
    const name = typed || savedName() || text("front.novice");
    go(undefined, {
      entry: { type: "create", name, seats: 2, tutorial: true, token: randomHex() },
    });
  };
  return html`<section class="sheet heist"><p>${say("front.heist_about")}</p>
    ${button("front.heist", begin, "main")}</section>`;
}

/** @param {import("../directory.js").Directory} directory @param {Go} go */
export function newGame({ link, games }, go) {
  const own = link.hello?.deck ?? "standard";
  const alone = form.against === "bots";
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    const { name } = submitted(event);
    saveName(name);
    /** @type {Create} */
    const entry = { type: "create", name, token: randomHex(), seats: 1 + form.bots, ...deck(own) };
    if (alone) go(undefined, { entry, bots: Array(form.bots).fill(form.level) });
    else go(undefined, { entry: { ...entry, ...friendsSettings() } });
  };
  const bots = [
    pick("bots", [1, 2, 3], String),
    pick("level", LEVELS, (level) => capital(term("level", level))),
  ];
  return html`<form class="sheet new" @submit=${submit}>
    <h2 class="display">${say("after.new")}</h2>
    ${nameField(games?.[0]?.names[games[0].seat])}${decks(own)}
    ${pick("against", ["bots", "friends"], (against) => say(`front.against_${against}`))}
    ${alone ? bots : friends()}
    <button class="button main">${say(alone ? "front.play" : "front.create")}</button>
  </form>`;
}

/** @param {string} own the name of the server's deck */
function deck(own) {
  if (form.deck === "file") return { deck_text: form.file?.text };
  return form.deck === own ? {} : { deck: form.deck };
}

const liveClock = () => form.seconds || (form.listed ? PUBLIC_CLOCK : 0); // A public table needs a clock.

const friendsSettings = () => ({
  seats: 1 + form.friends,
  public: form.listed,
  stand_ins: form.standIns,
  clock_seconds: form.days * DAY || liveClock() || undefined,
});

/**
 * @template {keyof typeof form} Field
 * @param {Field} field @param {(typeof form)[Field][]} values @param {(value: any) => unknown} face
 */
function pick(field, values, face) {
  return html`<div class="question" role="group" aria-labelledby="pick-${field}">
    <span class="label" id="pick-${field}">${say(`front.${field}`)}</span>
    <div class="options">${options(form, field, values, face)}</div></div>`;
}

/** @param {string} own */
function decks(own) {
  const names = [...new Set([own, "standard", "quick"]), ...(form.file ? ["file"] : [])];
  const choices = names.map((name) => {
    const choose = () => Object.assign(form, { deck: name });
    const about = has(`deck.${name}_about`) ? say(`deck.${name}_about`) : nothing;
    return html`<button type="button" class="option" name="deck" value=${name}
        aria-pressed=${name === (form.deck ?? own)} @click=${choose}>
      <b>${name === "file" ? form.file?.name : deckName(name)}</b><small>${about}</small></button>`;
  });
  return html`<div class="decks" role="group" aria-label=${text("front.deck")}>${choices}
    <label class="away">${say("front.open_deck")}
      <input class="unseen" type="file" @change=${openDeck}></label></div>`;
}

/** @param {Event} event */
async function openDeck({ target }) {
  const input = /** @type {HTMLInputElement} */ (target);
  const file = input.files?.[0];
  if (!file) return;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = new TextDecoder(ENCODINGS.get(bytes[0]), { fatal: true }).decode(bytes);
    if (new Blob([JSON.stringify(text)]).size > DECK_BYTES) return notify("notice.deck_too_long");
    Object.assign(form, { deck: "file", file: { name: file.name, text } });
    redraw();
  } catch {
    notify("notice.deck_not_text");
  } finally {
    input.value = ""; // so that the same file can be opened again, once it is mended
  }
}

function friends() {
  const seconds = liveClock();
  const setClock = (/** @type {Event} */ { target }) => {
    form.seconds = Number(/** @type {HTMLSelectElement} */ (target).value);
  };
  /** @param {"listed" | "standIns"} field @param {string} key */
  const setting = (field, key) =>
    toggle(key, form[field], () => Object.assign(form, { [field]: !form[field] }));
  const live = html`<label class="question"><span class="label">${say("front.clock")}</span>
      <select name="seconds" @change=${setClock}>
        <option value="0" ?disabled=${form.listed} .selected=${!seconds}>${text("front.no_clock")}</option>
        ${CLOCKS.map((each) => html`<option value=${each} .selected=${each === seconds}>${duration(each)}</option>`)}
      </select></label>
    ${setting("standIns", "front.stand_ins")}`;
  const slow = html`<small>${say("front.slow_about", { time: duration(form.days * DAY) })}</small>`;
  return html`${pick("friends", [1, 2, 3], String)}
    ${pick("days", [0, 1, 3, 7], (n) => say(n ? "time.days" : "pace.live", { n }))}
    ${form.days ? slow : live}${setting("listed", "front.listed")}`;
}
