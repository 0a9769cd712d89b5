// The whole page is one function of the state, drawn again whenever anything may have changed.

import { render } from "./vendor/lit-html.js";

/** @type {() => unknown} */
let page = () => null;
/** @type {(() => void)[]} */
let afterwards = [];
let due = false;

/** @param {() => unknown} view */
export function show(view) {
  page = view;
  // A handler only changes the state. Its event then bubbles up to here, which redraws the page.
  for (const type of ["click", "change", "input", "keydown", "submit"]) {
    document.addEventListener(type, () => redraw());
  }
  setInterval(() => document.hidden || redraw(), 1000); // for clocks and countdowns
  redraw();
}

/** @param {() => void} [then] runs once the page is drawn */
export function redraw(then) {
  if (then) afterwards.push(then);
  if (due) return;
  due = true;
  queueMicrotask(() => {
    const tasks = afterwards;
    afterwards = [];
    due = false;
    render(page(), document.body);
    for (const task of tasks) task();
  });
}

/** @param {string} selector */
export const find = (selector) =>
  /** @type {HTMLElement | null} */ (document.querySelector(selector));

/** Once the page is drawn, focus the first of these that it has. @param {string[]} selectors */
export function focus(...selectors) {
  redraw(() => selectors.map(find).find(Boolean)?.focus({ preventScroll: true }));
}

/** What a submitted form holds, with spaces tidied as the server would. @param {SubmitEvent} event */
export function submitted(event) {
  event.preventDefault();
  const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
  const tidy = (/** @type {unknown} */ value) => String(value).replace(/\s+/g, " ").trim();
  return Object.fromEntries([...form].map(([name, value]) => [name, tidy(value)]));
}
