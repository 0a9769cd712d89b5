// What the browser remembers. The stored names and shapes are version 1: add to them, and change nothing.

import { pathTo, prefix } from "./address.js";
import { randomHex } from "./deal.js";

/** @import { BotLevel, Create, Join, Peek, Resume, Watch } from "ladri" */

/**
 * How one tab gets to its table. Each tab has its own, so two tabs can be two players.
 * @typedef {object} Place
 * @property {Create | Join | Resume | Watch | Peek} entry always safe to send again
 * @property {BotLevel[]} [bots] still to be seated
 * @property {string} [joinAs] after a `peek`, the name whose seat to return to, or else to join with
 * @property {string} [lastToken] at a rematch, our token in the game before
 */

/**
 * What we saw and gave before the deal, to check it at the end.
 * @typedef {object} Evidence
 * @property {string | null} [commitment]
 * @property {string} [share]
 * @property {boolean} [accepted] whether the server has said that it has our share
 * @property {boolean[]} [contributed] by seat, as the roster had it at the start
 * @property {number | null} [first] the seat that the roster said would move first
 */

/**
 * Seats are kept for the whole browser too, so that a closed tab loses none.
 * @typedef {object} Seat
 * @property {string} table
 * @property {string} token
 * @property {string} [name]
 * @property {boolean} [over]
 * @property {boolean} [missing] whether the server has said that it has no such table
 * @property {boolean} [listed] whether the server has listed it under our key
 * @property {Record<string, number>} [relinks] by name, the new seat links that we were told of
 * @typedef {Seat & Evidence} SavedSeat
 */

/**
 * @typedef {object} Preferences
 * @property {string} [language]
 * @property {boolean} [sound]
 * @property {boolean} [notify]
 * @property {boolean} [offeredNotices]
 * @property {boolean} [noHints]
 * @property {Record<string, number>} [hinted] how often each hint has been seen
 * @property {string[]} [muted]
 */

// How many seats to keep that are over, or that our player key opens. Only `checkDeal` needs them.
const SPARE_SEATS = 30;

/** What a browser has refused to store. The page then plays on, but cannot survive a reload. */
const unstored = new Map();

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key */
export function load(storage, key) {
  if (unstored.has(key)) return unstored.get(key);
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
  } catch {
    unstored.set(key, value);
  }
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
  const old = before.find(({ token }) => token === seat.token);
  const merged = { ...old, ...seat };
  // Tabs share the list with no lock, and a write can undo another tab's, so we write only a change.
  if (JSON.stringify(merged) === JSON.stringify(old)) return;
  const seats = [merged, ...before.filter((other) => other !== old)];
  const stale = seats.filter((each) => each.over || each.listed).slice(SPARE_SEATS);
  const kept = seats.filter((each) => !stale.includes(each));
  save("localStorage", `${prefix}/seats`, kept);
}

/** @param {string} token */
export function forgetSeat(token) {
  const kept = savedSeats().filter((seat) => seat.token !== token);
  save("localStorage", `${prefix}/seats`, kept);
}

/** The way back to a seat. With no token, our player key opens it. @param {{ table: string, token?: string | null }} seat @returns {Place} */
export const placeOf = ({ table, token }) => ({
  entry: { type: "resume", table, token: token ?? undefined },
});

/** The token of this tab's seat at a table, or else of any that the browser has there. @param {string} table */
export function tokenAt(table) {
  const entry = loadPlace(table)?.entry;
  return entry?.type === "resume" ? entry.token : seatsAt(table)[0]?.token;
}

/** Our secret as a player on this server. @returns {string} */
export function playerKey() {
  if (!load("localStorage", `${prefix}/key`)) save("localStorage", `${prefix}/key`, randomHex());
  return load("localStorage", `${prefix}/key`);
}

/** Drops our player key and its seats. An unfinished game that only a token opens stays saved. */
export function forgetPlayer() {
  const loose = savedSeats().filter((seat) => !seat.listed && !seat.over);
  save("localStorage", `${prefix}/seats`, loose);
  save("localStorage", `${prefix}/key`, null);
  save("localStorage", "name", null);
}

/** @returns {string | undefined} */
export const password = () => load("localStorage", `${prefix}/password`) ?? undefined;

/** @param {string | undefined} password */
export const setPassword = (password) =>
  save("localStorage", `${prefix}/password`, password ?? null);

/** @returns {string | null} */
export const savedName = () => load("localStorage", "name");

/** @param {string} name */
export const saveName = (name) => save("localStorage", "name", name);

/** Read from storage each time, since another tab may have changed them. @type {Preferences} */
export const preferences = new Proxy(
  {},
  { get: (_, name) => load("localStorage", "preferences")?.[name] },
);

/** @param {Preferences} changes */
export function prefer(changes) {
  save("localStorage", "preferences", { ...load("localStorage", "preferences"), ...changes });
}
