// The front page: saved games, a new table, and other people's.

import { linkFor, pathTo } from "../address.js";
import { randomHex } from "../deal.js";
import { notify } from "../notices.js";
import { submitted } from "../screen.js";
import { forgetSeat, placeOf, savedSeats, savePlace } from "../storage.js";
import { html, nothing } from "../vendor/lit-html.js";
import { capital, duration, person, say, series, term, text } from "../words.js";
import { icon } from "./art.js";
import { company, tag } from "./company.js";
import { cover, nameField, rememberName } from "./cover.js";
import { LEVELS, terms } from "./lobby.js";

/** @import { BotLevel, Listing, TableInfo } from "ladri" */
/** @import { Directory } from "../directory.js" */
/** @import { Place, SavedSeat } from "../storage.js" */

const CLOCKS = [30, 60, 300, 86_400];
const PUBLIC_CLOCK = 60;

const form = {
  against: "bots",
  bots: 2,
  friends: 1,
  level: /** @type {BotLevel} */ ("normal"),
  seconds: 0,
  listed: false,
  standIns: true,
};
/** The token of the saved game that is about to be forgotten. */
let doomed = "";

/** @param {Directory | undefined} directory @param {(place: Place) => void} create */
export function frontPage(directory, create) {
  const seats = savedSeats();
  const saved = html`<section class="sheet"><h2 class="display">${say("front.saved")}</h2>
    <ul class="games saved">${seats.map((seat) => savedGame(seat, directory?.saved.get(seat.table)))}</ul>
  </section>`;
  return cover(
    html`${seats.length ? saved : nothing}${newTable(create)}${others(directory?.tables ?? [])}`,
  );
}

/**
 * @template {keyof typeof form} Field
 * @param {Field} field @param {(typeof form)[Field][]} values @param {(value: any) => unknown} face
 */
function pick(field, values, face) {
  const option = (/** @type {(typeof form)[Field]} */ value) => {
    const choose = () => {
      form[field] = value;
    };
    return html`<button type="button" class="option" name=${field} value=${value}
      aria-pressed=${form[field] === value} @click=${choose}>${face(value)}</button>`;
  };
  return html`<div class="question" role="group" aria-labelledby="pick-${field}">
    <span class="label" id="pick-${field}">${say(`front.${field}`)}</span>
    <div class="options">${values.map(option)}</div></div>`;
}

/** @param {"listed" | "standIns"} field @param {string} key */
function toggle(field, key) {
  const flip = () => {
    form[field] = !form[field];
  };
  return html`<button type="button" class="switch" role="switch" aria-checked=${form[field]} @click=${flip}
    >${say(key)}</button>`;
}

/** @param {(place: Place) => void} create */
function newTable(create) {
  const alone = form.against === "bots";
  const seconds = form.seconds || (form.listed ? PUBLIC_CLOCK : 0); // A public table has a clock.
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    const { name } = submitted(event);
    rememberName(name);
    const entry = /** @type {const} */ ({ type: "create", name, token: randomHex() });
    const settings = {
      public: form.listed,
      stand_ins: form.standIns,
      clock_seconds: seconds || undefined,
    };
    create(
      alone
        ? { entry: { ...entry, seats: 1 + form.bots }, bots: Array(form.bots).fill(form.level) }
        : { entry: { ...entry, seats: 1 + form.friends, ...settings } },
    );
  };
  const setClock = (/** @type {Event} */ { target }) => {
    form.seconds = Number(/** @type {HTMLSelectElement} */ (target).value);
  };
  const bots = [
    pick("bots", [1, 2, 3], String),
    pick("level", LEVELS, (level) => capital(term("level", level))),
  ];
  const friends = html`${pick("friends", [1, 2, 3], String)}
    <label class="question"><span class="label">${say("front.clock")}</span>
      <select name="seconds" @change=${setClock}>
        <option value="0" ?disabled=${form.listed} .selected=${!seconds}>${text("front.no_clock")}</option>
        ${CLOCKS.map((each) => html`<option value=${each} .selected=${each === seconds}>${duration(each)}</option>`)}
      </select></label>
    ${toggle("listed", "front.listed")}${toggle("standIns", "front.stand_ins")}`;
  return html`<form class="sheet new" @submit=${submit}>
    <h2 class="display">${say("after.new")}</h2>
    ${nameField()}
    ${pick("against", ["bots", "friends"], (against) => say(`front.against_${against}`))}
    ${alone ? bots : friends}
    <button class="button main">${say(alone ? "front.play" : "front.create")}</button>
  </form>`;
}

/** @param {SavedSeat} seat @param {TableInfo | null | undefined} info */
function savedGame(seat, info) {
  const { table, token, name = "" } = seat;
  const rivals = info?.players.filter((player) => player.name !== name) ?? [];
  const title = rivals.length ? say("front.versus", { names: company(rivals) }) : table;
  const set = (/** @type {string} */ next) => {
    doomed = next;
  };
  // Without its token a seat is lost, so that takes a second thought.
  const forget = () => (seat.over || doomed === token ? forgetSeat(token) : set(token));
  if (doomed === token) {
    return html`<li class="doomed"><p>${say("front.forget_sure")}</p>
      <button type="button" class="button" @click=${forget}>${say("front.forget")}</button>
      <button type="button" class="button" @click=${() => set("")}>${say("front.keep")}</button></li>`;
  }
  return html`<li><a href=${pathTo(table)} @click=${() => savePlace(table, placeOf(seat))}>
      <span>${title}</span><small>${say("front.as", { name: person(name) })} ${standing(name, info)}</small></a>
    <button type="button" class="round" aria-label=${text("front.forget_table", { table })} @click=${forget}
      >${icon("close")}</button></li>`;
}

/** @param {string} name @param {TableInfo | null | undefined} info */
function standing(name, info) {
  if (!info) return info === null ? tag(say("front.gone")) : nothing;
  const acting = info.players.find((player) => player.seat === info.to_act);
  if (!acting) return tag(say(info.phase === "lobby" ? "front.unstarted" : "front.finished"));
  const mine = acting.name === name;
  return [
    tag(say("board.round", { round: info.round })),
    tag(say(mine ? "board.your_turn" : "board.their_turn", { name: person(acting.name) }), mine),
  ];
}

/** @param {Listing[]} tables */
function others(tables) {
  /** @param {SubmitEvent} event */
  const follow = (event) => {
    const link = linkFor(submitted(event).invite);
    if (link) location.assign(link);
    else notify("notice.not_an_invite");
  };
  const listing = (/** @type {Listing} */ table) => {
    const n = table.seats - table.names.length;
    const people = table.names.map((name) =>
      say(table.bots?.includes(name) ? "company.program" : "company.person", {
        name: person(name),
      }),
    );
    const state =
      table.phase === "lobby" ? tag(say("front.free", { n }), true) : tag(say("door.watch"));
    return html`<li><a href=${pathTo(table.table)}><span>${series(people)}</span>
      <small>${state} ${terms(table)}</small></a></li>`;
  };
  return html`<section class="sheet"><h2 class="display">${say("front.join")}</h2>
    <form class="line" @submit=${follow}>
      <input name="invite" required autocomplete="off" autocapitalize="off" spellcheck="false"
        aria-label=${text("front.paste")} placeholder=${text("front.paste")}>
      <button class="button">${say("front.go")}</button>
    </form>
    ${tables.length ? html`<ul class="games public">${tables.map(listing)}</ul>` : html`<small>${say("front.no_tables")}</small>`}
  </section>`;
}
