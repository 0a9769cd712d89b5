// The phrases of protocol/words, in the reader's language.

import { preferences } from "./storage.js";
import { html } from "./vendor/lit-html.js";

export const LANGUAGES = { en: "English", it: "Italiano" };

export const language =
  [preferences.language, ...navigator.languages]
    .map((tag) => String(tag).split("-")[0].toLowerCase())
    .find((code) => Object.hasOwn(LANGUAGES, code)) ?? "en";

/** @type {Record<string, string>} */
let phrases;

export async function loadPhrases() {
  const response = await fetch(new URL(`words/${language}.json`, import.meta.url));
  ({ phrases } = await response.json());
}

/** @typedef {Record<string, unknown>} Values */

/** @param {string} key */
export const has = (key) => key in phrases;

/** The first of these keys that has a phrase, or else the last. @param {string[]} keys */
export const firstOf = (...keys) => keys.find(has) ?? keys[keys.length - 1];

/** @param {string} key @param {Values} values */
const phrase = (key, { n }) => phrases[n === 1 ? firstOf(`${key}_one`, key) : key];

/** Values are never read as markup. @param {string} wording @param {Values} values */
export function fill(wording, values = {}) {
  return wording.split(/(\{\w+\}|`[^`]+`)/).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const inner = piece.slice(1, -1);
    return piece[0] === "{" ? values[inner] : html`<b>${inner}</b>`;
  });
}

/** A phrase to draw. @param {string} key @param {Values} values */
export const say = (key, values = {}) => fill(phrase(key, values), values);

/** A phrase as plain text. @param {string} key @param {Record<string, string | number>} values */
export const text = (key, values = {}) =>
  phrase(key, values).replace(/\{(\w+)\}|`/g, (_, field) => String(values[field] ?? ""));

/** @param {string} key */
export const lines = (key) => phrases[key].split("\n");

/** The phrase SECTION.NAME, or NAME itself if a later server sends one that we do not know. @param {string} section @param {string} name */
export const term = (section, name) => phrases[`${section}.${name}`] ?? name;

/** @param {string} words */
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** @param {unknown[]} items @param {string} between */
export const joined = (items, between) =>
  items.flatMap((item, i) => (i ? [between, item] : [item]));

/** Joins items as "a, b and c". @param {unknown[]} items */
export function series(items) {
  if (items.length < 2) return items;
  return [...joined(items.slice(0, -1), ", "), ` ${text("word.and")} `, items.at(-1)];
}

/** Isolated, so that a name in another script cannot reorder its sentence. @param {string} name */
export const person = (name) => html`<bdi class="person">${name}</bdi>`;

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(1, Math.ceil(seconds));
  const units = {
    days: Math.floor(whole / 86_400),
    hours: Math.floor(whole / 3600) % 24,
    minutes: Math.floor(whole / 60) % 60,
    seconds: whole % 60,
  };
  const parts = Object.entries(units).filter(([, n]) => n);
  return series(parts.slice(0, 2).map(([unit, n]) => text(`time.${unit}`, { n }))).join("");
}

/** A card's name with its value, unless the name says that. @param {import("ladri").Card} card */
export const cardLabel = ({ name, value }) =>
  value && !name.endsWith(` ${value}`) ? `${name} (${value})` : name;
