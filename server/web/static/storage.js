// What the browser remembers. The keys and shapes are version 1: add to them, and change nothing.

import { pathTo, prefix } from "./address.js";

/** @import { BotLevel, Create, Join, Peek, Resume, Watch } from "ladri" */

/**
 * How one tab gets to its table. Each tab has its own, so two tabs can be two players.
 * @typedef {object} Place
 * @property {Create | Join | Resume | Watch | Peek} entry always safe to send again
 * @property {BotLevel[]} [bots] still to be seated
 * @property {string} [joinAs] the name to join with, once a `peek` has shown the commitment
 * @property {string} [lastToken] at a rematch, our token in the game before
 */

/**
 * What we saw and gave before the deal, to check it at the end.
 * @typedef {object} Evidence
 * @property {string | null} [commitment]
 * @property {string} [share]
 * @property {boolean} [accepted] whether the server has said that it has our share
 * @property {boolean[]} [contributed] by seat, as the roster had it at the start
 */

/**
 * Seats are listed for the whole browser too, so that a closed tab loses none.
 * @typedef {{ table: string, token: string, name?: string, over?: boolean } & Evidence} SavedSeat
 */

/**
 * @typedef {object} Preferences
 * @property {string} [language]
 * @property {boolean} [sound]
 * @property {boolean} [notify]
 * @property {boolean} [noHints]
 * @property {Record<string, number>} [hinted] how often each hint has been seen
 * @property {string[]} [muted]
 */

const FINISHED_KEPT = 8;

// A browser may refuse storage. The page then plays on, but cannot survive a reload.
/** @param {"localStorage" | "sessionStorage"} storage @param {string} key */
export function load(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(`ladri.v1:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key @param {unknown} value */
export function save(storage, key, value) {
  try {
    window[storage].setItem(`ladri.v1:${key}`, JSON.stringify(value));
  } catch {}
}

/** @param {string} [table] @returns {Place | null} */
export function loadPlace(table) {
  const place = load("sessionStorage", pathTo(table));
  return place?.entry ? place : null;
}

/** @param {string | undefined} table @param {Place | null} place */
export const savePlace = (table, place) => save("sessionStorage", pathTo(table), place);

/** The latest first. @returns {SavedSeat[]} */
export function savedSeats() {
  const seats = load("localStorage", `${prefix}/seats`);
  return Array.isArray(seats) ? seats.filter((seat) => seat?.table && seat.token) : [];
}

/** @param {string} [table] */
export const seatsAt = (table) => savedSeats().filter((seat) => seat.table === table);

/** @param {SavedSeat} seat */
export function saveSeat(seat) {
  const before = savedSeats();
  // Tabs share the list with no lock, so a needless write could undo another tab's.
  const changed = (/** @type {SavedSeat} */ old) =>
    Object.entries(seat).some(([key, value]) => `${Reflect.get(old, key)}` !== `${value}`);
  if (!before.every(changed)) return;
  const seats = [seat, ...before.filter((other) => other.token !== seat.token)];
  const stale = seats.filter((each) => each.over).slice(FINISHED_KEPT);
  const kept = seats.filter((each) => !stale.includes(each));
  save("localStorage", `${prefix}/seats`, kept);
}

/** @param {string} token */
export function forgetSeat(token) {
  const kept = savedSeats().filter((seat) => seat.token !== token);
  save("localStorage", `${prefix}/seats`, kept);
}

/** With no token, a spectator's. @param {{ table: string, token?: string | null }} seat @returns {Place} */
export const placeOf = ({ table, token }) => ({
  entry: token ? { type: "resume", table, token } : { type: "watch", table },
});

/** @type {Preferences} */
export const preferences = { ...load("localStorage", "preferences") };

/** @param {Preferences} changes */
export function prefer(changes) {
  save("localStorage", "preferences", Object.assign(preferences, changes));
}
